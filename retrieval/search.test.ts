import { describe, expect, test } from 'vitest';
import { corpusOf } from '../core/corpus.ts';
import { countText } from '../core/tokens.ts';
import { Bm25Index, withItems } from './bm25.ts';
import { searchTextOf } from './chunk.ts';
import { RETRIEVALS, rank } from './rank.ts';
import { searchCorpus } from './search.ts';

const textOf = (text) => text;
const indexOf = (texts) => [new Bm25Index(texts, textOf)];
const itemsOf = (hits) => hits.map(({ item }) => item);
const documentsOf = (chunks) => chunks.map(({ document }) => document.id);

/** A test double with one dimension of meaning: how close a text is to being about cars. */
function carEmbedder() {
  const seen = [];
  const angleOf = (text) => (/automobile/.test(text) ? 0 : /car\b/.test(text) ? 0.3 : 1.5);
  const embed = async (texts) => {
    seen.push(...texts);
    return texts.map(angleOf).map((angle) => Float32Array.of(Math.cos(angle), Math.sin(angle)));
  };
  return { id: 'double', embed, seen };
}

describe('rank', () => {
  const texts = ['repair repair', 'a car repair manual', 'an automobile', 'bread', 'cheese'];
  const search = async (options, query = 'motorcar repair') =>
    itemsOf(await rank(indexOf(texts), query, { limit: 2, textOf, ...options }));

  test('fusion puts first what both searches rank high', async () => {
    const embedder = carEmbedder();
    expect(await search({ retrieval: 'bm25', embedder })).toEqual([texts[0], texts[1]]);
    expect(embedder.seen).toEqual([]);
    expect(await search({ retrieval: 'dense', embedder })).toEqual([texts[1], texts[2]]);
    const options = { retrieval: 'fused', embedder, limit: 3, textOf };
    expect(await rank(indexOf(texts), 'motorcar repair', options)).toEqual([
      { item: texts[1], score: 1 / 62 + 1 / 61 },
      { item: texts[0], score: 1 / 61 + 1 / 65 },
      { item: texts[2], score: 1 / 62 },
    ]);
  });

  test.each(RETRIEVALS)('%s with no embedder is BM25', async (retrieval) => {
    expect(await search({ retrieval })).toEqual([texts[0], texts[1]]);
  });

  test('a blank query, no room or no index finds nothing', async () => {
    const options = { retrieval: 'dense', embedder: carEmbedder() };
    expect(await search(options, ' ')).toEqual([]);
    expect(await search({ ...options, limit: 0 })).toEqual([]);
    expect(await rank([], 'car', { ...options, limit: 5, textOf })).toEqual([]);
  });

  test('a reranker chooses among the first 20', async () => {
    const many = Array.from({ length: 40 }, (_, at) => `note${' filler'.repeat(at)}`);
    const reranker = { id: 'longest', score: async (_, list) => list.map(({ length }) => length) };
    const hits = await rank(indexOf(many), 'note', {
      retrieval: 'bm25',
      reranker,
      limit: 2,
      textOf,
    });
    expect(itemsOf(hits)).toEqual([many[19], many[18]]);
  });

  test('a text is embedded once, across merges and searches at the same time', async () => {
    const options = { retrieval: 'fused', embedder: carEmbedder(), limit: 1, textOf };
    let indexes = [];
    for (let at = 0; at < 20; at++) {
      indexes = withItems(indexes, [`text ${at}`], textOf);
      await Promise.all([rank(indexes, 'car', options), rank(indexes, 'car', options)]);
    }
    expect(indexes.length).toBeLessThan(20);
    expect(options.embedder.seen).toHaveLength(21);
  });

  test('a failed embedding fails that search alone', async () => {
    const { embed } = carEmbedder();
    let calls = 0;
    const flaky = (list) => (++calls === 2 ? Promise.reject(new Error('down')) : embed(list));
    const options = { retrieval: 'dense', embedder: { id: 'flaky', embed: flaky } };
    await expect(search(options)).rejects.toThrow('down');
    expect(await search(options)).toEqual([texts[1], texts[2]]);
  });

  test('vectors of two sizes are refused', async () => {
    const embed = async (list) => list.map(() => new Float32Array(list.length));
    await expect(search({ retrieval: 'dense', embedder: { id: 'x', embed } })).rejects.toThrow(
      'has changed',
    );
  });
});

describe('searchCorpus', () => {
  const corpus = corpusOf([
    ...Array.from({ length: 40 }, (_, at) => ({ path: `loud/${at}.md`, text: 'The GPU car.' })),
    { path: 'quiet/notes.md', text: 'Among many other things, one line here names a GPU.' },
  ]);

  test.each(RETRIEVALS)('%s filters by source before it takes the top', async (retrieval) => {
    const options = { retrieval, embedder: carEmbedder() };
    const found = async (source) =>
      documentsOf(await searchCorpus(corpus, 'GPU car', { ...options, source }));
    expect(await found('')).toHaveLength(5);
    expect(await found(undefined)).not.toContain('quiet/notes');
    for (const source of ['quiet', 'quiet/', 'notes', 'quiet/notes.md'])
      expect(await found(source)).toEqual(['quiet/notes']);
    expect(await found('qui')).toEqual([]);
  });

  test('over the budget, the last chunks are dropped', async () => {
    const all = await searchCorpus(corpus, 'car', { retrieval: 'bm25' });
    const budget = countText(searchTextOf(all[0])) + countText(searchTextOf(all[1]));
    const within = (budget) => searchCorpus(corpus, 'car', { retrieval: 'bm25', budget });
    expect(await within(budget)).toEqual(all.slice(0, 2));
    expect(await within(budget - 1)).toEqual(all.slice(0, 1));
  });

  const linked = corpusOf([
    { path: 'a.md', text: 'The job runs on Kestrel, which writes to Osprey.' },
    { path: 'b.md', text: 'Backups of Osprey go to Heron.' },
    { path: 'c.md', text: 'Nobody has restarted Heron.' },
    { path: 'd.md', text: 'Lunch is at noon, says the `constructor` in Lisbon.' },
  ]);
  const found = async (query, retrieval) =>
    documentsOf(await searchCorpus(linked, query, { retrieval }));

  test('the graph reaches linked entities and their community, which BM25 cannot', async () => {
    expect(await found('kestrel', 'bm25')).toEqual(['a']);
    expect(await found('kestrel', 'graph')).toEqual(['a', 'b', 'c']);
    expect(await found('constructor', 'graph')).toEqual(['d']);
  });

  test('a query or a corpus with no entity is answered by BM25', async () => {
    expect(await found('lunch', 'graph')).toEqual(['d']);
    const bare = corpusOf([{ path: 'a.md', text: 'plain words' }]);
    expect(await searchCorpus(bare, 'plain', { retrieval: 'graph' })).toHaveLength(1);
    expect(await searchCorpus(corpusOf([]), 'plain', { retrieval: 'graph' })).toEqual([]);
  });
});
