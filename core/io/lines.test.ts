import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { LineSplitter, MOST_LINES } from './lines.ts';

test('gives the same lines, however the bytes are encoded and cut', () => {
  const texts = fc.string({ unit: fc.constantFrom('a', 'é', '🙂', '\u0A0D', '\n', '\r') });
  const property = fc.property(
    texts,
    fc.integer({ min: 2, max: 9 }),
    fc.boolean(),
    (text, size, wide) => {
      const bytes = wide ? Buffer.from(`\uFEFF${text}`, 'utf16le') : Buffer.from(text);
      const lines = [];
      const splitter = new LineSplitter('a', (line, number) => lines.push([String(line), number]));
      for (let at = 0; at < bytes.length; at += size) splitter.write(bytes.subarray(at, at + size));
      splitter.end();
      const all = text.split(/\r\n?|\n/).map((line, index) => [line, index + 1]);
      expect(lines).toEqual(all.filter(([line]) => line));
    },
  );
  fc.assert(property, { seed: 1, numRuns: 300 });
});

test('refuses endless short lines', () => {
  const splitter = new LineSplitter('a', () => {});
  expect(() => splitter.write(Buffer.alloc(MOST_LINES + 1, '\n'))).toThrow(/over 5,000,000 lines/);
});
