import { rarityOf } from './attention.ts';
import { tokensOf } from './choose.ts';
import type { Memory } from './memory.ts';
import type { Excerpt, Passage, Term, Text } from './terms.ts';

const MOST = { words: 24, holders: 200, passages: 16 };
/** A match under this share of the best, which may be in view already, is not worth its tokens. */
const WEAKEST = 0.5;
/**
 * The share of the message's words that a match must have, where the agent works more than it talks.
 * In a short message each word counts, while a long one shares a few with almost anything.
 */
const COVER = { perWord: 0.025, most: 0.5 };
/** How much may stand around a matching line. */
const AROUND_CHARS = 300;

function around(passage: Passage, line: number): Excerpt {
  const { lines } = passage;
  let [from, to] = [line, line + 1];
  let left = AROUND_CHARS - (lines[line] as string).length;
  const fits = (at: number): boolean => {
    if (at < 0 || at >= lines.length) return false;
    left -= (lines[at] as string).length + 1;
    return left >= 0;
  };
  for (let step = 0; step < 3; step++) {
    if (fits(to)) to++;
    if (fits(from - 1)) from--;
  }
  return { passage, from, to };
}

/** The lines out of view that share the rarest words with the user's new message, best first. */
export function matchesOf(
  asked: readonly Text[],
  { memory, shown, tokens }: { memory: Memory; shown: ReadonlySet<Term>; tokens: number },
): Excerpt[] {
  const all = new Set(asked.flatMap(({ passages }) => passages.flatMap(({ words }) => words)));
  const rarities = new Map(
    [...all]
      .filter(({ holders }) => holders.length > 0)
      .sort((a, b) => a.holders.length - b.holders.length)
      .slice(0, MOST.words)
      .map((word) => [word, rarityOf(word, memory) + 0.1]),
  );
  const scores = new Map<Passage, number>();
  for (const [word, rarity] of rarities)
    for (const passage of word.holders.slice(-MOST.holders))
      if (!passage.isRepeated) scores.set(passage, (scores.get(passage) ?? 0) + rarity);
  const hits = [...scores]
    .sort(([a, one], [b, other]) => other - one || b.source.place - a.source.place)
    .slice(0, MOST.passages * 4)
    .map(([passage, whole]) => {
      const lines = passage.lines.map((line) => memory.lineOf(line));
      const own = lines.map(({ words }) =>
        [...new Set(words)].reduce((sum, word) => sum + (rarities.get(word) ?? 0), 0),
      );
      const best = own.indexOf(Math.max(...own));
      const isShown = shown.has(lines[best] as Term);
      return { excerpt: around(passage, best), isShown, score: whole + 2 * (own[best] as number) };
    })
    .sort((a, b) => b.score - a.score)
    .slice(0, MOST.passages);
  const asking = [...rarities.values()].reduce((a, b) => a + b, 0);
  const least = Math.max(
    WEAKEST * (hits[0]?.score ?? 0),
    Math.min(COVER.most, COVER.perWord * all.size) * 3 * asking * (1 - memory.talk),
  );
  let left = tokens;
  return hits.flatMap(({ excerpt, isShown, score }) => {
    const cost = tokensOf(excerpt);
    if (isShown || score < least || cost > left) return [];
    left -= cost;
    return excerpt;
  });
}
