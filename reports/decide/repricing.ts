import { priceTrace } from '../../core/pricing/ledger.ts';
import type { PriceSheet } from '../../core/pricing/prices.ts';
import type { Replay } from '../../core/records/bundle.ts';
import { sum } from '../stats/rate.ts';
import { costByTurn, turnsOf } from '../stats/session-cost.ts';

export const IDLE_MINUTES = [10, 120];

export interface Economics {
  /** The turn from which it has cost less than full history so far, and goes on doing so. Null if never. */
  cheaperFromTurn: number | null;
  /** The cache-read price, a million tokens, at which the two cost the same. Null if none up to the input price. */
  tieCachedPrice: number | null;
  /** The cost of a turn if the user is away for each of IDLE_MINUTES between turns. */
  idlePerTurnUsd: number[];
}

const total = (replays: readonly Replay[], sheet: PriceSheet): number =>
  sum(replays.flatMap(({ trace }) => priceTrace(trace, sheet).map(({ costUsd }) => costUsd)));

function cheaperFrom(
  own: readonly Replay[],
  full: readonly Replay[],
  sheet: PriceSheet,
): number | null {
  // Summed over the sessions. One that has ended keeps its final saving.
  const savings: number[] = [];
  for (const [replays, sign] of [[full, 1] as const, [own, -1] as const]) {
    for (const replay of replays) {
      for (const [turn, cost] of costByTurn(replay, sheet))
        savings[turn] = (savings[turn] ?? 0) + sign * cost;
    }
  }
  let saved = 0;
  let from: number | null = null;
  for (const [turn, saving = 0] of savings.entries()) {
    saved += saving;
    from = saved > 1e-12 ? (from ?? turn) : null;
  }
  return from;
}

/** Cost is linear in the cache-read price, so two points give the crossing. */
function tiePrice(
  own: readonly Replay[],
  full: readonly Replay[],
  sheet: PriceSheet,
): number | null {
  const [free, dear] = [0, sheet.rates.input].map((cacheRead) => {
    const priced = { ...sheet, rates: { ...sheet.rates, cacheRead } };
    return total(own, priced) - total(full, priced);
  }) as [number, number];
  return free * dear < 0 ? (sheet.rates.input * free) / (free - dear) : null;
}

export function withGaps(replay: Replay, minutes: number): Replay {
  const calls = replay.trace.calls.map((call) => ({ ...call, seconds: call.turn * minutes * 60 }));
  return { ...replay, trace: { ...replay.trace, calls } };
}

/** `full` is full history on the same sessions, where it has a cost on all of them. */
export function economicsOf(
  own: readonly Replay[],
  full: readonly Replay[] | undefined,
  sheet: PriceSheet,
): Economics {
  const turns = sum(own.map(turnsOf));
  const idle = IDLE_MINUTES.map((minutes) => own.map((replay) => withGaps(replay, minutes)));
  return {
    cheaperFromTurn: full ? cheaperFrom(own, full, sheet) : null,
    tieCachedPrice: full ? tiePrice(own, full, sheet) : null,
    idlePerTurnUsd: idle.map((replays) => total(replays, sheet) / turns),
  };
}
