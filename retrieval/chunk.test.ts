import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { corpusOf } from '../core/corpus.ts';
import { chunksOf } from './chunk.ts';

const chunk = (text) => chunksOf(corpusOf([{ path: 'a/b.md', text }]).documents[0]);

test('a chunk carries the headings above it, and an empty heading is not lost', () => {
  const chunks = chunk('Intro\r\n# A\r\n## B\r\none\r\n### C ##\r\ntwo\r\n## D\r\n## C#\r\nthree');
  expect(chunks.map(({ id, heading, text }) => [id, heading, text])).toEqual([
    ['a/b#1', '', 'Intro'],
    ['a/b#2', 'A > B', 'one'],
    ['a/b#3', 'A > B > C', 'two'],
    ['a/b#4', 'A > D', 'D'],
    ['a/b#5', 'A > C#', 'three'],
  ]);
});

test.each([
  ['```py', '```'],
  ['~~~', '~~~'],
  ['````md\n```\n# inner\n```', '````'],
  ['1. ```sh', '   ```'],
])('a long block opened by %j stays whole, and its comments are not headings', (open, close) => {
  const block = `${open}\n${'# a comment\n\n    x = 1\n'.repeat(200)}${close}`;
  const chunks = chunk(`# Title\nBefore.\n\n${block}\n\nAfter.`);
  expect(chunks.map(({ text }) => text)).toEqual(['Before.', block, 'After.']);
  expect(new Set(chunks.map(({ heading }) => heading))).toEqual(new Set(['Title']));
});

test('a fence that is never closed does not swallow the document', () => {
  expect(chunk('# A\n```\nstray\n# B\ntext').map(({ heading }) => heading)).toEqual(['A', 'B']);
});

test('prose of any shape is cut to size, with nothing lost and no character split', () => {
  const piece = fc.constantFrom('word ', 'End. ', '\n', '\n\n', 'x', '語', '😀', '$&');
  const run = fc.tuple(piece, fc.nat(1500)).map(([text, times]) => text.repeat(times));
  fc.assert(
    fc.property(fc.array(run, { maxLength: 6 }), (runs) => {
      const texts = chunk(runs.join('')).map(({ text }) => text);
      expect(texts.join('').replace(/\s/g, '')).toBe(runs.join('').replace(/\s/g, ''));
      expect(texts.filter((text) => text.length > 1000 || !text.isWellFormed())).toEqual([]);
    }),
    { seed: 1, numRuns: 60 },
  );
});
