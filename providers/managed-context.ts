import { type Message, sameMessages } from '../core/message.ts';
import { countMessages, countText, countTools, scaleTokens } from '../core/tokens.ts';
import { historyFault } from '../core/validity.ts';
import type { Step, StrategyContext } from '../strategies/strategy.ts';
import type { Account } from './account.ts';
import { copyState } from './copy-state.ts';
import { faultOf, Halt } from './halt.ts';
import type { LossTracker } from './loss-tracker.ts';
import { Meter } from './meter.ts';
import { scopeOf, type Trial } from './run.ts';

/** A conversation under a preset: it grows by `append`, and `persist` then `view` give each request. */
export class ManagedContext {
  /** How many calls have been prepared. */
  calls = 0;
  fired = false;
  readonly losses: LossTracker;
  readonly account: Account;

  readonly #trial: Trial;
  readonly #toolTokens: number;
  #history: Message[] = [];
  #stored: Message[] = [];
  #states: Record<string, unknown>[];

  constructor(trial: Trial, losses: LossTracker, account: Account) {
    this.account = account;
    this.#trial = trial;
    this.losses = losses;
    this.#states = trial.preset.steps.map(() => ({}));
    this.#toolTokens = scaleTokens(countTools(trial.session.tools), 'tools', trial.run.scale);
  }

  /** A copy that can go its own way. */
  fork(account = this.account): ManagedContext {
    const copy = new ManagedContext(this.#trial, this.losses.fork(), account);
    copy.calls = this.calls;
    copy.fired = this.fired;
    copy.#history = [...this.#history];
    copy.#stored = [...this.#stored];
    copy.#states = copyState(this.#states);
    return copy;
  }

  append(message: Message): void {
    this.#history.push(message);
    this.#stored.push(message);
  }

  /** The size of a request, tool schemas included, in the tokens of the run's model. */
  sizeOf(request: readonly Message[]): number {
    return this.#toolTokens + countMessages(request, this.#trial.run.scale);
  }

  /** Throws unless the request fits the window. */
  checkFit(size: number): void {
    const { window } = this.#trial.run;
    if (size <= window) return;
    const [needs, holds] = [size, window].map((count) => count.toLocaleString('en-US'));
    throw new Halt(
      'overflow',
      `call ${this.calls} needs ${needs} tokens, and the window holds ${holds}`,
    );
  }

  /** Begins the next call: applies the strategies that rewrite the history for good. */
  async persist(): Promise<void> {
    this.calls++;
    for (const [position, step] of this.#trial.preset.steps.entries()) {
      if (!step.strategy.persists) continue;
      this.#stored = [...(await this.#apply(step, this.#stored, { position }))];
    }
  }

  /** Applies the views, and gives the request. A `question` is appended afterwards, untouched. */
  async view(question?: Message): Promise<readonly Message[]> {
    let messages: readonly Message[] = [...this.#stored];
    for (const [position, step] of this.#trial.preset.steps.entries()) {
      if (!step.strategy.persists)
        messages = await this.#apply(step, messages, { position, question });
    }
    this.losses.noteRequest(messages);
    return question ? [...messages, question] : messages;
  }

  async #apply(
    { name, strategy }: Step,
    before: readonly Message[],
    { position, question }: { position: number; question?: Message },
  ): Promise<readonly Message[]> {
    const { model, scale, window } = this.#trial.run;
    const meter = new Meter(model, scopeOf(this.#trial), (usd) => this.account.spend(usd));
    const context: StrategyContext = {
      history: this.#history,
      question: question?.content ?? undefined,
      window: window - this.#toolTokens,
      countTokens: (input) =>
        typeof input === 'string'
          ? Math.round(countText(input) * scale.factor)
          : countMessages(input, scale),
      state: this.#states[position] ?? {},
      model: meter.model,
    };
    const place = `${name}, at call ${this.calls}`;
    let after: readonly Message[];
    try {
      after = await strategy(before, context);
      if (meter.failure) throw meter.failure;
    } catch (error) {
      const { status, fault } = faultOf(meter.failure ?? error);
      throw new Halt(status, `${place}: ${fault}`);
    }
    for (const call of meter.calls)
      this.account.noteSummary(call, { strategy: name, call: this.calls });
    if (sameMessages(before, after)) return before;

    this.fired = true;
    const fault = requestFault(question ? [...after, question] : after, question ?? before.at(-1));
    if (fault) throw new Halt('invalid', `${place}: ${fault}`);
    if (before[0]?.role === 'system' && after[0]?.role !== 'system') {
      this.account.warnings.add(`${name} dropped the system prompt.`);
    }
    const shown = meter.calls.flatMap((call) => call.messages);
    const persists = strategy.persists === true;
    this.losses.noteChange({ strategy: name, call: this.calls, persists, before, after, shown });
    return after;
  }
}

function requestFault(
  request: readonly Message[],
  newest: Message | undefined,
): string | undefined {
  const fault = historyFault(request);
  if (fault) return `${fault.cause} (message ${fault.messages.join(', ')} of its output)`;
  const last = request.at(-1)?.role;
  const answerable = last === 'user' || last === 'tool' || last === newest?.role;
  return answerable ? undefined : 'the request does not end with a user message or a tool result';
}
