import type { Message } from '../../core/message.ts';
import type { StrategyContext } from '../strategy.ts';

const ATTEMPTS = 6;
const FULL_ENOUGH = 0.9;

/**
 * Builds a request for an estimated number of added tokens, and corrects the estimate until the request
 * really has no more than `limit`. `base` is the size that it has with nothing added.
 */
export function fit<Built extends { messages: readonly Message[]; tokens: number }>(
  build: (tokens: number) => Built,
  { base, limit }: { base: number; limit: number },
  { countTokens }: StrategyContext,
): Built | undefined {
  let [tokens, best] = [limit - base, undefined as Built | undefined];
  for (let attempt = 0; attempt < ATTEMPTS && tokens >= 1; attempt++) {
    const built = build(tokens);
    const share = (countTokens(built.messages) - base) / (limit - base);
    if (share > 1 && best) break;
    if (share <= 1) best = built;
    const couldGrow = attempt === 0 && share < FULL_ENOUGH && built.tokens > tokens * FULL_ENOUGH;
    if (best && !couldGrow) break;
    tokens = (built.tokens * (0.98 - attempt / 10)) / share;
  }
  return best;
}
