import type { Message } from '../../core/message.ts';
import type { StrategyContext } from '../strategy.ts';
import { type Attention, attentionOf } from './attention.ts';
import { chooser, tokensOf } from './choose.ts';
import { fit } from './fit.ts';
import { matchesOf } from './matches.ts';
import { appended, noteOf } from './quote.ts';
import type { Situation } from './rebuild.ts';
import type { Excerpt, Text } from './terms.ts';
import { weigh } from './worth.ts';

/** How many of the latest texts a file, or a word that stands out, calls to mind. */
const LATEST = { ofFile: 30, ofWord: 4 };
const STANDS_OUT = 0.3;
/** The most of the window that matches for the user's message may take. */
export const MATCHES_SHARE = 0.05;
/** Less than this is not worth its heading. */
const LEAST_TOKENS = 40;

/** The texts about the files that the agent has just touched, or with the rare words that it has just met. */
function calledToMind({ newest, now }: Attention): Text[] {
  const texts = new Set<Text>();
  for (const file of new Set(newest.flatMap(({ files }) => files)))
    for (const { source } of file.holders.slice(-LATEST.ofFile)) texts.add(source);
  for (const [word, weight] of now)
    if (weight > STANDS_OUT)
      for (const { source } of word.holders.slice(-LATEST.ofWord)) texts.add(source);
  return [...texts];
}

/**
 * Adds old text at the end of the request, where it leaves the cache whole: what the user's new message
 * matches, and what has become worth `price`. It takes at most `tokens`.
 */
export function bringBack(
  messages: readonly Message[],
  { memory, asked, window, price, tokens }: Situation & { price: number; tokens: number },
  context: StrategyContext,
): readonly Message[] {
  if (tokens < LEAST_TOKENS) return messages;
  const carrier = messages.findLastIndex(({ role }) => role === 'tool');
  const isMidTurn = asked.length === 0;
  if (isMidTurn && carrier < 0) return messages;
  const shown = memory.inView(messages);
  const attention = attentionOf(memory, asked);
  // A message of the user's in the middle of a turn would start a new one.
  const texts = calledToMind(attention).filter(({ voice }) => voice !== 'user' && carrier >= 0);
  const choose = chooser(weigh(texts, { memory, attention, shown }), price);
  const isSaid = ({ passage: { source } }: Excerpt): boolean =>
    source.voice === 'user' || source.voice === 'agent';

  const build = (most: number): { messages: readonly Message[]; tokens: number } => {
    const matches = matchesOf(asked, {
      memory,
      shown,
      tokens: Math.min(most, window * MATCHES_SHARE),
    }).filter((match) => carrier >= 0 || isSaid(match));
    const taken = matches.reduce((sum, match) => sum + tokensOf(match), 0);
    // A result that is far from the end is too dear to change for a guess.
    const isNear = messages.length - carrier <= 3;
    const chosen = choose(isNear ? most - taken : 0);
    const { excerpts, names } = chosen.tokens < LEAST_TOKENS ? { excerpts: [], names: [] } : chosen;
    const whole = new Set(excerpts.map(({ passage }) => passage));
    const all = [...matches.filter(({ passage }) => !whole.has(passage)), ...excerpts];
    const isNoted = (excerpt: Excerpt): boolean =>
      excerpt.passage.source.voice === 'user' || ((!isNear || carrier < 0) && isSaid(excerpt));
    const [said, rest] = [all.filter(isNoted), all.filter((excerpt) => !isNoted(excerpt))];
    let request = messages;
    if (rest.length + names.length > 0)
      request = request.with(
        carrier,
        appended(request[carrier] as Message, { excerpts: rest, names }),
      );
    const end = request.length - (context.question === undefined ? 1 : 0);
    if (said.length > 0) request = request.toSpliced(end, 0, noteOf(said));
    return { messages: request, tokens: taken + chosen.tokens };
  };
  const base = context.countTokens(messages);
  return fit(build, { base, limit: base + tokens }, context)?.messages ?? messages;
}
