import type { Message, Usage } from '../../../../core/message.ts';
import type { Lineage } from '../../../origins.ts';
import { type Fields, isFields, scalarText } from '../../../values.ts';
import { fieldsOf, kindOf, readTime } from '../../call-facts.ts';
import type { Conversation, ImportLog } from '../../importer.ts';
import { addToReply } from '../../shapes/responses.ts';
import { nameOf, tokensOf } from '../fields.ts';
import { History } from '../history.ts';
import {
  asUserMessage,
  isSummary,
  piecesOf,
  readReplacement,
  standardItem,
  startsTurn,
} from './items.ts';
import { Meter } from './meter.ts';

const BOOKKEEPING = /^(event_msg|world_state|inter_agent_communication_metadata|)$/;

export function isHeader(line: unknown): boolean {
  if (!isFields(line) || 'type' in line || 'role' in line || 'messages' in line) return false;
  return ['id', 'timestamp', 'instructions'].every((key) => key in line);
}

interface Line {
  time: unknown;
  source: number;
}

/** Replays the lines of one thread. */
export class Rollout {
  readonly #log: ImportLog;
  readonly #history: History;
  readonly #meter: Meter;
  #lineage?: Lineage;
  #partial = false;
  #model?: string;
  /** The positions of the base instructions, and of the message that starts each turn. */
  readonly #prompt: number[] = [];
  readonly #turns: number[] = [];
  /** The latest reply. One response is several items, which join it while it is `open`. */
  #reply?: Message;
  #open = false;
  #hasReplied = false;
  /** Some versions log each call's usage before its items. */
  #usageFirst?: boolean;
  /** A call that has no reply yet. */
  #waiting?: Pick<Message, 'usage' | 'model' | 'at'>;

  constructor(log: ImportLog) {
    this.#log = log;
    this.#history = new History(log);
    this.#meter = new Meter(log);
  }

  read(lines: readonly unknown[]): Conversation {
    for (const [source, raw] of lines.entries()) this.#readLine(fieldsOf(raw), source);
    this.#endTurn();
    const read = this.#history.conversation({ model: this.#model, partial: this.#partial });
    return { ...read, lineage: this.#lineage };
  }

  #readLine(record: Fields, source: number): void {
    const item = isFields(record.payload) ? record.payload : record;
    const line = { time: record.timestamp, source };
    const bare = item === record && ('type' in record || 'role' in record);
    const type = isHeader(record) ? 'session_meta' : bare ? 'response_item' : kindOf(record.type);
    const event = kindOf(item.type);
    if (type === 'turn_context' || /^(task|turn)_started$/.test(event)) this.#meter.seeTurn(item);
    if (type === 'compacted' || (type === 'response_item' && isSummary(item))) {
      this.#compact(item, line);
    } else if (type === 'response_item') this.#readItem(standardItem(item), line);
    else if (type === 'inter_agent_communication') this.#readItem(asUserMessage(item), line);
    else if (type === 'session_meta') this.#readHeader(item, line);
    else if (type === 'turn_context') this.#model = nameOf(item.model) ?? this.#model;
    else if (type === 'token_usage_record') this.#bill(this.#meter.readRecord(item), line);
    else if (event === 'token_count') this.#readCount(item, line);
    else if (event === 'thread_rolled_back') this.#rollBack(tokensOf(item.num_turns));
    else if (BOOKKEEPING.test(type)) this.#log.count('Bookkeeping records skipped');
    else this.#log.count(`Records of type ${type} skipped`);
  }

  #readHeader(header: Fields, { time, source }: Line): void {
    this.#meter.seeHeader(header);
    if (!this.#lineage) {
      const spawn = fieldsOf(fieldsOf(fieldsOf(header.source).subagent).thread_spawn);
      this.#partial = header.history_base != null;
      this.#lineage = {
        id: nameOf(header.id),
        parent: nameOf(header.parent_thread_id ?? spawn.parent_thread_id),
        forkOf: nameOf(header.forked_from_id ?? fieldsOf(header.history_base).thread_id),
        project: nameOf(header.cwd),
      };
    }
    const content = scalarText(fieldsOf(header.base_instructions).text ?? header.base_instructions);
    if (this.#history.length > 0) this.#log.count('Bookkeeping records skipped');
    else if (content) {
      this.#prompt.push(0);
      this.#history.add({ role: 'system', content, ...readTime(time, this.#log) }, source);
    } else if (header.instructions) {
      // These are the user's own, which Codex also sends as a message.
      this.#log.count('Instructions in the session header left out');
    }
  }

  #readItem(item: Fields, line: Line): void {
    this.#meter.seeItem(item);
    for (const piece of piecesOf(item, line.source, this.#log)) {
      if (piece.role === 'assistant') {
        addToReply(this.#openReply(line), piece);
        continue;
      }
      if (startsTurn(item)) {
        this.#endTurn();
        this.#turns.push(this.#history.length);
      }
      // A tool that the server ran is answered within its own response.
      if (!kindOf(item.type).endsWith('_call')) this.#open = false;
      this.#history.add({ ...piece, ...readTime(line.time, this.#log) }, line.source);
    }
  }

  #openReply({ time, source }: Line): Message {
    if (this.#open && this.#reply) return this.#reply;
    const reply: Message = { role: 'assistant', content: null, ...readTime(time, this.#log) };
    if (this.#usageFirst && this.#waiting) reply.usage = this.#waiting.usage;
    else this.#endTurn();
    if (this.#model) reply.model = this.#model;
    this.#history.add(reply, source);
    this.#waiting = undefined;
    this.#reply = reply;
    this.#open = this.#hasReplied = true;
    return reply;
  }

  /** Whether the log is of a version that gives each call's usage after its items. */
  get #isRecent(): boolean {
    return this.#partial || this.#meter.turn !== undefined;
  }

  #readCount(event: Fields, line: Line): void {
    const usage = this.#meter.readCount(event);
    // Until its first reply, a fork repeats the last count of the thread that it came from.
    if (usage && this.#isRecent && this.#lineage?.forkOf && !this.#hasReplied) {
      this.#log.count('Usage records inherited from another thread skipped');
    } else this.#bill(usage, line);
  }

  #bill(usage: Usage | undefined, { time }: Line): void {
    if (!usage) return;
    this.#open = false;
    this.#usageFirst ??= !this.#isRecent && !this.#hasReplied;
    if (!this.#usageFirst && this.#reply && !this.#reply.usage) this.#reply.usage = usage;
    else {
      if (this.#waiting) this.#history.bill('empty', this.#waiting);
      this.#waiting = { usage, model: this.#model, ...readTime(time, this.#log) };
    }
  }

  #endTurn(): void {
    if (this.#waiting) this.#history.bill('empty', this.#waiting);
    this.#waiting = this.#reply = undefined;
    this.#open = false;
  }

  #compact({ message, replacement_history: items }: Fields, { time, source }: Line): void {
    const [history, reply, summary] = [this.#history, this.#reply, scalarText(message)];
    // Where Codex writes the summary itself, the log also holds it as the last reply.
    const last = reply === history.entries.at(-1)?.message && !reply?.tool_calls && reply?.content;
    const call = last && summary?.endsWith(last) ? history.entries.pop()?.message : undefined;
    const billed = call ?? this.#waiting;
    if (billed?.usage) history.bill('compaction', billed);
    else this.#log.count('Compactions whose own call the log does not bill');
    if (!call) this.#waiting = undefined;
    this.#endTurn();
    const replacement = Array.isArray(items) && readReplacement(items, source, this.#log);
    const sent = replacement ? [...this.#prompt, ...history.locate(replacement)] : undefined;
    history.edit({ kind: 'compaction', ...readTime(time, this.#log), summary, sent });
  }

  #rollBack(count: number): void {
    this.#endTurn();
    const [position] = count >= 1 ? this.#turns.splice(-count) : [];
    if (position === undefined) this.#log.count('Rollbacks of no turn in this log skipped');
    else this.#history.rewind(position);
  }
}
