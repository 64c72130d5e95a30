import { type PriceSheet, priceUsage } from '../../core/pricing/prices.ts';
import type { Call } from '../audit.ts';

/** In o200k_base, over the summaries of public Claude Code logs. */
const CHARACTERS_A_TOKEN = 4;
export const LONG_TTL_SECONDS = 3600;

/** An estimate, in the model's own tokens. */
export const tokensIn = (text: string, sheet: PriceSheet | undefined): number =>
  (text.length / CHARACTERS_A_TOKEN) * (sheet?.scale.factor ?? 1);

/** Undefined where the call wrote nothing, and so does not show which cache the client uses. */
export const writesLong = ({ usage }: Call): boolean | undefined =>
  usage.cacheWrite ? 2 * (usage.cacheWriteLong ?? 0) > usage.cacheWrite : undefined;

/** A call that sends the context, of which `cached` tokens are read, and gets the summary back. */
export const priceSummary = (
  { context, cached, summary }: { context: number; cached: number; summary: number },
  sheet: PriceSheet,
): number => priceUsage({ input: context, cacheRead: cached, output: summary }, sheet);
