import { expect, test } from 'vitest';
import winkBm25 from 'wink-bm25-text-search';
import { contentWords } from '../core/matching/words.ts';
import { seededRandom } from '../core/random.ts';
import { Bm25Index, searchBm25, withItems } from './bm25.ts';

const random = seededRandom(5);
// A few common words and many rare ones, as in prose.
const words = (count) =>
  Array.from({ length: count }, () => `w${Math.floor(800 ** random.next())}`).join(' ');
const items = Array.from({ length: 300 }, (_, id) => ({ id, text: words(random.int(5, 200)) }));
const queries = Array.from({ length: 100 }, () => [...new Set(words(6).split(' '))].join(' '));
const textOf = ({ text }) => text;
const whole = [new Bm25Index(items, textOf)];

test('scores and ranks as wink-bm25-text-search does, given the same words', () => {
  const wink = winkBm25();
  wink.defineConfig({ fldWeights: { text: 1 } });
  wink.definePrepTasks([contentWords]);
  for (const { id, text } of items) wink.addDoc({ text }, id);
  wink.consolidate(9);
  for (const query of queries) {
    // Its order among equals is its own.
    const theirs = wink
      .search(query, items.length)
      .sort(([a, scoreA], [b, scoreB]) => scoreB - scoreA || b - a)
      .slice(0, 10);
    const ours = searchBm25(whole, query, 10);
    expect(ours).toHaveLength(10);
    expect(ours.map(({ item }) => item.id)).toEqual(theirs.map(([id]) => Number(id)));
    for (const [at, { score }] of ours.entries()) expect(score).toBeCloseTo(theirs[at][1], 6);
  }
});

test('an index grown an item at a time ranks as one built whole', () => {
  const grown = items.reduce((indexes, item) => withItems(indexes, [item], textOf), []);
  expect(grown.length).toBeGreaterThan(1);
  for (const query of queries)
    expect(searchBm25(grown, query, 10)).toEqual(searchBm25(whole, query, 10));
});
