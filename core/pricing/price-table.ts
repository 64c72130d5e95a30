import type { ModelInfo } from '@pydantic/genai-prices';
import { withFamilyRules } from './families.ts';
import { plainName } from './model-name.ts';
import type { PriceSheet } from './price-sheet.ts';
import { type Listing, listingOf, modelsOf, SOURCE } from './price-source.ts';

const CLAUDE_DOCS = 'https://platform.claude.com/docs/en/models';
const LATEST_GPT = {
  window: 1_050_000,
  longContext: { above: 272_000, inputFactor: 2, outputFactor: 1.5 },
  source: 'https://developers.openai.com/api/docs/models; promptfoo 0.126.0',
  date: '2026-11-18',
};

/** Models that came out after the source did. */
const ADDITIONS: ReadonlyMap<string, Listing> = new Map(
  Object.entries({
    'claude-opus-5-6': {
      window: 1_000_000,
      rates: { input: 4, cacheRead: 0.2, cacheWrite: 5, cacheWriteLong: 8, output: 20 },
      source: `${CLAUDE_DOCS}/opus-5-6/overview; https://docs.sim.ai/models/anthropic/claude-opus-5-6`,
      date: '2026-12-21',
      note: "Cache rates are a third party's, and the cache minimum is assumed from Opus 5.5.",
    },
    'claude-sonnet-5-6': {
      window: 1_000_000,
      rates: { input: 2, cacheRead: 0.1, cacheWrite: 2.5, cacheWriteLong: 4, output: 10 },
      source: `${CLAUDE_DOCS}/sonnet-5-6/overview; https://piapi.ai/claude-sonnet-5-6`,
      date: '2026-12-21',
      note: "Cache rates are derived from a reseller's, and the cache minimum is assumed from Sonnet 5.5.",
    },
    'gpt-6.2-sol': {
      ...LATEST_GPT,
      rates: { input: 2, cacheRead: 0.1, cacheWrite: 2.5, output: 10 },
    },
    'gpt-6.1-terra': {
      ...LATEST_GPT,
      rates: { input: 1, cacheRead: 0.05, cacheWrite: 1.25, output: 5 },
    },
  }),
);

/** What the source leaves out of a model that it has. */
const CORRECTIONS: Record<string, (sheet: PriceSheet) => Partial<PriceSheet>> = {
  // It has no window for the Pro models.
  'gemini-2.5-pro': () => ({ window: 1_000_000 }),
  'gemini-3.1-pro-preview': () => ({ window: 1_000_000 }),
  // The size of this one's reads is fitted to logs.
  'gemini-3-pro-preview': ({ cache }) => ({
    window: 1_000_000,
    cache: { ...cache, blockTokens: 2048 },
  }),
  // It misses that this model is retired.
  'gemini-3.5-flash': () => ({
    note: 'Its old list price. Since 2026-10-08 gemini-3.6-flash answers, and may be what is billed.',
  }),
  // It has peak hours at weekends too.
  'deepseek-flash': () => ({
    source: `https://api-docs.deepseek.com/quick_start/pricing; ${SOURCE.source}`,
    date: '2026-12-08',
    note: 'Peak rates (01:00-04:00 and 06:00-10:00 UTC on working days). Other hours cost half.',
  }),
};

/** Names that the source lists apart from the model that answers to them, or that look too loose to take. */
const ALIASES: ReadonlyMap<string, string> = new Map([
  ['codex-mini-latest', 'codex-mini'],
  ['deepseek-v4-flash', 'deepseek-flash'],
  ['gemini-3.1-pro-preview-customtools', 'gemini-3.1-pro-preview'],
]);

/** The lists that are read, what each one's ids begin with here, and which of its models count. */
const LISTS: [provider: string, prefix: string, models: RegExp][] = [
  ['anthropic', '', /^claude-/],
  // OpenAI and Google do not sell gpt-oss and Gemma, which mostly run locally.
  ['openai', '', /^(gpt-(?!oss)|chatgpt-|codex-|o\d)/],
  ['google', '', /^gemini-/],
  ['deepseek', '', /^deepseek-/],
  ['x-ai', '', /^grok-/],
  ['moonshotai', '', /^kimi-/],
  ['zai', '', /^glm-/],
  ['minimax', '', /^minimax-/],
  ['openrouter', 'openrouter:', /^[\w-]+\/[^:]+$/],
  ['aws', 'bedrock:', /^(?!global\.|regional\.)[a-z]+\./],
];

/** A name such as `gemini-flash-latest` has stood for several models, at several prices. */
const FLOATING = /^\D*-latest$/;

function indexSource(): Map<string, { id: string; model: ModelInfo }> {
  const index = new Map<string, { id: string; model: ModelInfo }>();
  for (const [provider, prefix, models] of LISTS) {
    for (const { names, model } of modelsOf(provider)) {
      const own = names.filter((name) => models.test(name) && !FLOATING.test(name));
      const ids = own.map((name) => prefix + plainName(name));
      const [id] = ids;
      if (id) for (const name of ids) if (!index.has(name)) index.set(name, { id, model });
    }
  }
  return index;
}

const LISTED = indexSource();
const sheets = new Map<string, PriceSheet>();

/** The sheet with exactly this name, which has no route unless it is a reseller's. */
export function sheetNamed(name: string): PriceSheet | undefined {
  const { id = name, model } = LISTED.get(ALIASES.get(name) ?? name) ?? {};
  if (sheets.has(id)) return sheets.get(id);
  const listing = ADDITIONS.get(id) ?? (model && listingOf(model));
  if (!listing) return undefined;
  const sheet = withFamilyRules(id, listing);
  sheets.set(id, Object.assign(sheet, CORRECTIONS[id]?.(sheet)));
  return sheet;
}

/** The models whose names count on any server, since a gateway to them is likelier than a namesake. */
export const PRICE_TABLE: readonly PriceSheet[] = `
  claude-opus-5-6 claude-sonnet-5-6 claude-sonnet-5-5 claude-haiku-5-5 claude-haiku-4-5
  claude-opus-4-7 claude-opus-4-6 claude-opus-4-5 claude-sonnet-4-6 claude-sonnet-4-5 claude-sonnet-4
  gpt-6.2-sol gpt-6.1-terra gpt-6-luna gpt-5.5 gpt-5.4-mini deepseek-flash
  gemini-3-pro-preview gemini-3.5-flash gemini-3.6-flash gemini-3.8-flash`
  .split(/\s+/)
  .flatMap((id) => sheetNamed(id) ?? []);

export const LARGE_WINDOW = 1_000_000;

/** For logs: the limit that Codex records for a model, which is less than the model accepts. */
export const STANDARD_WINDOWS: ReadonlyMap<string, number> = new Map([
  ['gpt-5.5', 258_400],
  ['gpt-5.4', 258_400],
]);
