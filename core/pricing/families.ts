import { O200K, type TokenScale } from '../token-scale.ts';
import { HIT_RATES, SCALES } from './fitted.ts';
import type { CacheRules, PriceSheet } from './price-sheet.ts';
import type { Listing } from './price-source.ts';

function claudeVersion(id: string): number | undefined {
  const [, major, minor = 0] = /\bclaude-(?:[a-z]+-)?(\d)(?:[.-](\d)(?!\d))?/.exec(id) ?? [];
  return major ? Number(`${major}.${minor}`) : undefined;
}

/** The scale of a model's tokenizer, by its family. Plain o200k_base where none was measured. */
export function scaleFor(modelId: string): TokenScale {
  const id = modelId.toLowerCase();
  const version = claudeVersion(id);
  if (version) return version < 4.7 ? SCALES.claudeBefore47 : SCALES.claude;
  if (/\bclaude-/.test(id)) return SCALES.claude;
  if (/\bgemini-/.test(id)) return SCALES.gemini;
  if (/\bgpt-\d|(^|[:/])o\d(-|$)/.test(id)) return SCALES.openai;
  return O200K;
}

/** The shortest prefix that Claude caches: the first row that matches, or else 512. */
const CLAUDE_MINIMUMS: [RegExp, number][] = [
  [/opus-4[-.][56]|haiku-4[-.]5/, 4096],
  [/opus-4[-.]7|claude-3.*haiku/, 2048],
  [/claude-3|opus-4|sonnet-(4|5$)/, 1024],
];

/** Gemini's minimum is published from 3.1 Pro on, and assumed before. Other vendors' rules are assumed. */
function cacheOf(id: string, { cacheRead, cacheWrite }: Listing['rates']): CacheRules {
  if (cacheRead === undefined) return { rule: 'none', minTokens: 0 };
  if (/\bclaude-/.test(id)) {
    const minTokens = CLAUDE_MINIMUMS.find(([models]) => models.test(id))?.[1] ?? 512;
    return { rule: 'anthropic', minTokens, ttlSeconds: 300 };
  }
  if (/^(gpt-|o\d|codex-)/.test(id)) {
    // The write fee and the newer rules both came with GPT-5.6.
    if (cacheWrite) return { rule: 'openai', minTokens: 1024, ttlSeconds: 1800 };
    // Both may keep an entry for half an hour, but the logs show only GPT-5.5 doing so as a rule.
    const ttlSeconds = /^gpt-5\.5/.test(id) ? 1800 : 300;
    return {
      rule: 'prefix',
      minTokens: 1024,
      ttlSeconds,
      blockTokens: 128,
      hitRate: HIT_RATES.gptBefore56,
    };
  }
  if (/^gemini-/.test(id))
    return { rule: 'prefix', minTokens: 4096, ttlSeconds: 300, hitRate: HIT_RATES.gemini };
  if (/^deepseek-/.test(id)) return { rule: 'deepseek', minTokens: 0, ttlSeconds: 6 * 3600 };
  return { rule: 'prefix', minTokens: 0, ttlSeconds: 300 };
}

/** From GPT-5, 128,000 tokens of the listed window are kept for output. The source rounds 1,050,000. */
function largestPrompt(id: string, window: number): number {
  if (!/^gpt-[5-9]/.test(id) || window < 400_000) return window;
  return (window === 1_000_000 ? 1_050_000 : window) - 128_000;
}

/** A listing, with what no price list says: how the model's family counts and caches. */
export function withFamilyRules(id: string, { window, rates, ...listing }: Listing): PriceSheet {
  const cache = cacheOf(id, rates);
  const dropsThinking = (claudeVersion(id) ?? Infinity) < 4.5 || id === 'claude-sonnet-4-5';
  return {
    id,
    ...(window && { window: largestPrompt(id, window) }),
    scale: scaleFor(id),
    cache,
    ...(dropsThinking && { dropsThinking }),
    rates: {
      // The source lacks OpenAI's 12-hour cache.
      ...(cache.rule === 'openai' && { cacheWriteLong: rates.input * 2.5 }),
      ...rates,
      cacheRead: rates.cacheRead ?? rates.input,
    },
    ...listing,
  };
}
