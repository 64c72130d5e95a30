import { isDeepStrictEqual } from 'node:util';
import {
  findProvider,
  type MatchLogic,
  type ModelInfo,
  type ModelPrice,
} from '@pydantic/genai-prices';
import type { PriceSheet } from './price-sheet.ts';

/** The pinned release. Only its bundled data is read: it fetches nothing unless it is told to. */
export const SOURCE = { source: '@pydantic/genai-prices 0.1.13', date: '2026-10-15' };

/** Where the source has a model's prices for several periods, those of this day are taken. */
const DAY = '2026-12-21';

/** What a price list says of a model. It lacks `cacheRead` where the model has no cache. */
export interface Listing
  extends Pick<PriceSheet, 'window' | 'longContext' | 'source' | 'date' | 'note'> {
  rates: Pick<PriceSheet['rates'], 'input' | 'output'> & Partial<PriceSheet['rates']>;
}

const RATE_KEYS = {
  input: 'input_mtok',
  cacheRead: 'cache_read_mtok',
  cacheWrite: 'cache_write_mtok',
  cacheWriteLong: 'cache_write_1h_mtok',
  output: 'output_mtok',
};

/** The source also matches by prefix and substring, which would price a new model as an old one. */
function exactNames(match: MatchLogic): string[] {
  if ('or' in match) return match.or.flatMap(exactNames);
  return 'equals' in match ? [match.equals] : [];
}

/** A provider's models, each with the names that are known to be its own, the source's id first. */
export function modelsOf(providerId: string): { names: string[]; model: ModelInfo }[] {
  return (findProvider({ providerId })?.models ?? []).map((model) => ({
    names: [model.id, ...exactNames(model.match)].map((name) => name.toLowerCase()),
    model,
  }));
}

/** The last period that applies wins. Peak hours are listed last, so they always do. */
function pricesOnDay({ prices }: ModelInfo): { prices?: ModelPrice; note?: string } {
  if (!Array.isArray(prices)) return { prices };
  const periods = prices.map(({ constraint, prices }) => ({
    prices,
    from: constraint?.type === 'start_date' ? constraint.start_date : '',
    peak: constraint?.type === 'time_of_date',
  }));
  const current = periods.findLast(({ from }) => from <= DAY);
  const next = periods.find(({ from }) => from > DAY);
  const repriced = periods.some(
    ({ from, prices }) =>
      from <= DAY &&
      Object.values(RATE_KEYS).some((key) => !isDeepStrictEqual(prices[key], current?.prices[key])),
  );
  const note = [
    current?.peak && 'Peak rates. Other hours cost less.',
    repriced && current?.from && `The rates since ${current.from}, also for earlier calls.`,
    next && `The rates change on ${next.from}.`,
  ].filter(Boolean);
  return { prices: current?.prices, ...(note.length > 0 && { note: note.join(' ') }) };
}

const baseOf = (price: ModelPrice[string]): number | undefined =>
  typeof price === 'object' ? price.base : price;

function tiersOf(price: ModelPrice[string]): { above: number; factor: number }[] {
  if (typeof price !== 'object') return [];
  return price.tiers.map((tier) => ({
    above: tier.start,
    factor: Number((tier.price / price.base).toFixed(6)),
  }));
}

/** Undefined for a model that is listed as free, or whose prices a sheet cannot hold. */
export function listingOf(model: ModelInfo): Listing | undefined {
  const { prices = {}, note } = pricesOnDay(model);
  const keys = Object.entries(RATE_KEYS).filter(([, key]) => prices[key] !== undefined);
  const {
    input = 0,
    output = 0,
    ...cached
  } = Object.fromEntries(keys.map(([rate, key]) => [rate, baseOf(prices[key])]));
  if (input <= 0 || output <= 0) return undefined;
  const [tier] = tiersOf(prices.input_mtok);
  const fits = keys.every(([rate, key]) => {
    const [own, ...more] = tiersOf(prices[key]);
    const alike = own?.above === tier?.above && (rate === 'output' || own?.factor === tier?.factor);
    return alike && more.length === 0;
  });
  if (!fits) return undefined;
  const outputFactor = tiersOf(prices.output_mtok)[0]?.factor ?? 1;
  return {
    ...(model.context_window && { window: model.context_window }),
    rates: { input, ...cached, output },
    ...(tier && { longContext: { above: tier.above, inputFactor: tier.factor, outputFactor } }),
    ...SOURCE,
    ...(note && { note }),
  };
}
