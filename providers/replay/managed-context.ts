import { copyState } from '../../core/copy-state.ts';
import { inputOf, type Message, sameMessages, type ToolCall } from '../../core/message.ts';
import { hiddenPrefix } from '../../core/pricing/hidden-prefix.ts';
import { countMessages, countText, countTools, scaleTokens } from '../../core/tokens.ts';
import { requestFault } from '../../core/validity.ts';
import type { Step, StrategyContext } from '../../strategies/strategy.ts';
import { StrategyFault } from '../../strategies/user-code/fault.ts';
import type { VendorContext } from '../../strategies/vendor/context.ts';
import type { LossTracker } from '../facts/loss-tracker.ts';
import { rankingOf, toolsOf } from '../live/toolbox.ts';
import type { Trial } from '../trial.ts';
import type { Account } from './account.ts';
import { type Fault, faultOf, Halt } from './halt.ts';
import { Meter } from './meter.ts';
import { compact } from './vendor-compaction.ts';

/** A conversation under a preset: it grows by `append`, and `next` gives each request. */
export class ManagedContext {
  /** How many calls have been prepared. */
  calls = 0;
  /** How many times a strategy has changed its input. */
  changes = 0;
  /** What strategies have brought back since this copy was made. Undefined where none retrieves. */
  retrievedTokens: number | undefined;
  readonly losses: LossTracker;
  readonly account: Account;

  readonly #trial: Trial;
  readonly #toolTokens: number;
  /** What a log omits takes room in the window, though it is never sent. */
  readonly #hiddenTokens: number;
  /** Retrieved tokens are reported for probes alone, and those are asked of copies. */
  #isCopy = false;
  #history: Message[] = [];
  #stored: Message[] = [];
  #states: Record<string, unknown>[] = [];
  /** The last request, and the messages appended since: all that is not retrieved. */
  #current: Message[] = [];

  constructor(trial: Trial, losses: LossTracker, account: Account) {
    this.account = account;
    this.#trial = trial;
    this.losses = losses;
    for (const { continues } of trial.preset.steps)
      this.#states.push((continues && this.#states.at(-1)) || {});
    this.#toolTokens = scaleTokens(countTools(toolsOf(trial)), 'tools', trial.run.scale);
    const hidden = hiddenPrefix(trial.session);
    this.#hiddenTokens = hidden && scaleTokens(hidden, 'system', trial.run.scale);
  }

  /** A copy that can go its own way. */
  fork(account = this.account): ManagedContext {
    const copy = new ManagedContext(this.#trial, this.losses.fork(), account);
    copy.#isCopy = true;
    copy.calls = this.calls;
    copy.changes = this.changes;
    copy.#history = [...this.#history];
    copy.#stored = [...this.#stored];
    copy.#current = [...this.#current];
    copy.#states = copyState(this.#states);
    return copy;
  }

  append(message: Message): void {
    this.#history.push(message);
    this.#stored.push(message);
    this.#current.push(message);
  }

  /** The size of a request, tool schemas included, in the tokens of the run's model. */
  sizeOf(request: readonly Message[]): number {
    return this.#toolTokens + this.#hiddenTokens + countMessages(request, this.#trial.run.scale);
  }

  /** Throws unless the request fits the window. */
  checkFit(size: number): void {
    const { window } = this.#trial.run;
    if (size <= window) return;
    const [needs, holds] = [size, window].map((count) => count.toLocaleString('en-US'));
    const hidden = this.#hiddenTokens.toLocaleString('en-US');
    const unlogged = this.#hiddenTokens > 0 ? ` (${hidden} for what the log omits)` : '';
    throw new Halt(
      'overflow',
      `call ${this.calls} needs ${needs} tokens${unlogged}, and the window holds ${holds}`,
    );
  }

  /** Appends the messages, and gives the next request. */
  async next(...added: Message[]): Promise<readonly Message[]> {
    for (const message of added) this.append(message);
    await this.persist();
    return this.view();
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
    this.#current = [...messages];
    return question ? [...messages, question] : messages;
  }

  /** Runs a call to a tool that the preset offers. Gives nothing for any other tool. */
  async runTool({ function: call }: ToolCall): Promise<string | undefined> {
    for (const [position, { strategy }] of this.#trial.preset.steps.entries()) {
      const tool = strategy.tools?.find(({ definition }) => definition.function.name === call.name);
      if (!tool) continue;
      const meter = new Meter(this.#trial, (usd) => this.account.spend(usd));
      return tool.run(inputOf(call.arguments), this.#contextFor(position, meter));
    }
    return undefined;
  }

  #contextFor(position: number, { model }: Meter, question?: Message): StrategyContext {
    const { scale, window, prices } = this.#trial.run;
    return {
      history: this.#history,
      question: question?.content ?? undefined,
      window: window - this.#toolTokens - this.#hiddenTokens,
      overhead: this.#toolTokens + this.#hiddenTokens,
      prices,
      scale,
      ranking: rankingOf(this.#trial),
      countTokens: (input) =>
        typeof input === 'string'
          ? Math.round(countText(input) * scale.factor)
          : countMessages(input, scale),
      state: this.#states[position] ?? {},
      model,
    };
  }

  #forVendor(context: StrategyContext, meter: Meter): VendorContext {
    const spend = (usd: number | null): void => this.account.spend(usd);
    return {
      ...context,
      toolTokens: this.#toolTokens,
      compact: async (messages) => {
        const { message, call } = await compact(messages, { trial: this.#trial, spend });
        meter.calls.push(call);
        return message;
      },
    };
  }

  async #apply(
    { name, strategy }: Step,
    before: readonly Message[],
    { position, question }: { position: number; question?: Message },
  ): Promise<readonly Message[]> {
    const meter = new Meter(this.#trial, (usd) => this.account.spend(usd));
    const context = this.#contextFor(position, meter, question);
    const place = `${name}, at call ${this.calls}`;
    const blame = (status: Fault['status'], cause: string, fatal = false): Halt => {
      const halt = new Halt(status, `${place}: ${cause}`);
      const history = [...this.#history];
      if (!meter.failure && !strategy.vendor)
        this.#trial.onFault?.({ status, fault: halt.message, history, question, fatal });
      return halt;
    };
    let after: readonly Message[];
    try {
      after = await strategy(before, strategy.vendor ? this.#forVendor(context, meter) : context);
      if (meter.failure) throw meter.failure;
    } catch (error) {
      const { status, fault } = faultOf(meter.failure ?? error);
      throw blame(status, fault, error instanceof StrategyFault && error.fatal);
    }
    for (const call of meter.calls)
      this.account.noteSummary(call, { strategy: name, call: this.calls });
    if (strategy.retrieves) this.retrievedTokens ??= 0;
    if (sameMessages(before, after)) return before;
    if (strategy.retrieves && this.#isCopy) {
      // What an earlier step wrote is not retrieved. An old message that a view lets back in is.
      const recorded = new Set(strategy.persists ? [] : this.#history);
      const known = new Set([
        ...this.#current,
        ...before.filter((message) => !recorded.has(message)),
      ]);
      const brought = after.filter((message) => !known.has(message));
      this.retrievedTokens = (this.retrievedTokens ?? 0) + context.countTokens(brought);
    }

    this.changes++;
    const fault = requestFault(question ? [...after, question] : after, question ?? before.at(-1));
    if (fault) throw blame('invalid', fault);
    if (before[0]?.role === 'system' && after[0]?.role !== 'system') {
      this.account.warnings.add(`${name} dropped the system prompt.`);
    }
    const shown = meter.calls.flatMap((call) => call.messages);
    const persists = strategy.persists === true;
    this.losses.noteChange({ strategy: name, call: this.calls, persists, before, after, shown });
    return after;
  }
}
