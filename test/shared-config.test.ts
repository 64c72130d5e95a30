import { join } from 'node:path';
import { expect, test } from 'vitest';
import { project, ROOT } from './support/project.ts';

const plugin = (name) => `file://${join(ROOT, 'plugin', name)}`;
const own = (word) => ({ vars: { word }, assert: [{ type: 'contains', value: 'yes' }] });

async function evaluate({ tests, env, defaultTest, args = [] }) {
  const folder = project({
    'promptfooconfig.json': {
      env,
      prompts: ['Say {{word}}', 'Repeat {{word}}'],
      providers: [
        'echo',
        ...['full_history', 'no_history'].map((label) => ({ id: plugin('provider.ts'), label })),
      ],
      defaultTest,
      tests: [
        ...tests,
        {
          path: plugin('suite.ts:tests'),
          config: { datasets: [join(ROOT, 'cli/templates/sessions.yaml')] },
        },
      ],
      extensions: [plugin('suite.ts:hooks')],
    },
  });
  const result = await folder.promptfoo(['eval', '--no-table', '-o', 'out.json', ...args]);
  return { ...result, cells: () => folder.json('out.json').results.results };
}

test('each side answers its own tests, and added assertions reach our cells', async () => {
  const { code, output, cells } = await evaluate({
    env: { PROMPTFOO_PASS_RATE_THRESHOLD: '75' },
    defaultTest: {
      vars: { tone: ['dry', 'warm'] },
      options: { transform: 'output.match(/^(Say|Repeat).*/)[0]' },
      assert: [{ type: 'not-contains', value: 'zebra', metric: 'everywhere' }],
    },
    tests: [
      ...['yes', 'yes!', 'yes?', 'no'].map(own),
      {
        metadata: { contextEvals: { probe: 'port' } },
        assert: [{ type: 'contains', value: '9431', metric: 'added' }],
      },
    ],
  });
  expect(code, output).toBe(0);
  expect(output).toContain('Your own tests: 12 of 16 passed.');
  const { echo, full_history, no_history } = Object.groupBy(
    cells(),
    ({ provider }) => provider.label || provider.id,
  );
  expect([echo.length, full_history.length, no_history.length]).toEqual([16, 5, 5]);
  expect(echo.every(({ vars }) => vars.word)).toBe(true);
  expect(full_history.every(({ success, namedScores }) => success && namedScores.everywhere)).toBe(
    true,
  );
  const added = (column) => column.flatMap(({ namedScores }) => namedScores.added ?? []);
  expect([added(echo), added(full_history), added(no_history)]).toEqual([[], [1], [0]]);
});

test('a failing test of theirs exits 100', async () => {
  const { code, output } = await evaluate({ tests: ['yes', 'no'].map(own) });
  expect(code, output).toBe(100);
  expect(output).toContain('2 of 4 passed, below the threshold of 100%');
});

test('a filter may leave only their provider', async () => {
  const { code, output, cells } = await evaluate({
    tests: [own('yes')],
    args: ['--filter-providers', 'echo'],
  });
  expect(code, output).toBe(0);
  expect(cells()).toHaveLength(2);
});

test('assertions for a probe that does not exist are refused', async () => {
  const { code, output } = await evaluate({
    tests: [{ ...own('yes'), metadata: { contextEvals: { probe: 'prot' } } }],
  });
  expect(code, output).toBe(1);
  expect(output).toContain('no probe matches {"probe":"prot"}');
});
