import { readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { dataset, smallSession } from './support/conversations.ts';
import { project, ROOT } from './support/project.ts';
import { strategyServer } from './support/strategy-server.ts';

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

it("runs a Python function, LangChain middleware and a server, and stores none of the address's secrets", async () => {
  const server = await strategyServer(({ messages }) => ({
    messages: messages.map((m) => ({ ...m, content: m.content?.replace('9431', '?') })),
  }));
  const { cli, csv, read, dir } = project({
    'data.json': dataset(smallSession('small', { turns: 4, resultTokens: 60 })),
    'mine.py': `def trim(messages):
    return [{**m, "content": m["content"] and m["content"].replace("9431", "?")} for m in messages]`,
    'middleware.ts': `import { summarizationMiddleware } from 'langchain';
      export const middleware = [
        summarizationMiddleware({ model: 'openai:gpt-5-mini', trigger: { messages: 12 }, keep: { messages: 2 } }),
      ];`,
  });
  symlinkSync(join(ROOT, 'node_modules'), join(dir, 'node_modules'), 'junction');
  const presets = `./mine.py:trim,./middleware.ts,http://me:SECRET1@${server.host}/trim?key=SECRET2`;
  const { code, output } = await cli(['run', 'data.json', '--presets', presets, '--out', 'out']);
  expect(code, output).toBe(0);
  const rows = csv('out/results.csv');
  const column = (name) => rows.filter(({ strategy }) => strategy === name);
  for (const name of ['mine.trim', `${server.host}/trim`])
    expect(column(name).map(({ status, kept }) => status + kept)).toEqual(['ok0', 'ok1', 'ok1']);
  const replay = JSON.parse(read('out/replays/middleware/small.1.json'));
  expect(replay.summaries).not.toEqual([]);
  expect(read('out/analysis.md')).toContain('middleware calls a model of its own');
  expect(server.requests.at(-1)).toMatchObject({
    url: '/trim?key=SECRET2',
    headers: { authorization: `Basic ${btoa('me:SECRET1')}` },
  });
  const stored = ['out', '.promptfoo']
    .flatMap((name) => readdirSync(join(dir, name), { recursive: true, withFileTypes: true }))
    .filter((entry) => entry.isFile())
    .map((entry) => readFileSync(join(entry.parentPath, entry.name), 'latin1'));
  expect([output, ...stored].filter((text) => text.includes('SECRET'))).toEqual([]);
  expect(await cli(['export', './middleware.ts', '--out', 'shipped'])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('is LangChain middleware'),
  });
});
