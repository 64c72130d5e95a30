import { splitTurns } from '../cuts.ts';
import type { Strategy } from '../strategy.ts';

/** Keeps the system prompt and the last user turns, whole. */
export function turnWindow({ turns = 6 } = {}): Strategy {
  return (messages) => {
    const { system, recent } = splitTurns(messages, turns);
    return [...system, ...recent];
  };
}
