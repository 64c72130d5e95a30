import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { loadRun } from '../reports/saved-run.ts';
import { dataset, probe, smallSession, toolTurns } from './support/conversations.ts';
import { project, ROOT, sharedRun } from './support/project.ts';
import { assistant, call, result, user } from './support/vendor-fixtures.ts';

const refund = (id) => [
  assistant(null, call(id, 'refund', JSON.stringify({ id }))),
  result(id, 'Done.'),
];
const orders = {
  id: 'orders',
  messages: [
    user('Refund AB1234 later.'),
    ...toolTurns(2, { resultTokens: 20 }).slice(1),
    user('And CD5678.'),
    assistant(null, call('wait')),
    result('wait', 'Ready.'),
    ...refund('CD5678'),
    ...refund('AB1234'),
  ],
  probes: [probe('order', 'Which order is refunded later?', ['AB1234'])],
};
const config = {
  providers: ['full_history', 'no_history'].map((label) => ({
    id: `file://${ROOT}/plugin/provider.ts`,
    label,
  })),
  tests: [{ path: `file://${ROOT}/plugin/suite.ts:tests`, config: { datasets: ['mine.json'] } }],
  defaultTest: { assert: [{ type: 'not-contains', value: 'served' }] },
  prompts: ['{{question}}'],
  extensions: [`file://${ROOT}/plugin/suite.ts:hooks`],
};
const evaluated = sharedRun(
  { 'mine.json': dataset(orders, smallSession('chat', { turns: 1 })), 'c.json': config },
  ({ promptfoo }) => promptfoo(['eval', '-c', 'c.json', '--repeat', '2', '-o', 'out.json']),
);

it('gives a row to each session that has needs, and exits 0 with red cells', async () => {
  const { code, json, csv } = await evaluated();
  const cells = json('out.json').results.results.filter(
    ({ testCase }) => testCase.metadata.type === 'needs',
  );
  const cellOf = (row, preset) =>
    cells.find(
      ({ testCase, provider }) => testCase.description === row && provider.label === preset,
    );
  expect([code, cells.length]).toEqual([0, 4]);
  expect(cellOf('orders · needs', 'full_history')).toMatchObject({
    success: true,
    response: { output: 'served 2 of 2 calls' },
  });
  expect(cellOf('orders · needs', 'no_history')).toMatchObject({
    success: false,
    score: 0,
    namedScores: { served: 0.5 },
    response: {
      output: expect.stringMatching(/^served 1 of 2 calls\ncall 7 lacked "AB1234".*no_history/),
    },
  });
  expect(json('runs/latest/run.json').sessions.map(({ needy }) => needy)).toEqual([
    true,
    undefined,
  ]);
  expect(csv('runs/latest/results.csv')).toHaveLength(4 * 2 * 2);
});

it('counts a row of needs as missing where its replay is', async () => {
  const dir = join((await evaluated()).dir, 'runs/latest');
  const before = loadRun(dir).missing;
  rmSync(join(dir, 'replays/no_history/orders.2.json'));
  expect([before, loadRun(dir).missing]).toEqual([0, 1]);
});

it('runs a session of which no probe is asked, and exits 1 where a strategy fails on it', async () => {
  const { promptfoo, json } = project({
    'mine.json': dataset(orders),
    'broken.mjs': 'export default () => { throw new Error("no luck"); };',
    'c.json': {
      ...config,
      providers: [{ ...config.providers[0], label: 'mine', config: { preset: './broken.mjs' } }],
    },
  });
  const { code, output } = await promptfoo([
    'eval',
    '-c',
    'c.json',
    '--filter-metadata',
    'type=needs',
  ]);
  expect([code, output]).toEqual([1, expect.stringContaining('no luck')]);
  expect(output).not.toContain('before it had a result');
  expect(json('runs/latest/run.json').sessions).toMatchObject([{ probes: [], needy: true }]);
});
