import { withLongCache } from '../../core/pricing/client-cache.ts';
import { priceTrace } from '../../core/pricing/ledger.ts';
import { type PriceSheet, priceUsage } from '../../core/pricing/prices.ts';
import type { Replay } from '../../core/records/bundle.ts';
import type { Miss } from '../../core/records/needs.ts';
import { sum } from './rate.ts';

/** What reading its misses again would add to a session. `low` and `high` bound `usd`. */
export interface Refetch {
  calls: number;
  usd: number;
  low: number;
  high: number;
}

/** What one gap makes the agent do: extra calls, and the o200k_base tokens that they fetch. */
export interface Rereading {
  calls: number;
  tokens: number;
}

/** The calls for which text that was read again is taken to stay in view. */
export const STAY = 20;
/**
 * From bench/refetch.ts on 22 compactions in 16 Claude Code sessions: the fit, and the ends of its 95%
 * interval, cut at zero, from which the data cannot tell the calls. A call writes those logs' mean output.
 */
export const PER_GAP: Record<'usd' | 'low' | 'high', Rereading> = {
  usd: { calls: 0.325, tokens: 1341 },
  low: { calls: 0, tokens: 231 },
  high: { calls: 1.143, tokens: 2451 },
};
const CALL_TOKENS = 80;

/**
 * Adds up the gaps: the misses of one source message, counted once in `STAY` calls. Of the ways to
 * space them it takes the heaviest, so that a further miss can never lower the sum.
 */
export function sumGaps(
  misses: readonly Pick<Miss, 'call' | 'message'>[],
  weigh: (call: number) => number = () => 1,
): number {
  const bySource = [...Map.groupBy(misses, ({ message }) => message).values()];
  return sum(
    bySource.map((own) => {
      const calls = [...new Set(own.map(({ call }) => call))].sort((a, b) => a - b);
      const best = [0];
      let clear = 0;
      for (const [index, call] of calls.entries()) {
        while ((calls[clear] as number) <= call - STAY) clear++;
        best.push(Math.max(best[index] as number, (best[clear] as number) + weigh(call)));
      }
      return best.at(-1) as number;
    }),
  );
}

/** An extra call reads the prompt and writes a tool call. What it fetches is cached, and later calls carry it. */
function priceGap(
  { calls, tokens }: Rereading,
  { prompt, later, sheet }: { prompt: number; later: number; sheet: PriceSheet },
): number {
  const { rule, minTokens, hitRate = 1 } = sheet.cache;
  const isCached = rule !== 'none' && prompt >= minTokens;
  const read = (input: number, output = 0): number =>
    priceUsage({ input, output, cacheRead: isCached ? input * hitRate : 0 }, sheet);
  const written = CALL_TOKENS * sheet.scale.factor;
  const added = tokens * sheet.scale.factor + calls * written;
  const stored = priceUsage({ input: added, output: 0, cacheWrite: isCached ? added : 0 }, sheet);
  return calls * read(prompt, written) + stored + later * read(added);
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
