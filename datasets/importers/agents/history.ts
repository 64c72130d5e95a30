import { type Message, textOf } from '../../../core/message.ts';
import type { OtherCall } from '../../../core/records/recorded.ts';
import type { Conversation, Entry, ImportLog } from '../importer.ts';

type Edit = NonNullable<Conversation['edits']>[number];
/** A position in the history, or a message that the client wrote in place of some. */
export type Sent = number | Message;

/** Equal for a message and the client's copy of it, which may have lost or gained outer spaces. */
export const keyOf = (message: Message): string =>
  `${message.role} ${message.tool_call_id} ${textOf({ ...message, content: message.content?.trim() ?? null })}`;

/** Builds a conversation from what a client did, in order: it adds, edits its context, and rewinds. */
export class History {
  readonly entries: Entry[] = [];
  readonly otherCalls: OtherCall[] = [];
  #edits: Edit[] = [];
  readonly #log: ImportLog;

  constructor(log: ImportLog) {
    this.#log = log;
  }

  get length(): number {
    return this.entries.length;
  }

  add(message: Message, source: number | null): void {
    this.entries.push({ message, source });
  }

  /** Bills a call whose reply stays out of the history. */
  bill(kind: OtherCall['kind'], { usage, model, at }: Partial<Message>): void {
    if (usage) this.otherCalls.push({ kind, before: this.length, model, at, usage });
  }

  edit(edit: Omit<Edit, 'before'>): void {
    this.#edits.push({ ...edit, before: this.length });
  }

  /** What the client would send now, as far as the log says. */
  context(): Sent[] {
    const { sent = [], before = 0 } = this.#edits.at(-1) ?? {};
    return [...sent, ...Array.from({ length: this.length - before }, (_, at) => before + at)];
  }

  messageOf(item: Sent): Message {
    return typeof item === 'number' ? (this.entries[item] as Entry).message : item;
  }

  /** Puts its position for each message that the history holds: the latest, where it holds several. */
  locate(messages: readonly Message[]): Sent[] {
    const positions = Map.groupBy(this.entries.keys(), (at) => keyOf(this.messageOf(at)));
    return messages
      .toReversed()
      .map((message) => positions.get(keyOf(message))?.pop() ?? message)
      .reverse();
  }

  /** Undoes the messages from `position` on, and the edits among them. Their calls stay billed. */
  rewind(position: number): void {
    for (const call of this.otherCalls) call.before = Math.min(call.before, position);
    this.#edits = this.#edits.filter(({ before }) => before <= position);
    for (const { message } of this.entries.splice(position)) this.abandon(message);
  }

  abandon(message: Message): void {
    this.#log.count('Undone or failed messages left out, and their calls billed');
    this.bill('abandoned', message);
  }

  /** `model` is by default that of the last reply. */
  conversation({ model, partial }: { model?: string; partial?: boolean } = {}): Conversation {
    const { entries, otherCalls } = this;
    const last = model ?? entries.findLast(({ message }) => message.model)?.message.model;
    const compactions = this.#edits.filter(({ kind }) => kind !== 'prompt').length;
    const recorded = { ...(last && { model: last }), compactions, ...(partial && { partial }) };
    return { tools: [], entries, recorded, edits: this.#edits, otherCalls };
  }
}
