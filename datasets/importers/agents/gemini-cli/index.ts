import type { Message } from '../../../../core/message.ts';
import { callIds } from '../../../origins.ts';
import type { Fields } from '../../../values.ts';
import { fieldsOf } from '../../call-facts.ts';
import type { Conversation, Entry, Importer, ImportLog } from '../../importer.ts';
import { nameOf, recordsOf } from '../fields.ts';
import { History } from '../history.ts';
import { applyCheckpoint, THANKS } from './checkpoint.ts';
import { append, readRecord } from './messages.ts';
import { type Event, eventsOf, isReply } from './records.ts';
import { slim } from './slim.ts';

const COMMAND = /^(\/[\w-]+(\s|$)|\?$)/;

/** The files under `~/.gemini/tmp/PROJECT/chats`: one JSON record, or in newer versions JSON Lines. */
export const geminiCli: Importer = {
  name: 'Gemini CLI',
  detect: (value) => [value].flat().some(isOwnLine),
  read(value, log) {
    const lines = recordsOf(value, log);
    const whole = lines.every(({ messages }) => Array.isArray(messages));
    return (whole ? lines.map((line) => [line]) : [lines]).map((chat) =>
      new Chat(chat, log).read(),
    );
  },
  slim,
};

function isOwnLine(line: unknown): boolean {
  const given = fieldsOf(line);
  if ('sessionId' in given && 'projectHash' in given) return true;
  const records = 'sessionId' in given ? [given.messages].flat().map(fieldsOf) : [given];
  return records.some((record) => isReply(record) && 'content' in record && !('role' in record));
}

class Chat {
  readonly #id?: string;
  readonly #events: Event[];
  readonly #log: ImportLog;
  readonly #history: History;
  /** Where in the history each record begins, by its id. */
  readonly #positions = new Map<string | undefined, number>();

  constructor(lines: readonly Fields[], log: ImportLog) {
    const { sessionId, kind } = lines.find((line) => 'sessionId' in line) ?? {};
    if (kind === 'subagent') log.count('Sub-agents whose log does not name their parent');
    this.#id = nameOf(sessionId);
    this.#events = eventsOf(lines, log);
    this.#log = log;
    this.#history = new History(log);
  }

  read(): Conversation {
    for (const [index, event] of this.#events.entries()) {
      if ('checkpoint' in event) this.#checkpoint(event.checkpoint, event.source);
      else if ('rewindTo' in event) this.#rewind(event.rewindTo);
      else this.#add(event.record, event.source, this.#events[index + 1]);
    }
    const first = this.#history.entries.find(({ message }) => message.role === 'assistant');
    const partial = first?.message.content === THANKS;
    return { id: this.#id, ...this.#history.conversation({ partial }), lineage: { id: this.#id } };
  }

  #read(record: Fields, source: number, log: ImportLog): Message[] {
    const messages = readRecord(record, source, log);
    const id = this.#id && nameOf(record.id);
    // Resuming a JSON record copies it to JSON Lines, and leaves both.
    for (const { usage } of messages)
      if (usage && id) callIds.set(usage, `gemini ${this.#id} ${id}`);
    return messages;
  }

  #add(record: Fields, source: number, next: Event | undefined): void {
    this.#positions.set(nameOf(record.id), this.#history.length);
    const messages = this.#read(record, source, this.#log);
    const answered = next && 'record' in next && isReply(next.record);
    if (!isReply(record) && !answered && COMMAND.test(messages[0]?.content ?? '')) {
      this.#log.count('Commands to the client skipped');
    } else for (const message of messages) append(this.#history.entries, { message, source });
  }

  #rewind(id: string): void {
    const position = this.#positions.get(id);
    if (position === undefined) this.#log.count('Rewinds to no message in this log skipped');
    else this.#history.rewind(position);
  }

  #checkpoint(records: readonly Fields[], source: number): void {
    // What its records repeat is already billed, and their skips are counted.
    const log = this.#history.length > 0 ? { ...this.#log, count: () => {} } : this.#log;
    const entries: Entry[] = [];
    const starts = records.map((record) => {
      const start = entries.length;
      const unbilled = this.#positions.has(nameOf(record.id))
        ? { ...record, tokens: null }
        : record;
      for (const message of this.#read(unbilled, source, log)) append(entries, { message, source });
      return start;
    });
    applyCheckpoint(entries, this.#history);
    const context = this.#history.context();
    for (const [index, start] of starts.entries()) {
      const position = context[start];
      if (typeof position === 'number') this.#positions.set(nameOf(records[index]?.id), position);
    }
  }
}
