import { copyState } from '../core/copy-state.ts';
import { type Message, PLACE, sameMessages } from '../core/message.ts';
import { requestFault } from '../core/validity.ts';
import { Halt } from '../strategies/halt.ts';
import type { Step, StrategyContext } from '../strategies/strategy.ts';

/** What the caller tells a strategy. The conversation adds the rest of its context. */
export type Setting = Omit<StrategyContext, 'history' | 'question' | 'state' | 'memo'>;

export interface StepCall {
  step: Step;
  before: readonly Message[];
  question?: Message;
  /** Applies the strategy and checks its output. Gives `before` itself where nothing changed. */
  run(setting: Setting): Promise<readonly Message[]>;
}

/** Runs each step, and may watch it. An agent's context and the harness are the two hosts. */
export type Host = (call: StepCall) => Promise<readonly Message[]>;

type Slots = Record<string, unknown>[];

// The harness gives one message to many conversations, and remembers its counts by the object.
const copies = new WeakMap<Message, Message>();

function placed(message: Message, place: number): Message {
  if (message[PLACE] === place) return message;
  if (copies.get(message)?.[PLACE] !== place) copies.set(message, { ...message, [PLACE]: place });
  return copies.get(message) as Message;
}

/** The loop that applies a preset. Before each call: `append` what is new, `persist`, then `view`. */
export class Conversation {
  readonly steps: readonly Step[];
  history: Message[] = [];
  /** The history, as the strategies that persist have left it. */
  stored: Message[] = [];
  /** One for each strategy, which its later steps share. */
  states: Slots;
  #memos: Slots;
  readonly #slots: number[];

  constructor(steps: readonly Step[]) {
    this.steps = steps;
    let slot = -1;
    this.#slots = steps.map(({ continues }) => (continues ? slot : ++slot));
    this.states = Array.from({ length: slot + 1 }, () => ({}));
    this.#memos = this.states.map(() => ({}));
  }

  /** The smallest size that a strategy has promised to stay under. */
  get budget(): number {
    return Math.min(...this.steps.map(({ strategy }) => strategy.budget ?? Infinity));
  }

  /** Gives the message as the strategies will see it. */
  append(message: Message): Message {
    const own = placed(message, this.history.length);
    this.history.push(own);
    this.stored.push(own);
    return own;
  }

  /** A copy that can go its own way. The states may hold the messages of the `last` request. */
  fork(last: readonly Message[]): Conversation {
    const copy = new Conversation(this.steps);
    copy.history = [...this.history];
    copy.stored = [...this.stored];
    copy.states = copyState(this.states, new Set([...this.history, ...this.stored, ...last]));
    copy.#memos = this.#memos.map((memo) => ({ ...memo }));
    return copy;
  }

  /** Applies the strategies that rewrite the history for good. */
  async persist(host: Host): Promise<void> {
    for (const [position, { strategy }] of this.steps.entries()) {
      if (!strategy.persists) continue;
      const after = await host(this.#callOf(position, this.stored));
      if (after !== this.stored) this.stored = [...after];
    }
  }

  /** Applies the views. A `question` is to follow them, untouched. */
  async view(host: Host, question?: Message): Promise<readonly Message[]> {
    let messages: readonly Message[] = [...this.stored];
    for (const [position, { strategy }] of this.steps.entries()) {
      if (!strategy.persists) messages = await host(this.#callOf(position, messages, question));
    }
    return messages;
  }

  /** Runs a tool that the preset offers. Gives nothing for any other. */
  async runTool(
    name: string,
    input: Record<string, unknown>,
    setting: Setting,
  ): Promise<string | undefined> {
    for (const [position, { strategy }] of this.steps.entries()) {
      const tool = strategy.tools?.find(({ definition }) => definition.function.name === name);
      if (tool) return tool.run(input, this.#contextOf(position, setting));
    }
    return undefined;
  }

  #contextOf(position: number, setting: Setting, question?: Message): StrategyContext {
    const slot = this.#slots[position] as number;
    return {
      ...setting,
      history: this.history,
      question: question?.content ?? undefined,
      state: this.states[slot] ?? {},
      memo: this.#memos[slot],
    };
  }

  #callOf(position: number, before: readonly Message[], question?: Message): StepCall {
    const step = this.steps[position] as Step;
    const run: StepCall['run'] = async (setting) => {
      const after = await step.strategy(before, this.#contextOf(position, setting, question));
      if (after === before || sameMessages(before, after)) return before;
      const fault = requestFault(
        question ? [...after, question] : after,
        question ?? before.at(-1),
      );
      if (fault) throw new Halt('invalid', fault);
      return after;
    };
    return { step, before, question, run };
  }
}
