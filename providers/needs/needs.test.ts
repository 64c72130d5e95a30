import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { textOf } from '../../core/message.ts';
import { seededRandom } from '../../core/random.ts';
import { servedCalls } from '../../core/records/needs.ts';
import { createInventor } from '../../datasets/probes/invent.ts';
import { plantFacts } from '../../datasets/probes/plant.ts';
import { filler } from '../../test/support/conversations.ts';
import { play } from '../../test/support/harness.ts';
import { assistant, call, result, system, user } from '../../test/support/vendor-fixtures.ts';
import { needsOf } from './session-needs.ts';

const LINE = 'return total("net") * rate_for_2024;';
const step = (input, output = 'ok', tool = 'edit') => [
  assistant(null, call('c', tool, JSON.stringify(input))),
  result('c', output),
];
const all = (messages) => [...needsOf(messages).byCall.values()].flat();
const textsOf = (messages) => all(messages).map(({ text }) => text);
/** A tool gives `seen`, a call passes, and the third call uses `used`. */
const reusing = (seen, used = seen) => [
  user('Go.'),
  ...step({}, seen, 'read'),
  ...step({}),
  ...step({ used }),
];

describe('finding needs', () => {
  it('gives exactly the known needs of a session, with their sources', () => {
    const messages = [
      system('Deploy to region eu-west-1.'),
      user('Refund order AB1234 in eu-west-1.'),
      ...step({ note: 'draft_of_the_letter' }, `12\t${LINE}\nsrc/tax/rates.ts`, 'read'),
      ...step({}, 'The batch is ZX9000.'),
      ...step({
        edits: [{ old: `  ${LINE}`, path: '/repo/src/tax/rates.ts' }],
        rest: ['AB1234', 'AB1234', 'draft_of_the_letter', 'eu-west-1', 'ZX9000', 'NEW777'],
      }),
    ];
    const read = { call: 3, message: 3, source: 'tool', tool: 'read', age: 2 };
    expect(all(messages)).toEqual([
      { ...read, kind: 'line', text: LINE },
      { call: 3, kind: 'value', text: 'AB1234', message: 1, source: 'user', age: 3 },
      { call: 3, kind: 'value', text: 'draft_of_the_letter', message: 2, source: 'agent', age: 2 },
      { ...read, kind: 'value', text: 'tax/rates.ts' },
    ]);
  });

  it.each([
    ['30 characters', 'abcde fghij klmno pqrst uvwxyz', 'abcde fghij klmno pqrst uvwxy'],
    ['15 letters', 'abcde fghij klmno + + + + + + + +', 'abcde fghij klmn + + + + + + + +'],
    ['a space', 'abcde,fghij,klmno,pqrst uvwxyz', 'abcde,fghij,klmno,pqrst,uvwxyz'],
    ['6 characters with a digit', 'abcde1', 'abcd1'],
    ['a letter', '12345a', '123456'],
    ['12 characters with an underscore', 'abcde_fghijk', 'abcde_fghij'],
    ['12 characters with an inner capital', 'abcdeFghijkl', 'abcdeFghijk'],
    ['a capital that is inner', 'abcdefghijkL', 'Abcdefghijkl'],
    ['a dot after the slash', 'abcde/fgh.ij', 'abcde.fgh/ij'],
  ])('takes %s', (_, enough, tooLittle) => {
    expect([textsOf(reusing(enough)), textsOf(reusing(tooLittle))]).toEqual([[enough], []]);
  });

  it('folds blanks, and trims a value of punctuation', () => {
    const seen = 'let total   =\tprice + shipping + duty; AB1234';
    const used = '\tlet  total = price + shipping + duty;\nSee #AB1234.';
    expect(textsOf(reusing(seen, used))).toEqual([
      'let total = price + shipping + duty;',
      'AB1234',
    ]);
  });

  it('passes over what the previous reply, or anything since, holds', () => {
    const used = { id: 'AB1234' };
    const needy = (...between) => [
      ...needsOf([user('AB1234'), ...between, ...step(used)]).byCall.keys(),
    ];
    expect([
      needy(),
      needy(...step({})),
      needy(...step(used)),
      needy(...step({}, 'AB1234')),
    ]).toEqual([[], [2], [], []]);
  });

  it('reads a line of a patch without its mark', () => {
    const patch = `*** Begin Patch\n*** Update File: src/tax/rates.ts\n@@\n-\t${LINE}\n*** End Patch`;
    expect(textsOf(reusing(`src/tax/rates.ts\n${LINE}`, patch))).toEqual([LINE, 'tax/rates.ts']);
  });

  it('reads arguments that are not JSON, and a command that is fenced in the text', () => {
    const before = reusing('AB1234 CD5678').slice(0, -2);
    const fenced = 'Not CD5678:\n```python\nCD5678\n```\n```bash\nrefund AB1234\n```';
    expect(textsOf([...before, assistant(null, call('c', 'patch', '*** AB1234'))])).toEqual([
      'AB1234',
    ]);
    expect(textsOf([...before, assistant(fenced, call('c', 'bash', '{}'))])).toEqual(['AB1234']);
    expect(textsOf([...before, assistant(fenced)])).toEqual([]);
  });
});

describe('planting', () => {
  it('adds and removes no need', () => {
    const lines = fc.uniqueArray(fc.nat(999), { minLength: 3, maxLength: 8 });
    const property = fc.property(lines, fc.nat(), (numbers, seed) => {
      const texts = numbers.map(
        (n) => `parcel ${n}, "fragile", went to the depot by van HK-${n + 1000}`,
      );
      const messages = [
        user('Go.'),
        ...texts.flatMap((text) => step({}, text)),
        ...texts.flatMap((text, index) => step({ text: index % 3 ? text : text.slice(-7) })),
      ];
      const planted = plantFacts({ id: 's', tools: [], probes: [], messages }, { seed, count: 20 });
      expect(all(messages)).toHaveLength(texts.length);
      expect(all(planted.messages)).toEqual(all(messages));
    });
    fc.assert(property, { seed: 1, numRuns: 50 });
  });

  it.each(['code', 'slug'])('invents no %s that holds a value which a call quotes', (kind) => {
    const invent = (quoted = '') => createInventor('', seededRandom(1), quoted)[kind]();
    const value = invent().slice(-8, -2);
    expect(invent(value)).not.toContain(value);
  });
});

describe('meeting needs', () => {
  const messages = [
    user('Go.'),
    ...step({ wrote: LINE }),
    ...step({}, filler(400)),
    ...step({}),
    ...step({ old: LINE }),
  ];
  const needsUnder = async (preset, run = {}) =>
    (await play(preset, { messages }, run)).record.needs;

  it("full_history serves all, from a call's arguments too", async () => {
    expect(await needsUnder('full_history')).toEqual({ needs: 1, calls: [4], misses: [] });
  });

  it('names the step that dropped the text, and the first call at which it did', async () => {
    const steps = [
      { name: 'idle', strategy: (given) => given },
      { name: 'forget', strategy: (given) => (given.length > 3 ? given.toSpliced(1, 2) : given) },
    ];
    const needs = await needsUnder({ name: 'mine', steps });
    expect(needs.misses).toMatchObject([
      { call: 4, text: LINE, lostBy: 'forget at call 3: dropped' },
    ]);
    expect(servedCalls(needs)).toEqual([]);
  });

  it.each([
    ['as JSON', textOf(messages[1]), 0],
    ['in part', LINE.slice(0, -1), 1],
  ])('where a note quotes the call %s, the misses are counted rightly', async (_, note, misses) => {
    const quoting = (given) => (given.length > 3 ? [user(note), ...given.slice(3)] : given);
    expect((await needsUnder(quoting)).misses).toHaveLength(misses);
  });

  it('misses all that follows an overflow', async () => {
    const { misses } = await needsUnder('full_history', { window: 200 });
    expect(misses).toMatchObject([{ call: 4, lostBy: 'overflow' }]);
  });
});
