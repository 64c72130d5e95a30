import { join } from 'node:path';
import { expect, it } from 'vitest';
import { project, ROOT } from './support/project.ts';

it("runs every peer validly, and shows what LangChain's summariser was never shown", async () => {
  const { promptfoo, csv } = project();
  const slice = ['--filter-metadata', 'session=gateway-leak'];
  const { code, output } = await promptfoo([
    'eval',
    '--no-table',
    '-c',
    join(ROOT, 'suites/peers.yaml'),
    ...slice,
  ]);
  expect(code, output).toBe(0);

  const rows = Map.groupBy(csv('runs/latest/results.csv'), ({ strategy }) => strategy);
  const peers = [...rows].filter(([name]) => /^(langchain|ai_sdk)_/.test(name));
  expect(peers).toHaveLength(6);
  for (const [name, cells] of peers) {
    expect(new Set(cells.map(({ status }) => status)), name).toEqual(new Set(['ok']));
    expect(
      cells.map(({ fired }) => fired),
      name,
    ).toContain('1');
  }
  const causes = (name) =>
    rows
      .get(name)
      .map(({ lost_by }) => lost_by)
      .join('\n');
  expect(causes('langchain_summarization')).toContain('never shown to the summariser');
  expect(causes('langchain_summarization_whole')).not.toContain('never shown');
});
