import type { Role } from '../message.ts';

/** A request that was too large to send, in the tokens of the run's model. */
export interface Overflow {
  /** From 1. */
  call: number;
  tokens: number;
  /** The window, or the preset's own budget where that is smaller. */
  limit: number;
  /** Adds up to `tokens`. `unlogged` is the system prompt and tool schemas that a log omits. */
  parts: Record<Role | 'schemas' | 'unlogged', number>;
  largest?: { role: Role; tokens: number };
}
