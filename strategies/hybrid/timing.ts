import type { Message } from '../../core/message.ts';
import { isCold } from '../cold-cache.ts';
import type { StrategyContext } from '../strategy.ts';
import { splitTail, withoutToolTraffic } from './evict.ts';
import type { Shares } from './shares.ts';

/** Removing less than this saves too little to be worth any risk of forgetting. */
const SMALLEST_BATCH = 30_000;

/**
 * Whether moving the old tool traffic out would save money. Removing R cached tokens, and writing the
 * B that remain again, pays back over T calls when R > B(w − c)/(Tc), at cache prices w to write and
 * c to read. Recall then writes new tokens on each turn too. T is half the calls so far.
 */
export function paysBack(
  messages: readonly Message[],
  shares: Shares,
  context: StrategyContext,
): boolean {
  const { prices, history, countTokens } = context;
  if (!prices) return false;
  const { system, older, recent } = splitTail(messages, shares.tail, context);
  const share = (role: Message['role']): number =>
    history.filter((message) => message.role === role).length / 2;
  const [calls, turns] = [share('assistant'), share('user')];
  const remaining =
    countTokens([...system, ...older.map(withoutToolTraffic), ...recent]) + shares.notes;
  const removed = countTokens(messages) - remaining;

  const write = prices.rates.cacheWrite ?? prices.rates.input;
  const read = prices.cache.rule === 'none' ? prices.rates.input : prices.rates.cacheRead;
  const rewrite = isCold(context) ? -removed * (write - read) : remaining * (write - read);
  const recalling = turns * shares.recall * (write + (calls * read) / 2);
  return removed >= SMALLEST_BATCH && removed * calls * read > rewrite + recalling;
}

/** Pay-back changes slowly, so it is weighed only when the context has grown by a tenth, or the cache is cold. */
export function worthWeighing(size: number, weighedAt: number, context: StrategyContext): boolean {
  return size > SMALLEST_BATCH && (size > weighedAt * 1.1 || isCold(context));
}
