import { expect, it } from 'vitest';
import { dataset, smallSession } from './support/conversations.ts';
import { project } from './support/project.ts';

it('keeps each faulty strategy to its own column, and shows its smallest case', async () => {
  const session = smallSession('small', { turns: 4, resultTokens: 60 });
  session.messages[0].content = '<img src=x> | ```';
  const { cli, csv, read } = project({
    'data.json': dataset(session),
    'healthy.ts':
      "export default (messages: any[]) => messages.map((m) => ({ ...m, content: m.content?.replace('9431', '?') }));",
    'orphans.js': 'module.exports = (messages) => [messages[0], ...messages.slice(1).slice(-3)];',
    'hangs.mjs': 'export default () => { for (;;); };',
    'p/stuck.yaml': 'version: 1\nname: spinning\nstrategies:\n  - ../hangs.mjs: { timeout: 0.5 }\n',
    'agent.py': 'def sliding_window(m):\n    print("hi")\n    return m[:1] + m[-1:] * (1 / 0)\n',
  });
  const presets = './healthy.ts,orphans.js,./p/stuck.yaml,./agent.py';
  const { code, output } = await cli(['run', 'data.json', '--presets', presets, '--out', 'out']);
  expect(code, output).toBe(1);
  const rows = csv('out/results.csv');
  const column = (name) => rows.filter(({ strategy }) => strategy === name);
  expect(column('healthy').map(({ status, kept }) => status + kept)).toEqual(['ok0', 'ok1', 'ok1']);
  for (const [name, status] of [
    ['orphans', 'invalid'],
    ['spinning', 'error'],
    ['agent.sliding_window', 'error'],
  ])
    expect(column(name).map((row) => row.status)).toEqual([status, status, status]);
  expect(output).toContain('smallest_cases/orphans.yaml');
  expect(read('out/smallest_cases/orphans.yaml')).toContain('tool_call_id');
  const analysis = read('out/analysis.md');
  expect(analysis).toContain('### Smallest case for orphans');
  expect(analysis).toContain('ZeroDivisionError');
  expect(analysis).toContain('it did not finish within 0.5 s');
  expect(analysis).toContain('| 0 | system | \\<img src=x\\> \\| \\`\\`\\` |');
});
