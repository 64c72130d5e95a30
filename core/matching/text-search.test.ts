import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { TextSearch } from './text-search.ts';

test('finds just the texts that `includes` does, where characters share their low byte too', () => {
  const unit = fc.constantFrom('a', 'a', 'a', 'š', 'b', '\0', '😀');
  const text = fc.string({ unit, minLength: 6, maxLength: 40, size: 'max' });
  fc.assert(
    fc.property(fc.uniqueArray(text), fc.array(text), (texts, others) => {
      const search = new TextSearch(texts);
      for (const within of [[...others, ...texts.slice(2)].join(''), texts[0]?.slice(0, -1) ?? ''])
        expect(search.foundIn(within)).toEqual(
          new Set(texts.flatMap((one, id) => (within.includes(one) ? id : []))),
        );
    }),
    { seed: 1, numRuns: 300 },
  );
});
