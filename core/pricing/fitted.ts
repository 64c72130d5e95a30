import { O200K, type TokenScale } from '../tokens.ts';

/** A fit's intercept covers one tool step, which is two messages: the call and its result. */
function fitted(factor: number, perStep: number): TokenScale {
  const { perMessage } = O200K;
  return { factor, perMessage, perToolResult: perStep - 2 * perMessage };
}

/**
 * Fitted to vendors' recorded usage in public agent transcripts: see docs/method.md. In tool steps:
 * earlier Claude is the mean of Claude Code (1.14, 108; 432 steps) and pi (1.25, 66; 421), later Claude
 * is Claude Code on Opus 4.7 (61), OpenAI is Codex on GPT-5.5 (40), and Gemini is mini-swe-agent (351).
 */
export const SCALES = {
  claudeBefore47: fitted(1.19, 87),
  claude: fitted(1.48, 186),
  openai: fitted(1, 26),
  gemini: { factor: 1.15, perMessage: 0, perToolResult: 0 },
} satisfies Record<string, TokenScale>;
export const HIT_RATES = { gemini: 0.95, gptBefore56: 0.84 };
