import type { Usage } from '../message.ts';
import { scaleFor } from './families.ts';
import { parseModelName } from './model-name.ts';
import type { PriceSheet } from './price-sheet.ts';
import { PRICE_TABLE, sheetNamed } from './price-table.ts';

/** The lifetime that `cacheWriteLong` pays for. */
export const LONG_TTL_SECONDS = 3600;

export type { CacheRules, PriceSheet, Rates } from './price-sheet.ts';
export { scaleFor };

/** Whether this route can reach the model's own vendor. Anyone may serve the others' weights. */
function reachesVendor(route: string | undefined, id: string): boolean {
  if (route === undefined) return true;
  if (route === 'openai') return /^(gpt-|chatgpt-|codex-|o\d)/.test(id);
  if (route === 'deepseek') return id.startsWith('deepseek-');
  return /^(claude-|gemini-|gpt-|o\d)/.test(id);
}

/**
 * The built-in sheet for a model, however it is routed. Undefined where the price is unknown. A server
 * at `baseUrl` may be a local one that answers to any name, so only `PRICE_TABLE` applies there.
 */
export function findSheet(modelId: string, baseUrl?: string): PriceSheet | undefined {
  const { route, names, resold } = parseModelName(modelId);
  const sheet = names.map(sheetNamed).find(Boolean);
  if (sheet && PRICE_TABLE.includes(sheet)) return sheet;
  if (baseUrl) return undefined;
  if (sheet && reachesVendor(route, sheet.id)) return sheet;
  return resold ? sheetNamed(resold) : undefined;
}

/** The one of these sheets whose id is the model's, with or without its vendor. */
export function sheetFor(modelId: string, sheets: readonly PriceSheet[]): PriceSheet | undefined {
  const ids = [modelId, modelId.replace(/^[^:]*:/, ''), findSheet(modelId)?.id];
  return ids.flatMap((id) => sheets.filter((sheet) => sheet.id === id))[0];
}

export const UNKNOWN_PRICES = 'unknown';

/** Counts a model's tokens, where it has no price. */
export function unpriced(model: string): PriceSheet {
  const rates = { input: 0, output: 0, cacheRead: 0 };
  return {
    id: UNKNOWN_PRICES,
    scale: scaleFor(model),
    cache: { rule: 'none', minTokens: 0 },
    rates,
    source: '',
    date: '',
  };
}

/** One call's cost in US dollars. Tokens not reported as cached are billed as plain input. */
export function priceUsage(usage: Usage, sheet: PriceSheet): number {
  const { input, output, cacheRead = 0, cacheWrite = 0, cacheWriteLong = 0 } = usage;
  const { rates, longContext } = sheet;
  const writeRate = rates.cacheWrite ?? rates.input;
  const promptCost =
    Math.max(0, input - cacheRead - cacheWrite) * rates.input +
    cacheRead * rates.cacheRead +
    Math.max(0, cacheWrite - cacheWriteLong) * writeRate +
    cacheWriteLong * (rates.cacheWriteLong ?? writeRate);
  const tier = longContext && input > longContext.above ? longContext : undefined;
  const outputCost = output * rates.output;
  return (promptCost * (tier?.inputFactor ?? 1) + outputCost * (tier?.outputFactor ?? 1)) / 1e6;
}
