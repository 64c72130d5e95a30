import type { Usage } from '../message.ts';
import { O200K, type TokenScale } from '../tokens.ts';
import { SCALES } from './fitted.ts';
import type { PriceSheet } from './price-sheet.ts';
import { ALIASES, PRICE_TABLE } from './price-table.ts';

export type { CacheRules, PriceSheet, Rates } from './price-sheet.ts';

// Routes that bill a vendor's list price. Behind any other (Ollama, Bedrock), a name proves nothing.
const ROUTE =
  /^(promptfoo:)?((anthropic|openai|deepseek|gemini|google|openrouter):)?((messages|chat|responses):)?((anthropic|openai|deepseek|google|models)\/)?/;
const SNAPSHOT_DATE = /-20\d\d-?\d\d-?\d\d$/;

/** The built-in sheet for a model, however it is routed. Undefined where the price is unknown. */
export function findSheet(modelId: string): PriceSheet | undefined {
  const name = modelId.toLowerCase().replace(ROUTE, '').replace(SNAPSHOT_DATE, '');
  // OpenRouter writes Claude's versions with a dot.
  const id = name.startsWith('claude-') ? name.replace('.', '-') : (ALIASES.get(name) ?? name);
  return PRICE_TABLE.find((sheet) => sheet.id === id);
}

/** The one of these sheets whose id is the model's, with or without its vendor. */
export function sheetFor(modelId: string, sheets: readonly PriceSheet[]): PriceSheet | undefined {
  const ids = [modelId, modelId.replace(/^[^:]*:/, ''), findSheet(modelId)?.id];
  return ids.flatMap((id) => sheets.filter((sheet) => sheet.id === id))[0];
}

/** The scale of a model's tokenizer, by its family. Plain o200k_base where none was measured. */
export function scaleFor(modelId: string): TokenScale {
  const id = modelId.toLowerCase();
  const claude = /\bclaude-(?:[a-z]+-)?(\d)(?:[.-](\d)(?!\d))?/.exec(id);
  if (claude) {
    const version = Number(`${claude[1]}.${claude[2] ?? 0}`);
    return version < 4.7 ? SCALES.claudeBefore47 : SCALES.claude;
  }
  if (/\bclaude-/.test(id)) return SCALES.claude;
  if (/\bgemini-/.test(id)) return SCALES.gemini;
  if (/\bgpt-\d|(^|[:/])o\d(-|$)/.test(id)) return SCALES.openai;
  return O200K;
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
