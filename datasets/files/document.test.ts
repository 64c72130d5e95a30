import { truncateSync } from 'node:fs';
import { expect, test } from 'vitest';
import { MOST_BYTES } from '../../core/io/read-text.ts';
import { scratch } from '../../test/fixtures/datasets/scratch.ts';
import { readSourceFile, undamaged } from './document.ts';

const { save } = scratch();
const read = (name, text) => undamaged(readSourceFile(save(name, text)));
const nested = (depth) => '['.repeat(depth) + ']'.repeat(depth);
const chain = (count, items) =>
  Array.from(
    { length: count },
    (_, n) => `a${n}: &a${n} [${n ? Array(items).fill(`*a${n - 1}`) : 'x'}]`,
  ).join('\n');

test.each([
  ['a.json', nested(100_000), /:1 .*nested more than 200/],
  ['a.jsonl', `{}\n${nested(201)}\n{}`, /:2 .*nested more than 200/],
  ['a.jsonl', '```json\n{}\n{}\n```', /code fence/],
  ['a.json', '[\n{}\n{}\n]', /:3 .*not valid JSON/],
  ['a.yaml', `a: ${nested(100_000)}`, /nested more than 200/],
  ['a.yaml', `${'- '.repeat(100_000)}x`, /nested more than 200/],
  ['a.yaml', chain(30, 9), /aliases expand too far/],
  ['a.yaml', chain(300, 1), /aliases expand too far/],
  ['a.yaml', `a: &a ${'x'.repeat(100_000)}\nb: [${Array(1000).fill('*a')}]`, /expand too far/],
  ['a.yaml', chain(30, 9).replace('[x]', '[]'), /aliases expand too far/],
  ['a.yaml', 'a: 1\nb:\n\u00A0\u00A0c: 2', /:3 .*no-break space/],
  ['a.yaml', 'a: 1\nb:\n\u00A0\u00A0- c\n\u00A0\u00A0- d', /:3 .*no-break space/],
  ['a.yaml', 'a: 1\nb:\u00A0 2\nc: 3', /:2 .*no-break space/],
  ['a.json', '{\n"a": 1,\n// why\n"b": 2\n}', /:3 .*not valid JSON/],
  ['a.yaml', 'a: &a [*a]', /no finished anchor/],
  ['a.yaml', 'a: 1\n---\nb: 2', /:2 .*second document/],
  ['a.json', '{1.0: 2}', /not valid JSON/],
])('refuses file %#', (name, text, message) => {
  expect(() => read(name, text)).toThrow(message);
});

test('reads up to the limits, and refuses a longer line', () => {
  expect(JSON.stringify(read('a.json', nested(200)).value)).toBe(nested(200));
  expect(read('a.yaml', chain(3, 1)).value.a2).toEqual([[['x']]]);
  const path = save('big.jsonl', '');
  truncateSync(path, MOST_BYTES + 1);
  expect(() => readSourceFile(path)).toThrow(/:1 .*line is over 256 MB/);
});

test('keeps the spelling of numbers, and finds the line of a value', () => {
  const text = '{\n"a":[1.10,"\\"[1.0\\\\",{"b":0}],\n"b":[\n-0,\n{"c":\n12345678901234567890}]}';
  const { value, placeOf } = read('a.json', text);
  expect(JSON.stringify(value)).toBe(text.replaceAll('\n', ''));
  const paths = [[], ['a', 2], ['a', 3], ['b'], ['b', 0], ['b', 1, 'c'], ['b', 0, 'c'], ['z']];
  expect(paths.map((path) => Number(placeOf(path).split(':').at(-1)))).toEqual([
    1, 2, 2, 3, 4, 5, 4, 1,
  ]);
});

test('reads an anchor that is used often, and no-break spaces in text', () => {
  expect(read('a.yaml', `a: &a { b: 1 }\nc: [${Array(900).fill('*a')}]`).value.c).toHaveLength(900);
  const { value } = read('a.yaml', 'a: Note:\u00A0hi\nb: |\n  \u00A0c: d\n');
  expect(value).toEqual({ a: 'Note:\u00A0hi', b: '\u00A0c: d\n' });
});
