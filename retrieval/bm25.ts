import { contentWords } from '../core/matching/words.ts';

const K1 = 1.2;
const B = 0.75;

export interface Hit<Item> {
  item: Item;
  score: number;
}

/** An inverted index that never changes once built. A growing collection is a list of them. */
export class Bm25Index<Item> {
  readonly items: readonly Item[];
  readonly lengths: number[];
  readonly totalLength: number;
  /** For each word: an item's position, then the word's count in it, and so on. */
  readonly postings = new Map<string, number[]>();

  constructor(items: readonly Item[], textOf: (item: Item) => string) {
    this.items = items;
    this.lengths = items.map((item, position) => {
      const words = contentWords(textOf(item));
      for (const word of words) {
        const list = this.postings.get(word);
        if (!list) this.postings.set(word, [position, 1]);
        else if (list.at(-2) === position) (list[list.length - 1] as number)++;
        else list.push(position, 1);
      }
      return words.length;
    });
    this.totalLength = this.lengths.reduce((sum, length) => sum + length, 0);
  }
}

/** How many items hold the word. */
export function holdersOf(word: string, indexes: readonly Bm25Index<unknown>[]): number {
  return indexes.reduce((sum, { postings }) => sum + (postings.get(word)?.length ?? 0) / 2, 0);
}

/** Puts a hit in its place among the best `limit`, ahead of its equals. */
export function admit<Item>(best: Hit<Item>[], hit: Hit<Item>, limit: number): void {
  const rank = best.findIndex(({ score }) => score <= hit.score);
  best.splice(rank < 0 ? best.length : rank, 0, hit);
  if (best.length > limit) best.pop();
}

/** The best matches in the indexes, scored as if they were one. Of equal matches, the later wins. */
export function searchBm25<Item>(
  indexes: readonly Bm25Index<Item>[],
  query: string,
  limit: number,
  only?: (item: Item) => boolean,
): Hit<Item>[] {
  const count = indexes.reduce((sum, { items }) => sum + items.length, 0);
  const meanLength = indexes.reduce((sum, { totalLength }) => sum + totalLength, 0) / count;
  const terms = [...new Set(contentWords(query))].map((word) => {
    const holders = holdersOf(word, indexes);
    return { word, weight: Math.log(1 + (count - holders + 0.5) / (holders + 0.5)) };
  });
  const best: Hit<Item>[] = [];
  for (const { items, lengths, postings } of indexes) {
    const scores = new Float64Array(items.length);
    for (const { word, weight } of terms) {
      const list = postings.get(word) ?? [];
      for (let at = 0; at < list.length; at += 2) {
        const position = list[at] as number;
        const times = list[at + 1] as number;
        const norm = K1 * (1 - B + (B * (lengths[position] as number)) / meanLength);
        (scores[position] as number) += (weight * times * (K1 + 1)) / (times + norm);
      }
    }
    for (let position = 0; position < scores.length; position++) {
      const score = scores[position] as number;
      if (score === 0 || score < (best[limit - 1]?.score ?? 0)) continue;
      const item = items[position] as Item;
      if (!only || only(item)) admit(best, { item, score }, limit);
    }
  }
  return best;
}

/** The list with these items added. Indexes of like size are merged, so that the list stays short. */
export function withItems<Item>(
  indexes: readonly Bm25Index<Item>[],
  items: readonly Item[],
  textOf: (item: Item) => string,
): Bm25Index<Item>[] {
  const MERGED = 8;
  const tail = indexes.slice(1 - MERGED);
  const alike =
    tail.length === MERGED - 1 &&
    tail.every((index) => index.items.length < (MERGED * items.length) / 2);
  if (!alike) return [...indexes, new Bm25Index(items, textOf)];
  return withItems(
    indexes.slice(0, 1 - MERGED),
    [...tail.flatMap((index) => index.items), ...items],
    textOf,
  );
}
