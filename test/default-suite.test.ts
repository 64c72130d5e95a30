import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { project, ROOT, sharedRun } from './support/project.ts';
import { README, README_COMMANDS } from './support/readme.ts';

const read = (path) => readFileSync(join(ROOT, path), 'utf8');
const CONFIG = read('promptfooconfig.yaml').replaceAll('file://', `file://${ROOT}/`);
const BASELINE = 'baselines/default.json';

const defaultSuite = sharedRun(
  { 'promptfooconfig.yaml': `${CONFIG}\noutputPath: out.json\n`, [BASELINE]: read(BASELINE) },
  ({ cli }) =>
    cli(README_COMMANDS.at(-1), { ANTHROPIC_API_KEY: 'unused', OPENAI_API_KEY: 'unused' }),
);

it("the README's last command matches the baseline, and prints the README's table", async () => {
  // `npm start` is this command without its baseline.
  expect(JSON.parse(read('package.json')).scripts.start).toBe('node bin/context-evals.js run');
  expect(README_COMMANDS.at(-1)).toEqual(['run', '--baseline', BASELINE]);
  const { code, stdout, output } = await defaultSuite();
  expect(code, output).toBe(0);
  expect(stdout).toContain('Gate: passed');
  expect(stdout).toContain(/```\n(\d+ sessions,.*?)\n```/s.exec(README)[1]);
});

it('runs offline, and spends nothing despite a key', async () => {
  const { stdout, csv, json } = await defaultSuite();
  const kept = (name) =>
    new Set(
      csv('runs/latest/results.csv')
        .filter((row) => row.strategy === name)
        .map((row) => row.kept),
    );
  expect(kept('full_history')).toEqual(new Set(['1', '']));
  expect(kept('no_history')).toEqual(new Set(['0', '']));
  expect(json('runs/latest/summary.json')).toMatchObject({
    spentUsd: 0,
    languageModel: false,
    alarms: [],
  });
  const closing = stdout.slice(stdout.search(/^\d+ sessions,/m)).split('\nGate')[0];
  expect(closing).toContain('not a language model');
  expect(Math.max(...closing.split('\n').map((line) => line.length))).toBeLessThanOrEqual(100);
});

it('says why each red cell is red', async () => {
  const { json } = await defaultSuite();
  const red = json('out.json').results.results.filter(({ success }) => !success);
  expect(red.length).toBeGreaterThan(100);
  for (const cell of red)
    expect(cell.gradingResult.reason).toMatch(
      /^Lost ".+ at call \d+: |^Missed .+ The tools returned /,
    );
});

it('exits 100 under bare promptfoo, and names the lost probes, when the sliding window is narrowed', async () => {
  const session = 'offline-maps';
  const baseline = JSON.parse(read(BASELINE));
  for (const [preset, results] of Object.entries(baseline.results))
    baseline.results[preset] = { [session]: results[session] };
  const { promptfoo } = project({
    'promptfooconfig.yaml': CONFIG.replace('messages: 20', 'messages: 6'),
    [BASELINE]: baseline,
  });
  const { code, stdout } = await promptfoo(
    ['eval', '--no-table', '--filter-metadata', `session=${session}`],
    {
      CONTEXT_EVALS_BASELINE: BASELINE,
      PROMPTFOO_FAILED_TEST_EXIT_CODE: '0',
    },
  );
  expect(code).toBe(100);
  const lost = stdout.match(/^ {2}\S+ lost \S+\/\S+/gm);
  expect(stdout).toContain(`sliding_window: ${lost.length} probes lost`);
  expect(lost.every((line) => line.includes('sliding_window'))).toBe(true);
});
