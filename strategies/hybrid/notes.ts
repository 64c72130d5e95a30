import { sentencesOf } from '../../core/matching/passages.ts';
import type { Message } from '../../core/message.ts';
import { remembering } from '../../core/recent.ts';
import { holdersOf } from '../../retrieval/bm25.ts';
import { worthOf } from '../notable.ts';
import type { StrategyContext } from '../strategy.ts';
import { archiveOf, type Excerpt, indexesOf, NOTES, quoting, within } from './archive.ts';

const LINE_NUMBER = /^\d+[→:\t ]\s*/;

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
