import type { Message, Tool } from '../core/message.ts';
import type { Clearing, VendorFeature } from '../core/model.ts';
import type { PriceSheet } from '../core/pricing/prices.ts';
import type { TokenScale } from '../core/tokens.ts';
import type { Ranking } from '../retrieval/rank.ts';

export interface StrategyContext {
  /** The conversation so far, as it was before any strategy touched it. */
  history: readonly Message[];
  /** In mode `once`, the user's next message, which is appended after the rewrite. */
  question?: string;
  /** The context window, less the tool schemas, in the tokens of the run's model. */
  window: number;
  /** What each request carries besides its messages, such as the tool schemas. */
  overhead?: number;
  /** The run's first price sheet, where it has one. */
  prices?: Pick<PriceSheet, 'rates' | 'cache'>;
  /** How `countTokens` turns an o200k_base count into the model's. */
  scale: TokenScale;
  /** How the built-in strategies search. */
  ranking?: Ranking;
  countTokens(input: string | readonly Message[]): number;
  /** This strategy's own, for this session: plain JSON. Each probe gets a copy. */
  state: Record<string, unknown>;
  /** What a built-in can work out again, such as an index. It is not saved, and copies share its values. */
  memo?: Record<string, unknown>;
  /** Adds to the session's warnings. The text follows the strategy's name. */
  warn?(text: string): void;
  /** The run's model. Its calls are added to the session's cost. */
  model: {
    /** Rejects when the reply is empty, cut off or refused. */
    complete(messages: readonly Message[], options?: CompleteOptions): Promise<string>;
  };
}

export interface CompleteOptions {
  maxTokens?: number;
  /** Sends the agent's tool schemas too, which a request needs if it is to read the agent's cache. */
  withTools?: boolean;
  /** The id of the model that is to write it, where that is not the agent's. */
  model?: string;
}

/** A tool that a strategy offers the model, such as one that reads back what it removed. */
export interface StrategyTool {
  definition: Tool;
  run(input: Record<string, unknown>, context: StrategyContext): string | Promise<string>;
}

/** Rewrites the messages before a model call. It never changes its input. */
export interface Strategy {
  (
    messages: readonly Message[],
    context: StrategyContext,
  ): readonly Message[] | Promise<readonly Message[]>;
  /** The output is the history from then on. Otherwise it is the view for one call. */
  persists?: boolean;
  /** It brings earlier text back, so the tokens that it adds for a probe are reported. */
  retrieves?: boolean;
  tools?: StrategyTool[];
  /** It cannot work without `context.model`. */
  summarises?: boolean;
  /** The model that it asks for, so that a run can open it before the first call. */
  summaryModel?: string;
  /** After a tool result its view is a second context, and going back to the first retrieves nothing. */
  branches?: boolean;
  /** The size that it promises to stay under. A larger request is not sent. */
  budget?: number;
  /** Set by the built-in presets that use a vendor's own feature. */
  vendor?: { feature: VendorFeature; clearing?: Clearing };
}

export interface Step {
  name: string;
  strategy: Strategy;
  /** It is a later part of the step before, and has the same state. */
  continues?: boolean;
  /** It is the user's LangChain middleware. */
  isMiddleware?: boolean;
  /** Where it runs in a process of its own. `another` starts the same step in a new one. */
  process?: { close(): void; another(): Promise<Step> };
}

export const CORPUS_TOOLS = ['search', 'browse'] as const;

export interface Preset {
  /** Which tools the agent gets, where the dataset has a corpus. Default: both. */
  tools?: readonly (typeof CORPUS_TOOLS)[number][];
  retrieval?: Ranking['retrieval'];
  name: string;
  /** The built-in preset that this is, whatever its name and settings. */
  builtIn?: string;
  /** Each strategy's name and settings, for the run's records. */
  strategies?: Record<string, object>[];
  steps: Step[];
}

export function persisting(strategy: Strategy): Strategy {
  return Object.assign(strategy, { persists: true });
}

export function retrieving(strategy: Strategy): Strategy {
  return Object.assign(strategy, { retrieves: true });
}

export function summarising(strategy: Strategy, summaryModel?: string): Strategy {
  return Object.assign(strategy, { summarises: true, summaryModel });
}

/** A strategy's state, which starts as `initial`. */
export function stateOf<State extends object>(context: StrategyContext, initial: State): State {
  for (const [key, value] of Object.entries(initial)) context.state[key] ??= value;
  return context.state as State;
}

/** A strategy's memo, which starts as `initial`. Its values are replaced, never changed. */
export function memoOf<Memo extends object>({ memo = {} }: StrategyContext, initial: Memo): Memo {
  return Object.assign(memo, { ...initial, ...memo });
}

/** What the user is asking now. */
export function queryOf(messages: readonly Message[], { question }: StrategyContext): string {
  return question ?? messages.findLast(({ role }) => role === 'user')?.content ?? '';
}
