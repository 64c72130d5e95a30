import { randomUUID } from 'node:crypto';
import type { BaseMessage } from '@langchain/core/messages';
import { messagesStateReducer } from '@langchain/langgraph';
import { COPY, copyState } from '../../../core/copy-state.ts';
import { type Message, sameMessage } from '../../../core/message.ts';
import { Halt } from '../../halt.ts';
import { convert, fromLangChain } from '../langchain-messages.ts';
import type { Middleware, NodeName, State, Values } from './middleware.ts';

const NONE = new Set();

/** A hook may edit a message in place, so a probe gets copies. */
const cloneOf = (message: BaseMessage): BaseMessage =>
  Object.assign(Object.create(Object.getPrototypeOf(message)), copyState({ ...message }, NONE));

/** What `createAgent` saves for one conversation. */
export class Thread {
  messages: BaseMessage[] = [];
  /** The messages of ours that it has taken in. */
  taken: readonly Message[] = [];
  isInTurn = false;
  /** The size of the last request, which its reply reports as `usage_metadata`. */
  sentTokens: number | undefined;
  /** What `wrapModelCall` asked for, which takes effect once the reply is in. */
  afterReply: readonly Values[] = [];
  #values: Values;
  #id: string = randomUUID();
  /** By id: our message, and how it reads after the way there and back. */
  #sources = new Map<string | undefined, { source: Message; unchanged: Message }>();

  constructor(values: Values) {
    this.#values = copyState(values, NONE);
  }

  [COPY](): Thread {
    const copy = Object.assign(new Thread(this.#values), this);
    copy.messages = this.messages.map(cloneOf);
    copy.afterReply = copyState(this.afterReply, NONE);
    copy.#id = this.#id;
    copy.#sources = new Map(this.#sources);
    return copy;
  }

  /** A message of ours as LangChain holds it. `caller` is the reply that a result answers. */
  convert(source: Message, caller?: Message): BaseMessage {
    const message = convert(source, caller);
    this.#sources.set(message.id, { source, unchanged: fromLangChain(message) });
    return message;
  }

  /** The same object of ours, where the middleware has left it unchanged. */
  back(message: BaseMessage): Message {
    const [known, now] = [this.#sources.get(message.id), fromLangChain(message)];
    return known && sameMessage(known.unchanged, now) ? known.source : now;
  }

  /** A middleware sees the messages, and the fields of its own schema. */
  viewOf({ initial, context }: Middleware): { state: State; runtime: object } {
    const own = Object.keys(initial).map((key) => [key, this.#values[key]]);
    const interrupt = (): never => {
      throw new Halt('error', 'it interrupts the agent, and nobody is there to resume it');
    };
    return {
      state: { ...Object.fromEntries(own), messages: this.messages },
      runtime: { context, configurable: { thread_id: this.#id }, writer: () => {}, interrupt },
    };
  }

  update({ messages, jumpTo, ...values }: Values): void {
    if (jumpTo)
      throw new Halt('error', `it jumps to "${jumpTo}", and a recording has only one way to go`);
    if (messages) this.messages = messagesStateReducer(this.messages, messages as BaseMessage[]);
    Object.assign(this.#values, values);
  }

  /** Runs one hook of each middleware. Those that come after the model run last to first. */
  async run(name: NodeName, list: readonly Middleware[]): Promise<void> {
    for (const middleware of name.startsWith('after') ? list.toReversed() : list) {
      const given = middleware.hooks[name];
      if (!given) continue;
      const { state, runtime } = this.viewOf(middleware);
      const result = await (typeof given === 'function' ? given : given.hook)(state, runtime);
      if (result?.type === 'terminate') throw new Halt('error', `its ${name} ends the agent`);
      if (result) this.update(result);
    }
  }
}
