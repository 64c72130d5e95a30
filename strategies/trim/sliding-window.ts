import { splitRecent } from '../cuts.ts';
import type { Strategy } from '../strategy.ts';

/** Keeps the system prompt and the most recent messages. */
export function slidingWindow({ messages: count = 20 } = {}): Strategy {
  return (messages) => {
    const { system, recent } = splitRecent(messages, count);
    return [...system, ...recent];
  };
}
