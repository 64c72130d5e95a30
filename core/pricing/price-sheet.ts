import type { TokenScale } from '../token-scale.ts';

export const CACHE_RULES = ['anthropic', 'openai', 'deepseek', 'prefix', 'none'] as const;

export interface CacheRules {
  /** Where entries are written and how they are found. `openai` is GPT-5.6 and later. */
  rule: (typeof CACHE_RULES)[number];
  /** A shorter prefix is neither stored nor read. */
  minTokens: number;
  /** How long an entry outlives its last use. Absent where it does not expire. */
  ttlSeconds?: number;
  /** A read is rounded down to a multiple of this. */
  blockTokens?: number;
  /** For a best-effort cache: the share of what its rules allow that is really read. Default 1. */
  hitRate?: number;
}

/** US dollars per million tokens. */
export interface Rates {
  input: number;
  output: number;
  cacheRead: number;
  /** Absent where writing costs no more than plain input. */
  cacheWrite?: number;
  /** For the vendor's longer-lived cache. */
  cacheWriteLong?: number;
}

/** A prompt of more than `above` tokens, cached ones included, reprices its whole request. */
export interface LongContextTier {
  above: number;
  /** Applies to cache reads and writes too. */
  inputFactor: number;
  outputFactor: number;
}

/** Everything needed to price one model's calls, as plain JSON. */
export interface PriceSheet {
  id: string;
  /** The largest prompt that the model accepts. */
  window?: number;
  scale: TokenScale;
  cache: CacheRules;
  /** The vendor removes earlier thinking at each user message, which breaks the cache there. */
  dropsThinking?: boolean;
  rates: Rates;
  longContext?: LongContextTier;
  source: string;
  /** The day on which the source gave these rates. */
  date: string;
  note?: string;
}
