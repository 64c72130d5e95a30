import type { Advice } from '../audit.ts';

/** Dollars: an estimate, and the ends of its range. */
export interface Saving {
  usd: number;
  low: number;
  high: number;
}

/** Less than this, or than this share of what the client's calls cost, is not worth a change. */
const LEAST = { usd: 0.01, share: 0.01 };

export const noSaving = (): Saving => ({ usd: 0, low: 0, high: 0 });

export type Option = Pick<Advice, 'change' | 'setting' | 'caveat'> & { saving: Saving };

/** Of options that exclude each other, the one that saves most at worst. None where that is nothing. */
export function surest(options: readonly Option[], cost: number): Option[] {
  return options
    .filter(({ saving }) => saving.low > 0 && saving.usd >= Math.max(LEAST.usd, LEAST.share * cost))
    .sort((a, b) => b.saving.low - a.saving.low)
    .slice(0, 1);
}
