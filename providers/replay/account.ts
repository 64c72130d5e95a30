import type { Message, Tool } from '../../core/message.ts';
import { addSpend, type Summary } from '../../core/records/bundle.ts';

export interface MeteredCall {
  messages: readonly Message[];
  tools: readonly Tool[];
  reply: Message;
  /** The model that the strategy named, if any. */
  model?: string;
  withTools?: boolean;
  /** What is saved as the summary, where that is not the reply's text. */
  summary?: string;
}

/** What a session, or one probe, has spent and written. Each has its own, so neither pays for the other. */
export class Account {
  spentUsd: number | null = 0;
  readonly summaries: Summary[] = [];
  readonly warnings = new Set<string>();
  readonly #onSummary: ((call: MeteredCall) => void) | undefined;

  constructor(onSummary?: (call: MeteredCall) => void) {
    this.#onSummary = onSummary;
  }

  spend(usd: number | null): void {
    this.spentUsd = addSpend(this.spentUsd, usd);
  }

  noteSummary(call: MeteredCall, place: Omit<Summary, 'text'>): void {
    this.summaries.push({ ...place, text: call.summary ?? call.reply.content ?? '' });
    this.#onSummary?.(call);
  }
}
