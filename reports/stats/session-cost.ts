import { priceTrace, unpricedIn } from '../../core/pricing/ledger.ts';
import { type PriceSheet, unpriced } from '../../core/pricing/prices.ts';
import type { Manifest, Replay } from '../../core/records/bundle.ts';
import { sum } from './rate.ts';
import { type Refetch, refetchOf } from './refetch.ts';

/** One replay, on one price sheet. */
export interface SessionCost {
  replay: Replay;
  prices: string;
  turns: number;
  inputTokens: number;
  outputTokens: number;
  peakContext: number;
  /** Null where the model's prices, and so its cache rules, are unknown. */
  cachedTokens: number | null;
  /** Also null for a session that stopped early, was not replayed or has a summariser with no price, so that none looks cheap. */
  costUsd: number | null;
  /** What fetching its misses again would add. The dollars mean nothing where `costUsd` is null. */
  refetch: Refetch | undefined;
}

export const turnsOf = ({ trace }: Replay): number =>
  new Set(trace.calls.map(({ turn }) => turn)).size;

export function sessionCosts(
  replays: readonly Replay[],
  { prices, model, mode }: Manifest,
): SessionCost[] {
  const priced = prices.length > 0;
  return replays.flatMap((replay) =>
    (priced ? prices : [unpriced(model)]).map((sheet) => {
      const calls = priceTrace(replay.trace, sheet);
      const whole =
        priced &&
        replay.status === 'ok' &&
        mode !== 'once' &&
        unpricedIn(replay.trace).length === 0;
      return {
        replay,
        prices: sheet.id,
        turns: turnsOf(replay),
        inputTokens: sum(calls.map(({ usage }) => usage.input)),
        outputTokens: sum(calls.map(({ usage }) => usage.output)),
        peakContext: calls.reduce(
          (peak, { usage }, index) =>
            replay.trace.calls[index]?.purpose === 'agent' ? Math.max(peak, usage.input) : peak,
          0,
        ),
        cachedTokens: priced ? sum(calls.map(({ usage }) => usage.cacheRead)) : null,
        costUsd: whole ? sum(calls.map(({ costUsd }) => costUsd)) : null,
        refetch: refetchOf(replay, sheet),
      };
    }),
  );
}

/** The modelled cost of each turn that made a call, by its number, where that is known. */
export function costByTurn({ trace }: Replay, sheet: PriceSheet | undefined): Map<number, number> {
  const costs = new Map<number, number>();
  for (const [index, { costUsd }] of (sheet ? priceTrace(trace, sheet) : []).entries()) {
    const turn = trace.calls[index]?.turn ?? 0;
    costs.set(turn, (costs.get(turn) ?? 0) + costUsd);
  }
  return new Map([...costs].filter(([, cost]) => !Number.isNaN(cost)));
}
