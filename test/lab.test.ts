import { join } from 'node:path';
import { expect, it } from 'vitest';
import { loadDataset } from '../datasets/load.ts';
import { project, ROOT } from './support/project.ts';

const MANAGING = ['sliding_window', 'selective_deletion', 'compaction'];
const WITHOUT_MODEL = ['full_history', 'sliding_window', 'selective_deletion'];

async function runLab(env = {}) {
  const { promptfoo, csv } = project();
  const { code, output } = await promptfoo(
    ['eval', '--no-table', '-c', join(ROOT, 'suites/lab.yaml')],
    env,
  );
  expect(code, output).toBe(0);
  const rows = csv('runs/latest/results.csv');
  expect(rows).toHaveLength(36);
  return (preset) => rows.filter(({ strategy }) => strategy === preset);
}

const nameOf = (row) => `${row.conversation}/${row.followon_id}`;
const column = (rows, name) => rows.map((row) => row[name]);

it('gives 36 rows, in which each preset fires and loses what planted_facts.md says', async () => {
  const rowsOf = await runLab();
  expect(column(rowsOf('full_history'), 'fired')).toEqual(Array(9).fill('0'));
  for (const preset of MANAGING) {
    expect(column(rowsOf(preset), 'fired'), preset).toEqual(Array(9).fill('1'));
    // Room for a reply, and for another tokenizer, in a window of 8,192.
    expect(Math.max(...column(rowsOf(preset), 'peak_context')), preset).toBeLessThan(4500);
  }

  const lost = MANAGING.map((preset) =>
    rowsOf(preset)
      .filter(({ kept }) => kept === '0')
      .map(nameOf)
      .sort()
      .join(),
  );
  expect(lost).not.toContain('');
  expect(new Set(lost).size).toBe(3);

  const { sessions } = await loadDataset('lab');
  for (const preset of WITHOUT_MODEL) {
    const expected = sessions.flatMap(({ id, probes }) =>
      probes.map((probe) => [`${id}/${probe.id}`, String(Number(probe.predictions[preset]))]),
    );
    const observed = rowsOf(preset).map((row) => [nameOf(row), row.kept]);
    expect(Object.fromEntries(observed), preset).toEqual(Object.fromEntries(expected));
  }
});

it('overflows only the baseline in a window of 8,000 tokens, and still exits 0', async () => {
  const rowsOf = await runLab({ CONTEXT_EVALS_WINDOW: '8000' });
  expect(column(rowsOf('full_history'), 'status')).toEqual(Array(9).fill('overflow'));
  expect(column(MANAGING.flatMap(rowsOf), 'status')).toEqual(Array(27).fill('ok'));
});
