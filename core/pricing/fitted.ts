// `node bench/bill.ts` fits these to vendors' recorded usage in public agent logs: see docs/method.md.
import { O200K, type TokenScale } from '../token-scale.ts';

/** A fit's intercept covers one tool step, which is two messages: the call and its result. */
function fitted(factor: number, perStep: number): TokenScale {
  const { perMessage } = O200K;
  return { factor, perMessage, perToolResult: perStep - 2 * perMessage };
}

/** From 2,695, 46, 907 and 292 tool steps. OpenAI's fit is 1.01, but o200k_base is its own tokenizer. */
export const SCALES = {
  claudeBefore47: fitted(1.16, 83),
  claude: fitted(1.55, 119),
  openai: fitted(1, 26),
  gemini: { factor: 1.13, perMessage: 0, perToolResult: 0 },
} satisfies Record<string, TokenScale>;

/** How much of what its rules allow a best-effort cache gave. */
export const HIT_RATES = { gemini: 0.91, gptBefore56: 0.97 };

/** The median error of a held-out log's input cost, knowing only its first call's usage. */
export const COST_ERROR = 0.054;

/** The lowest and the highest hit rate of a single log. */
export const HIT_RATE_RANGE = [0.83, 0.98];
