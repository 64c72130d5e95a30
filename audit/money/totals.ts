import { type Call, PARTS, type Parts, type Share, type Totals } from '../audit.ts';

export const noTotals = (): Totals => ({
  calls: 0,
  input_tokens: 0,
  cache_write_tokens: 0,
  cache_read_tokens: 0,
  output_tokens: 0,
  cost_usd: 0,
  unpriced_calls: 0,
});

export const noParts = (): Parts => Object.fromEntries(PARTS.map((part) => [part, 0])) as Parts;

export const rewriteCost = (parts: Parts): number =>
  parts.rewrite_after_pause + parts.rewrite_after_compaction + parts.other_rewrite;

export function addTo<Sums extends Record<keyof Sums, number>>(sums: Sums, more: Sums): void {
  for (const key in sums) (sums[key] as number) += more[key] as number;
}

export function sumOf(calls: readonly Call[]): { totals: Totals; parts: Parts } {
  const [totals, parts] = [noTotals(), noParts()];
  for (const call of calls) {
    const { input, output, cacheRead = 0, cacheWrite = 0 } = call.usage;
    totals.calls++;
    totals.input_tokens += input - cacheRead - cacheWrite;
    totals.cache_write_tokens += cacheWrite;
    totals.cache_read_tokens += cacheRead;
    totals.output_tokens += output;
    if (call.parts) addTo(parts, call.parts);
    else totals.unpriced_calls++;
  }
  for (const part of PARTS) totals.cost_usd += parts[part];
  return { totals, parts };
}

export const costliestFirst = (a: { totals: Totals }, b: { totals: Totals }): number =>
  b.totals.cost_usd - a.totals.cost_usd || b.totals.calls - a.totals.calls;

/** Totals by name. */
export class Shares {
  readonly #totals = new Map<string, Totals>();

  add(name: string, totals: Totals): void {
    const sums = this.#totals.get(name);
    if (sums) addTo(sums, totals);
    else if (totals.calls > 0) this.#totals.set(name, { ...totals });
  }

  list(): Share[] {
    return [...this.#totals].map(([name, totals]) => ({ name, totals })).sort(costliestFirst);
  }
}
