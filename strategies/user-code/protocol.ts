// What the harness and a strategy's process say to each other: JSON lines on file descriptor 3.
// A message crosses once. From then on both sides name it by its id.
import type { Tag } from '../../core/message.ts';
import type { Halt } from '../halt.ts';
import type { CompleteOptions, StrategyContext } from '../strategy.ts';

/** A message of the call by its id, or another in full. The process keeps one that has an `id`. */
export type Item =
  | number
  | {
      message?: unknown;
      id?: number;
      /** In place of `message`: where it stood in the last output for this state. */
      again?: number;
    };

export interface Call {
  type: 'call';
  add: [id: number, message: unknown][];
  input: number[];
  history: number[];
  tags?: Tag[];
  state: number;
  context: Omit<StrategyContext, 'history' | 'state' | 'model' | 'countTokens' | 'warn'>;
  /** Runs this tool of the strategy's, and not the strategy. */
  tool?: { name: string; input: Record<string, unknown> };
}

export type ToGuest =
  | Call
  | { type: 'copy'; from: number; to: number }
  | { type: 'drop'; id: number }
  | { type: 'reply'; ticket: number; text: string; usage: { input: number; output: number } }
  | { type: 'counts'; counts: number[] }
  | { type: 'refusal'; ticket: number; cause: string };

export interface Ready {
  type: 'ready';
  persists?: boolean;
  retrieves?: boolean;
  tools?: unknown[];
  isMiddleware?: boolean;
  /** Those of the lab's functions that a Python file defines, and its other public ones. */
  functions?: string[];
  others?: string[];
  /** The messages that the chosen Python function takes, where the file has it. */
  shape?: 'anthropic' | 'openai' | null;
}

export interface Completion {
  type: 'complete';
  ticket: number;
  messages: Item[];
  options: CompleteOptions;
}

/** Asks for the tokens of each text or message. */
export interface Count {
  type: 'count';
  ticket: number;
  items: (Item | string)[];
}

export interface Failure {
  type: 'fault';
  status: Halt['status'];
  cause: string;
}

export type Outcome = Ready | { type: 'done'; output: Item[] | string; warnings?: string[] };
export type FromGuest = Outcome | Completion | Count | Failure;
