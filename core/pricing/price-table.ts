import { O200K } from '../tokens.ts';
import { HIT_RATES, SCALES } from './fitted.ts';
import type { CacheRules, LongContextTier, PriceSheet } from './price-sheet.ts';

const CLAUDE_CACHE: CacheRules = { rule: 'anthropic', minTokens: 512, ttlSeconds: 300 };
const GPT_CACHE: CacheRules = { rule: 'openai', minTokens: 1024, ttlSeconds: 1800 };
const GPT_TIER: LongContextTier = { above: 272_000, inputFactor: 2, outputFactor: 1.5 };

const CLAUDE = { window: 1_000_000, scale: SCALES.claude, cache: CLAUDE_CACHE };
const GPT = { window: 922_000, scale: SCALES.openai, cache: GPT_CACHE, longContext: GPT_TIER };
const GEMINI = {
  window: 1_000_000,
  scale: SCALES.gemini,
  cache: { rule: 'prefix', minTokens: 4096, ttlSeconds: 300, hitRate: HIT_RATES.gemini } satisfies CacheRules,
};

const CLAUDE_DOCS = 'https://platform.claude.com/docs/en/models';
const OPENAI_DOCS = 'https://developers.openai.com/api/docs/models';
const GENAI_PRICES = '@pydantic/genai-prices 0.1.13';
const PROMPTFOO = 'promptfoo 0.126.0';

/** Other names under which a vendor serves a model in the table. */
export const ALIASES: ReadonlyMap<string, string> = new Map([
  ['deepseek-v4-flash', 'deepseek-flash'],
  ['claude-sonnet-4-0', 'claude-sonnet-4'],
]);

export const LARGE_WINDOW = 1_000_000;

/**
 * For the log of a model whose sheet has no window: what it is served with unless the client asks for
 * more. GPT-5.5's is the limit that Codex records. Any other such model has the large window.
 */
export const STANDARD_WINDOWS: ReadonlyMap<string, number> = new Map([
  ['claude-opus-4-5', 200_000],
  ['claude-sonnet-4-5', 200_000],
  ['claude-sonnet-4', 200_000],
  ['gpt-5.5', 258_400],
]);

/** An earlier Claude, as logs name them. Its other rates are fixed multiples of `input`. */
function earlierClaude(id: string, input: number, minTokens: number): PriceSheet {
  const [cacheRead, cacheWrite, cacheWriteLong] = [input / 10, input * 1.25, input * 2];
  return {
    id,
    scale: id === 'claude-opus-4-7' ? SCALES.claude : SCALES.claudeBefore47,
    cache: { ...CLAUDE_CACHE, minTokens },
    rates: { input, cacheRead, cacheWrite, cacheWriteLong, output: input * 5 },
    source: PROMPTFOO,
    date: '2026-11-18',
  };
}

/**
 * The cache minimums of Sonnet 4, Sonnet 4.5 and Gemini 3 Pro are assumed. The hit rates and Gemini's read
 * size are fitted to logs: Codex's missed in 17 of 66 calls, only once after a pause. Without the hit
 * rates, the modelled cost is 22% too low on Gemini and 57% on GPT-5.5.
 */
export const PRICE_TABLE: readonly PriceSheet[] = [
  {
    id: 'claude-opus-5-6',
    ...CLAUDE,
    rates: { input: 4, cacheRead: 0.2, cacheWrite: 5, cacheWriteLong: 8, output: 20 },
    source: `${CLAUDE_DOCS}/opus-5-6/overview; https://docs.sim.ai/models/anthropic/claude-opus-5-6`,
    date: '2026-12-21',
    note: "Cache rates are a third party's, and the cache minimum is assumed from Opus 5.5.",
  },
  {
    id: 'claude-sonnet-5-6',
    ...CLAUDE,
    rates: { input: 2, cacheRead: 0.1, cacheWrite: 2.5, cacheWriteLong: 4, output: 10 },
    source: `${CLAUDE_DOCS}/sonnet-5-6/overview; https://piapi.ai/claude-sonnet-5-6`,
    date: '2026-12-21',
    note: "Cache rates are derived from a reseller's, and the cache minimum is assumed from Sonnet 5.5.",
  },
  {
    id: 'claude-sonnet-5-5',
    ...CLAUDE,
    rates: { input: 2, cacheRead: 0.1, cacheWrite: 2.5, cacheWriteLong: 4, output: 10 },
    source: `${CLAUDE_DOCS}/sonnet-5-5/overview; ${GENAI_PRICES}; ${PROMPTFOO}`,
    date: '2026-11-18',
  },
  {
    id: 'claude-haiku-5-5',
    ...CLAUDE,
    rates: { input: 0.1, cacheRead: 0.01, cacheWrite: 0.125, cacheWriteLong: 0.2, output: 0.5 },
    longContext: { above: 100_000, inputFactor: 5, outputFactor: 5 },
    source: `${CLAUDE_DOCS}/haiku-5-5/overview; ${GENAI_PRICES}`,
    date: '2026-10-15',
  },
  {
    id: 'claude-haiku-4-5',
    window: 200_000,
    scale: SCALES.claudeBefore47,
    cache: { ...CLAUDE_CACHE, minTokens: 4096 },
    rates: { input: 1, cacheRead: 0.1, cacheWrite: 1.25, cacheWriteLong: 2, output: 5 },
    source: `${CLAUDE_DOCS}/haiku-5-5/overview; ${GENAI_PRICES}`,
    date: '2026-10-15',
  },
  earlierClaude('claude-opus-4-7', 5, 2048),
  earlierClaude('claude-opus-4-6', 5, 4096),
  earlierClaude('claude-opus-4-5', 5, 4096),
  earlierClaude('claude-sonnet-4-6', 3, 1024),
  { ...earlierClaude('claude-sonnet-4-5', 3, 1024), dropsThinking: true },
  { ...earlierClaude('claude-sonnet-4', 3, 1024), dropsThinking: true },
  {
    id: 'gpt-6.2-sol',
    ...GPT,
    rates: { input: 2, cacheRead: 0.1, cacheWrite: 2.5, cacheWriteLong: 5, output: 10 },
    source: `${OPENAI_DOCS}; ${PROMPTFOO}`,
    date: '2026-11-18',
  },
  {
    id: 'gpt-6.1-terra',
    ...GPT,
    rates: { input: 1, cacheRead: 0.05, cacheWrite: 1.25, cacheWriteLong: 2.5, output: 5 },
    source: `${OPENAI_DOCS}; ${PROMPTFOO}`,
    date: '2026-11-18',
  },
  {
    id: 'gpt-6-luna',
    ...GPT,
    rates: { input: 0.1, cacheRead: 0.01, cacheWrite: 0.125, cacheWriteLong: 0.25, output: 0.5 },
    source: `${GENAI_PRICES}; ${PROMPTFOO}`,
    date: '2026-11-18',
  },
  {
    id: 'gpt-5.5',
    scale: SCALES.openai,
    cache: { rule: 'prefix', minTokens: 1024, ttlSeconds: 300, blockTokens: 128, hitRate: HIT_RATES.gptBefore56 },
    rates: { input: 5, cacheRead: 0.5, output: 30 },
    longContext: GPT_TIER,
    source: PROMPTFOO,
    date: '2026-11-18',
  },
  { id: 'gpt-5.4', scale: SCALES.openai, cache: { rule: 'prefix', minTokens: 1024, ttlSeconds: 300, blockTokens: 128, hitRate: HIT_RATES.gptBefore56 }, rates: { input: 2.5, cacheRead: 0.25, output: 15 }, longContext: GPT_TIER, source: PROMPTFOO, date: '2026-11-18' },
  {
    id: 'gpt-5.4-mini',
    window: 272_000,
    scale: SCALES.openai,
    cache: { rule: 'prefix', minTokens: 1024, ttlSeconds: 300, blockTokens: 128, hitRate: HIT_RATES.gptBefore56 },
    rates: { input: 0.75, cacheRead: 0.075, output: 4.5 },
    source: GENAI_PRICES,
    date: '2026-10-15',
    note: 'The input cap is assumed: the 400,000-token window less 128,000 for output.',
  },
  {
    id: 'deepseek-flash',
    window: 1_000_000,
    scale: O200K,
    cache: { rule: 'deepseek', minTokens: 0, ttlSeconds: 6 * 3600 },
    rates: { input: 0.3, cacheRead: 0.006, output: 1.2 },
    source: 'https://api-docs.deepseek.com/quick_start/pricing',
    date: '2026-12-08',
    note: 'Peak rates (01:00-04:00 and 06:00-10:00 UTC on working days). Other hours cost half.',
  },
  {
    id: 'gemini-3-pro-preview',
    ...GEMINI,
    cache: { ...GEMINI.cache, blockTokens: 2048 },
    rates: { input: 2, cacheRead: 0.2, output: 12 },
    longContext: { above: 200_000, inputFactor: 2, outputFactor: 1.5 },
    source: PROMPTFOO,
    date: '2026-11-18',
  },
  {
    id: 'gemini-3.5-flash',
    ...GEMINI,
    rates: { input: 1.5, cacheRead: 0.15, output: 9 },
    source: `https://ai.google.dev/gemini-api/docs/changelog; ${GENAI_PRICES}`,
    date: '2026-10-15',
    note: 'Its old list price. Since 2026-10-08 gemini-3.6-flash answers, and may be what is billed.',
  },
  ...['gemini-3.6-flash', 'gemini-3.8-flash'].map((id) => ({
    id,
    ...GEMINI,
    rates: { input: 0.75, cacheRead: 0.075, output: 3.75 },
    source: `${GENAI_PRICES}; ${PROMPTFOO}`,
    date: '2026-11-18',
    note: 'The rates until the end of 2026. They double on 2027-01-01.',
  })),
];
