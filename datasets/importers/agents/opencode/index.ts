import { fingerprint } from '../../../../core/io/files.ts';
import type { Message } from '../../../../core/message.ts';
import { callIds } from '../../../origins.ts';
import { type Fields, isFields } from '../../../values.ts';
import { fieldsOf, kindOf, readTime } from '../../call-facts.ts';
import type { Conversation, Importer, ImportLog } from '../../importer.ts';
import { nameOf, recordsOf, tokensOf } from '../fields.ts';
import { History, type Sent } from '../history.ts';
import { ofType, readStep, stepsOf, textOfParts } from './parts.ts';
import { readTokens } from './usage.ts';

/** What OpenCode sends for a request to compact, and for an output that it has pruned. */
const ASK_SUMMARY = 'What did we do so far?';
const CLEARED = '[Old tool result content cleared]';

/** What `opencode export` prints, a list of those, or the bare messages that its server lists. */
export const openCode: Importer = {
  name: 'OpenCode',
  detect: (value) => [value].flat().some((item) => isExport(item) || isMessage(item)),
  read(value, log) {
    const items = [value].flat();
    const exports = items.some(isExport) ? recordsOf(items, log) : [{ messages: items }];
    return exports.map((given) => new Session(given, log).read());
  },
};

function isMessage(value: unknown): boolean {
  const { info, parts } = fieldsOf(value);
  return isFields(info) && 'role' in info && Array.isArray(parts);
}

function isExport(value: unknown): boolean {
  const { messages } = fieldsOf(value);
  return Array.isArray(messages) && messages.some(isMessage);
}

class Session {
  readonly #info: Fields;
  readonly #messages: Fields[];
  readonly #log: ImportLog;
  readonly #history: History;
  /** Where in the history each message and each part begins, by its id. */
  readonly #positions = new Map<string | undefined, number>();
  /** When each pruned output, by its position, stops being sent; and those that have stopped. */
  readonly #due = new Map<number, number>();
  readonly #cleared = new Set<number>();
  /** The client sends `head`, and then the history from `from` on. */
  #sent: { head: Message[]; from: number } = { head: [], from: 0 };
  /** The request to compact that is waiting for its summary. */
  #request?: Fields;
  #lastCall = '';

  constructor({ info, messages }: Fields, log: ImportLog) {
    this.#info = fieldsOf(info);
    this.#messages = recordsOf(messages, log);
    this.#log = log;
    this.#history = new History(log);
  }

  read(): Conversation {
    for (const [source, message] of this.#messages.entries()) {
      const info = fieldsOf(message.info);
      const parts = recordsOf(message.parts, this.#log);
      this.#prune(tokensOf(fieldsOf(info.time).created));
      this.#mark([info]);
      if (kindOf(info.role) === 'user') this.#readUser(info, parts, source);
      else if (kindOf(info.role) === 'assistant') this.#readReply(info, parts, source);
      else this.#log.count('Damaged records skipped');
    }
    this.#prune(Number.POSITIVE_INFINITY);
    // Reverted messages stay in a session until its next prompt.
    const { messageID, partID } = fieldsOf(this.#info.revert);
    const reverted = this.#positions.get(nameOf(partID)) ?? this.#positions.get(nameOf(messageID));
    if (reverted !== undefined) this.#history.rewind(reverted);
    const id = nameOf(this.#info.id ?? fieldsOf(this.#messages[0]?.info).sessionID);
    const lineage = {
      id,
      parent: nameOf(this.#info.parentID),
      project: nameOf(this.#info.directory),
    };
    return { id, ...this.#history.conversation(), lineage };
  }

  #mark(records: readonly Fields[]): void {
    for (const { id } of records) {
      if (nameOf(id)) this.#positions.set(nameOf(id), this.#history.length);
    }
  }

  #readUser(info: Fields, parts: readonly Fields[], source: number): void {
    [this.#request] = ofType(parts, 'compaction');
    const content = textOfParts(parts, this.#log);
    if (this.#request && content === null) return;
    const time = readTime(fieldsOf(info.time).created, this.#log);
    this.#history.add({ role: 'user', content, ...time }, source);
  }

  #readReply(info: Fields, parts: readonly Fields[], source: number): void {
    const [history, log] = [this.#history, this.#log];
    const steps = stepsOf(parts);
    const model = nameOf(info.modelID);
    const writer = { version: this.#info.version, provider: info.providerID };
    // OpenCode never sends a failed reply again, unless it was the user who stopped it.
    const failed = info.error != null && fieldsOf(info.error).name !== 'MessageAbortedError';
    let time = readTime(fieldsOf(info.time).created, log);
    for (const step of steps) {
      this.#mark(step);
      const read = readStep(step, log);
      const { tokens } = ofType(step, 'step-finish')[0] ?? (steps.length === 1 ? info : {});
      const usage = isFields(tokens) ? readTokens(tokens, writer, log) : undefined;
      const reply = { ...read.reply, ...time, ...(usage && { usage }), ...(model && { model }) };
      // A fork gives the messages that it copies new ids, and keeps all else.
      this.#lastCall = fingerprint([this.#lastCall, history.entries.at(-1)?.message, reply]);
      if (usage && reply.at) callIds.set(usage, this.#lastCall);
      if (info.summary === true) this.#compact(reply, info.error == null);
      else if (failed) history.abandon(reply);
      else {
        history.add(reply, source);
        for (const { message, ended, pruned } of read.results) {
          if (pruned) this.#due.set(history.length, pruned);
          // The next step begins when the last tool of this one ends.
          time = { ...time, ...readTime(ended, log) };
          history.add({ ...message, ...time }, source);
        }
      }
    }
  }

  #compact(reply: Message, succeeded: boolean): void {
    const { content: summary, at } = reply;
    this.#history.bill('compaction', reply);
    if (!succeeded || !summary) {
      this.#log.count('Compactions that failed skipped, and their calls billed');
      return;
    }
    const head: Message[] = [
      { role: 'user', content: ASK_SUMMARY },
      { role: 'assistant', content: summary },
    ];
    const tail = this.#positions.get(nameOf(this.#request?.tail_start_id));
    this.#sent = { head, from: tail ?? this.#history.length };
    this.#history.edit({ kind: 'compaction', at, summary, sent: this.#context() });
  }

  /** Records, as one edit, the outputs that were pruned by `now`. */
  #prune(now: number): void {
    const due = [...this.#due].filter(([, time]) => time <= now);
    for (const [position] of due) {
      this.#due.delete(position);
      this.#cleared.add(position);
    }
    const first = due.find(([position]) => position >= this.#sent.from);
    if (!first) return;
    this.#history.edit({
      kind: 'clearing',
      ...readTime(first[1], this.#log),
      sent: this.#context(),
    });
  }

  #context(): Sent[] {
    const { head, from } = this.#sent;
    const kept = this.#history.entries
      .slice(from)
      .map(
        ({ message: { tool_call_id } }, at): Sent =>
          this.#cleared.has(from + at)
            ? { role: 'tool', content: CLEARED, tool_call_id }
            : from + at,
      );
    return [...head, ...kept];
  }
}
