import { type PriceSheet, priceUsage } from '../../core/pricing/prices.ts';
import type { Miss } from '../../core/records/needs.ts';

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
  return bySource.reduce((total, own) => {
    const calls = [...new Set(own.map(({ call }) => call))].sort((a, b) => a - b);
    const best = [0];
    let clear = 0;
    for (const [index, call] of calls.entries()) {
      while ((calls[clear] as number) <= call - STAY) clear++;
      best.push(Math.max(best[index] as number, (best[clear] as number) + weigh(call)));
    }
    return total + (best.at(-1) as number);
  }, 0);
}

/** An extra call reads the prompt and writes a tool call. What it fetches is cached, and later calls carry it. */
export function priceGap(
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
