import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { project, ROOT } from './support/project.ts';

const CONFIG = join(ROOT, 'promptfooconfig.yaml');
const BASELINE = join(ROOT, 'baselines/default.json');

it('runs offline under bare promptfoo, spends nothing despite a key, and matches the baseline', async () => {
  const { promptfoo, csv, json } = project();
  const env = {
    ANTHROPIC_API_KEY: 'unused',
    OPENAI_API_KEY: 'unused',
    CONTEXT_EVALS_BASELINE: BASELINE,
  };
  const { code, stdout } = await promptfoo(['eval', '-c', CONFIG, '-o', 'out.json'], env);
  expect(stdout).toContain('Gate: passed');
  expect(code).toBe(0);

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

  const red = json('out.json').results.results.filter(({ success }) => !success);
  expect(red.length).toBeGreaterThan(100);
  for (const cell of red)
    expect(cell.gradingResult.reason).toMatch(
      /^Lost ".+ at call \d+: |^Missed .+ The tools returned /,
    );
});

it('exits 100 and names the lost probes when the sliding window is narrowed', async () => {
  const { cli, write } = project();
  const narrowed = readFileSync(CONFIG, 'utf8').replace('messages: 20', 'messages: 6');
  write('promptfooconfig.yaml', narrowed.replaceAll('file://', `file://${ROOT}/`));
  const { code, stdout } = await cli(['run', '--baseline', BASELINE], {
    PROMPTFOO_FAILED_TEST_EXIT_CODE: '0',
  });
  expect(code).toBe(100);
  const lost = stdout.match(/^ {2}\S+ lost \S+\/\S+/gm);
  expect(stdout).toContain(`sliding_window: ${lost.length} probes lost`);
  expect(lost.every((line) => line.includes('sliding_window'))).toBe(true);
});
