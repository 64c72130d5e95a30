import { type PriceSheet, priceUsage } from '../../core/pricing/prices.ts';
import type { Call } from '../audit.ts';

const counter =
  (charactersAToken: number) =>
  (text: string, sheet: PriceSheet | undefined): number =>
    (text.length / charactersAToken) * (sheet?.scale.factor ?? 1);

/** Estimates, in the model's own tokens. The ratios are those of o200k_base on public Claude Code logs. */
export const summaryTokens = counter(4.3);
export const resultTokens = counter(3.3);

/** Undefined where the call wrote nothing, and so does not show which cache the client uses. */
export const writesLong = ({ usage }: Call): boolean | undefined =>
  usage.cacheWrite ? 2 * (usage.cacheWriteLong ?? 0) > usage.cacheWrite : undefined;

/** A call that sends the context, of which `cached` tokens are read, and gets the summary back. */
export const priceSummary = (
  { context, cached, summary }: { context: number; cached: number; summary: number },
  sheet: PriceSheet,
): number => priceUsage({ input: context, cacheRead: cached, output: summary }, sheet);
