import { sentencesOf } from '../../core/matching/passages.ts';
import { contentWords } from '../../core/matching/words.ts';
import type { Message } from '../../core/message.ts';
import { remembering } from '../../core/recent.ts';
import { holdersOf } from '../../retrieval/bm25.ts';
import type { StrategyContext } from '../strategy.ts';
import { archiveOf, type Excerpt, indexesOf, NOTES, quoting, within } from './archive.ts';

/** A number, an identifier or a name: what a model could not work out again. */
const SPECIFIC = /\d\d|\w[_-]\w*\d|[a-z,] \p{Lu}\p{L}/u;
const PLAIN_WORD = /^[("']?\p{L}[\p{L}'’]*[)"',.:;!?]*$/u;
const LINE_NUMBER = /^\d+[→:\t ]\s*/;
/** Only the user can say again what the user said. */
const USER_WEIGHT = 3;

/**
 * How much is lost with a sentence. It is worth more where it reads as a statement, holds something
 * specific, and says what the rest of the archive does not: a log's thousandth line is worth little.
 */
function worthOf(
  sentence: string,
  role: Message['role'],
  rarityOf: (word: string) => number,
): number {
  const tokens = sentence.split(/\s+/);
  if (tokens.length < 3) return 0;
  const prose = tokens.filter((token) => PLAIN_WORD.test(token)).length / tokens.length;
  const words = [...new Set(contentWords(sentence))].filter((word) => !/\d/.test(word));
  const rarest = words
    .map(rarityOf)
    .sort((a, b) => b - a)
    .slice(0, 3);
  const novelty = rarest.reduce((sum, rarity) => sum + rarity, 0) / 3;
  const weight = (role === 'user' ? USER_WEIGHT : 1) * (SPECIFIC.test(sentence) ? 1 : 0.25);
  return (weight * novelty * (0.2 + prose)) / Math.sqrt(Math.max(80, sentence.length));
}

/** Keeps the most valuable sentences of all that has been archived, and gives them as a message. */
export function updateNotes(
  passages: readonly Excerpt[],
  tokens: number,
  context: StrategyContext,
): Message[] {
  const archive = archiveOf(context);
  const indexes = indexesOf(context);
  const rarityOf = remembering((word) => 1 / Math.sqrt(holdersOf(word, indexes) || 1));
  const fresh = passages.flatMap(({ text, role, order }) =>
    sentencesOf(text).map((sentence) => ({ text: sentence.replace(LINE_NUMBER, ''), role, order })),
  );
  // Of sentences that are the same, the latest stands. All are weighed again, as rarity changes.
  const distinct = new Map([...archive.notes, ...fresh].map((note) => [note.text, note]));
  const ranked = [...distinct.values()]
    .map((note) => ({ ...note, worth: worthOf(note.text, note.role, rarityOf) }))
    .filter(({ worth }) => worth > 0)
    .sort((a, b) => b.worth - a.worth);
  const chosen = new Set(
    within(ranked, tokens - context.countTokens(NOTES), context).map(({ text }) => text),
  );
  archive.notes = [...distinct.values()].filter(({ text }) => chosen.has(text));
  return quoting(NOTES, archive.notes);
}
