import type { Session } from '../../core/dataset.ts';
import { priceUsage } from '../../core/pricing/prices.ts';
import { charactersIn } from '../advice/steps.ts';
import type { Audit, Call } from '../audit.ts';

/** A count from the start of a stream is this small. A long reply with more may hold a server tool's result. */
const MOST_AT_START = 50;
/** Ordinary text has far fewer characters to a token than this, and a tiny reply proves nothing. */
const IMPOSSIBLE = { charactersAToken: 10, beyond: 20 };
const CHARACTERS_PER_TOKEN = 4;

/**
 * The replies whose recorded output is too small for their own text, as when a client logs the count
 * from the start of the stream, and a low estimate of the rest: it leaves out thinking.
 */
export function shortOutputOf(
  { messages }: Session,
  calls: readonly Call[],
): Audit['short_output'] {
  const short = { calls: 0, cost_usd: 0 };
  for (const { kind, message, usage, sheet } of calls) {
    const reply = messages[message];
    if (kind !== 'reply' || !reply || !sheet || usage.output > MOST_AT_START) continue;
    const characters = charactersIn(reply);
    if (characters <= IMPOSSIBLE.charactersAToken * usage.output + IMPOSSIBLE.beyond) continue;
    const output = characters / CHARACTERS_PER_TOKEN;
    short.calls++;
    short.cost_usd += priceUsage({ ...usage, output }, sheet) - priceUsage(usage, sheet);
  }
  return short;
}
