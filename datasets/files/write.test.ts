import { join } from 'node:path';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { scratch } from '../../test/fixtures/datasets/scratch.ts';
import { checkDataset } from '../check/check.ts';
import { loadDataset } from '../load.ts';
import { writeDataset } from './write.ts';

const { folder, save } = scratch();
const PIECES = [
  ...'\n\n\r\t  \0\x1b\x85\xa0\u2028\uFEFF\ud800"\'\\#&*!|>%@`-?,[]{}~🙂東a',
  ...[
    '\r\n',
    ': ',
    '- ',
    '---',
    '...',
    '<<',
    'null',
    'true',
    '007',
    '1.10',
    '0x1F',
    '{{ x }}',
    '$&',
  ],
  'a line that is long enough to be folded by a writer that folds lines',
];
const text = fc.array(fc.constantFrom(...PIECES), { maxLength: 6 }).map((all) => all.join(''));
const filled = text.filter((value) => value.trim() !== '');
const session = fc
  .tuple(filled, filled, text, text, fc.boolean())
  .map(([a, b, c, d, inferred]) => ({
    id: a,
    tools: [
      {
        type: 'function',
        function: { name: a, description: c, parameters: { [d]: [c, 1.5, null] } },
      },
    ],
    messages: [
      { role: 'user', content: b, tag: 'preserve', at: '2026-03-02T10:00:00Z' },
      {
        role: 'assistant',
        content: inferred ? null : d,
        tool_calls: [{ id: a, type: 'function', function: { name: b, arguments: c } }],
        opaque: { vendor: 'anthropic', blocks: [{ thinking: d }], binding: c },
      },
      { role: 'tool', content: d, tool_call_id: a },
    ],
    probes: [
      {
        id: b,
        type: 'entity',
        question: a,
        expect: [[a], [a, b]],
        stale: [b],
        evidence: [0],
        after: 2,
        inferred,
      },
    ],
  }));

test.each(['yaml', 'json', 'jsonl'])('awkward text survives %s', async (extension) => {
  const path = join(folder, `out.${extension}`);
  const sessions = fc.uniqueArray(session, {
    minLength: 1,
    maxLength: 2,
    selector: ({ id }) => id,
  });
  const property = fc.asyncProperty(sessions, async (given) => {
    writeDataset(path, { sessions: given });
    expect((await loadDataset(path)).sessions).toEqual(given);
  });
  await fc.assert(property, { seed: 1, numRuns: 150 });
});

test('writing a dataset does not hide its leak', async () => {
  const messages = ['It is 9431.', 'a', 'b', 'c', 'Yes, 9431.'].map((content) => ({
    role: 'user',
    content,
  }));
  const probes = [{ id: 'p', question: 'Which?', expect: '9431' }];
  const path = join(folder, 'copy.yaml');
  writeDataset(path, await loadDataset(save('leak.json', { id: 's', messages, probes })));
  expect(checkDataset(await loadDataset(path))[0].cause).toMatch(/leaked by message 4/);
});

test('refuses an unknown extension', () => {
  expect(() => writeDataset(join(folder, 'out.csv'), { sessions: [] })).toThrow(/\.yaml, \.yml/);
});
