import { type PriceSheet, priceUsage } from '../../core/pricing/prices.ts';
import type { Bundle, Replay } from '../../core/records/bundle.ts';
import { sum } from './rate.ts';
import { turnsOf } from './session-cost.ts';

/** The mean that a preset added for a probe. Null where it added nothing to any, and does not retrieve. */
export function meanAdded(cells: readonly Bundle[]): number | null {
  const asked = cells.filter(({ status }) => status === 'ok');
  if (asked.every(({ retrievedTokens }) => retrievedTokens === undefined)) return null;
  return sum(asked.map(({ retrievedTokens = 0 }) => retrievedTokens)) / asked.length;
}

/**
 * Dollars a turn, were every turn given what a probe is, since that is what the recall was bought with.
 * What the preset adds to a recorded turn is in the session's cost already, and is not charged twice.
 */
export function probeCharge(
  cells: readonly Bundle[],
  replays: readonly Replay[],
  sheet: PriceSheet,
): number {
  const forProbe = meanAdded(cells.filter(({ probe }) => probe.type !== 'question')) ?? 0;
  const forTurn =
    sum(replays.map(({ retrievedTokens = 0 }) => retrievedTokens)) / sum(replays.map(turnsOf));
  const input = Math.max(0, forProbe - forTurn);
  return priceUsage({ input, cacheWrite: input, output: 0 }, sheet);
}
