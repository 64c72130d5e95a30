import { withLongCache } from '../../core/pricing/client-cache.ts';
import { priceTrace } from '../../core/pricing/ledger.ts';
import type { PriceSheet } from '../../core/pricing/prices.ts';
import type { Replay } from '../../core/records/bundle.ts';
import { PER_GAP, priceGap, type Rereading, STAY, sumGaps } from '../../providers/needs/gaps.ts';

/** What reading its misses again would add to a session. `low` and `high` bound `usd`. */
export interface Refetch {
  calls: number;
  usd: number;
  low: number;
  high: number;
}

/** Undefined where the replay has no record of needs, or did not finish. */
export function refetchOf(
  { needs, status, trace }: Replay,
  sheet: PriceSheet,
): Refetch | undefined {
  if (!needs || status !== 'ok') return undefined;
  if (needs.misses.length === 0) return { calls: 0, usd: 0, low: 0, high: 0 };
  const prompts = priceTrace(trace, sheet)
    .filter((_, index) => trace.calls[index]?.purpose === 'agent')
    .map(({ usage }) => usage.input);
  const billed = withLongCache(sheet, trace.longCache);
  const priced = (rereading: Rereading): number =>
    sumGaps(needs.misses, (call) => {
      const later = Math.min(STAY - 1, prompts.length - call);
      return priceGap(rereading, { prompt: prompts[call - 1] ?? 0, later, sheet: billed });
    });
  return {
    calls: sumGaps(needs.misses) * PER_GAP.usd.calls,
    usd: priced(PER_GAP.usd),
    low: priced(PER_GAP.low),
    high: priced(PER_GAP.high),
  };
}
