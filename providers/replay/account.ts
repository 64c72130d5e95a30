import { addSpend, type Summary } from '../../core/records/bundle.ts';
import type { MeteredCall } from './meter.ts';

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
