import { isDeepStrictEqual } from 'node:util';
import { COPY } from '../../core/copy-state.ts';
import type { Message } from '../../core/message.ts';
import { historyFault } from '../../core/validity.ts';
import { Halt } from '../halt.ts';
import type { StrategyContext } from '../strategy.ts';
import type { GuestProcess } from './guest-process.ts';
import { withOurs } from './openai-shape.ts';
import type { Call, Completion, Count, Item } from './protocol.ts';
import type { Shape } from './shape.ts';

/** Waiting for the model is not timed, so a loop of model calls needs a limit of its own. */
const SPARE_MODEL_CALLS = 100;
const NO_MESSAGES = {};

/** Stands in a session's state for the state that the process holds. */
interface Remote {
  id: number;
  /** The messages that the last call wrote, by their JSON. */
  written: Map<string, Message>;
  /** What each item of the last output stood for. */
  last: (readonly Message[])[];
  [COPY](): Remote;
}

/** The harness's side of a strategy that runs in a process of its own. */
export class Bridge {
  readonly #guest: GuestProcess;
  readonly #shape: Shape;
  readonly #seconds: number;
  /** What the process has, by the last message of each group. */
  readonly #sent = new WeakMap<object, { id: number; group: readonly Message[] }>();
  readonly #unused = new FinalizationRegistry<number>((id) =>
    this.#guest.send({ type: 'drop', id }),
  );
  #lastId = 0;
  #queue: Promise<unknown> = Promise.resolve();

  constructor(guest: GuestProcess, { shape, seconds }: { shape: Shape; seconds: number }) {
    this.#guest = guest;
    this.#shape = shape;
    this.#seconds = seconds;
  }

  async rewrite(messages: readonly Message[], context: StrategyContext): Promise<Message[]> {
    const { output, known } = await this.#inTurn(() => this.#call(messages, context));
    const remote = this.#remoteOf(context);
    const before = remote.written;
    remote.written = new Map();
    remote.last = (output as Item[]).map((item, index) => {
      if (typeof item === 'number') return known.get(item) ?? [];
      if (item.again !== undefined) return remote.last[item.again] ?? [];
      const read = this.#shape.read(item.message, `message ${index} of its output`).map((one) => {
        const key = JSON.stringify(one);
        const same = sameResult(one, messages) ?? before.get(key) ?? one;
        remote.written.set(key, same);
        return same;
      });
      if (item.id === undefined) return read;
      const [only] = read;
      const isNew = only && !this.#sent.has(only) && isDeepStrictEqual(only, item.message);
      if (isNew) this.#note(item.id, read);
      else this.#guest.send({ type: 'drop', id: item.id });
      return read;
    });
    const result = remote.last.flat();
    return this.#shape.hidesOurs ? withOurs(result, messages) : result;
  }

  async runTool(tool: Call['tool'], context: StrategyContext): Promise<string> {
    return (await this.#inTurn(() => this.#call([], context, tool))).output as string;
  }

  /** One call at a time, so that a hang or a stray error is laid to the call that caused it. */
  #inTurn<Result>(work: () => Promise<Result>): Promise<Result> {
    const result = this.#queue.then(work);
    this.#queue = result.catch(() => {});
    return result;
  }

  async #call(
    messages: readonly Message[],
    context: StrategyContext,
    tool?: Call['tool'],
  ): Promise<{ output: Item[] | string; known: Map<number, readonly Message[]> }> {
    const guest = this.#guest;
    if (guest.ended)
      throw new Halt('error', `not run, since earlier ${guest.ended}`, { fatal: true });
    const known = new Map<number, readonly Message[]>();
    const add: Call['add'] = [];
    const idOf = (group: readonly Message[]): number => {
      const sent = this.#sent.get(group.at(-1) ?? NO_MESSAGES);
      const same =
        sent?.group.length === group.length && group.every((one, at) => one === sent.group[at]);
      const id = same ? sent.id : this.#note(++this.#lastId, group);
      if (!same) add.push([id, this.#shape.write(group)]);
      known.set(id, group);
      return id;
    };
    const {
      history,
      state: _state,
      memo: _memo,
      model: _model,
      countTokens: _count,
      ranking: _ranking,
      warn,
      ...values
    } = context;
    const groups = this.#shape.group(messages);
    const tags = this.#shape.tags?.(groups);
    guest.send({
      type: 'call',
      input: groups.map(idOf),
      history: tags || this.#shape.hidesOurs ? [] : this.#shape.group(history).map(idOf),
      add,
      tags,
      state: this.#remoteOf(context).id,
      context: values,
      tool,
    });
    const most = SPARE_MODEL_CALLS + history.length;
    let calls = 0;
    const outcome = await guest.outcome({
      seconds: this.#seconds,
      answer: async (request) => {
        if (request.type === 'count') this.#count(request, context, known);
        else if (++calls > most)
          guest.end(`it called the model more than ${most} times in one step`);
        else await this.#complete(request, context, known);
      },
    });
    if (outcome.type !== 'done') return { output: [], known };
    for (const text of outcome.warnings ?? []) warn?.(text);
    return { output: outcome.output, known };
  }

  async #complete(
    { ticket, messages: items, options }: Completion,
    { model, countTokens }: StrategyContext,
    known: Map<number, readonly Message[]>,
  ): Promise<void> {
    const place = (index?: number): string => `message ${index} of its request to the model`;
    const messages = items.flatMap((item, index) =>
      typeof item === 'number'
        ? (known.get(item) ?? [])
        : this.#shape.read(item.message, place(index)),
    );
    if (messages.length === 0)
      throw new Halt('invalid', 'its request to the model has no messages');
    const fault = historyFault(messages);
    if (fault) throw new Halt('invalid', `${fault.cause} (${place(fault.messages[0])})`);
    const text = await model.complete(messages, options);
    const usage = { input: countTokens(messages), output: countTokens(text) };
    this.#guest.send({ type: 'reply', ticket, text, usage });
  }

  #count(
    { items }: Count,
    { countTokens }: StrategyContext,
    known: Map<number, readonly Message[]>,
  ): void {
    const counts = items.map((item) => {
      if (typeof item === 'string') return countTokens(item);
      if (typeof item === 'number') return countTokens(known.get(item) ?? []);
      return countTokens(this.#shape.read(item.message, 'a message that it counted'));
    });
    this.#guest.send({ type: 'counts', counts });
  }

  #note(id: number, group: readonly Message[]): number {
    const key = group.at(-1) ?? NO_MESSAGES;
    this.#sent.set(key, { id, group });
    this.#unused.register(key, id);
    return id;
  }

  #remoteOf({ state }: StrategyContext): Remote {
    state.remote ??= this.#remote({ written: new Map(), last: [] });
    return state.remote as Remote;
  }

  #remote({ written, last }: Pick<Remote, 'written' | 'last'>): Remote {
    const remote: Remote = {
      id: ++this.#lastId,
      written,
      last,
      [COPY]: () => {
        const copy = this.#remote(remote);
        this.#guest.send({ type: 'copy', from: remote.id, to: copy.id });
        return copy;
      },
    };
    this.#unused.register(remote, remote.id);
    return remote;
  }
}

/** Anthropic's shape has several results in one message, and an edit to one leaves the others. */
function sameResult(result: Message, input: readonly Message[]): Message | undefined {
  if (result.role !== 'tool' || result.tag) return undefined;
  return input.findLast(
    ({ tool_call_id, content }) =>
      tool_call_id === result.tool_call_id && content === result.content,
  );
}
