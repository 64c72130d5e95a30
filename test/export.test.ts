import { existsSync, readdirSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { callsOf, measured } from './support/agent.ts';
import { smallSession } from './support/conversations.ts';
import { project, ROOT } from './support/project.ts';

const { messages } = smallSession('s', { turns: 6 });

/** One call of a server that keeps nothing in memory. */
const SERVER = `import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { createContext } from './out/index.js';
const read = (name) => (existsSync(name) ? JSON.parse(readFileSync(name, 'utf8')) : undefined);
const requests = [];
for (const history of read('calls.json')) {
  const context = createContext({ window: 3000, state: read('state.json') });
  requests.push((await context.prepare(history)).messages);
  writeFileSync('state.json', JSON.stringify(context.state));
}
console.log(JSON.stringify(requests));`;

/** The conversation's requests, from two processes in turn, with no node_modules above them. */
async function served({ write, exec }) {
  const calls = callsOf(messages);
  const requests = [];
  for (const half of [calls.slice(0, 9), calls.slice(9)]) {
    write('calls.json', half);
    const { stdout, stderr } = await exec(process.execPath, ['server.mjs']);
    expect(stderr).toBe('');
    requests.push(...JSON.parse(stdout));
  }
  return requests;
}

it('writes a small package, with types, that sends what the harness measured', async () => {
  const made = project({
    'server.mjs': SERVER,
    'agent.mts': `import type Anthropic from '@anthropic-ai/sdk';
      import { generateText } from 'ai';
      import { createAgent } from 'langchain';
      import type OpenAI from 'openai';
      import { forAiSdk } from './out/ai-sdk.js';
      import { createContext, forAnthropic, forOpenAi } from './out/index.js';
      import { forLangChain } from './out/langchain.js';
      declare const [gpt, claude]: [OpenAI, Anthropic];
      declare const [chat, turns]: [OpenAI.ChatCompletionMessageParam[], Anthropic.MessageParam[]];
      const context = createContext({ window: 3000 });
      const prepared: typeof chat = (await context.prepare(chat)).messages;
      (await gpt.chat.completions.create(await forOpenAi(context, { model: 'm', messages: prepared }))).choices;
      (await claude.messages.create(await forAnthropic(context, { model: 'm', max_tokens: 9, messages: turns }))).content;
      generateText({ model: 'm', prompt: 'Hi.', ...forAiSdk(context, {}) });
      createAgent({ model: 'm', middleware: [forLangChain(context)] });
      // @ts-expect-error
      createContext({ window: 'large' });`,
  });
  const { cli, dir, exec, json, read } = made;
  expect(await cli(['export', 'hybrid', '--out', 'out'])).toMatchObject({ code: 0 });
  const files = readdirSync(join(dir, 'out')).map((name) => join('out', name));
  expect(files.reduce((sum, file) => sum + statSync(join(dir, file)).size, 0)).toBeLessThan(5e6);
  expect(files.filter((file) => read(file).includes(ROOT))).toEqual([]);
  expect(Object.keys(json('out/package.json')).join()).not.toMatch(/dependencies/i);
  const harness = await measured({ preset: 'hybrid' }, { messages }, { window: 3000 });
  expect([harness.fired, await served(made)]).toEqual([true, harness.requests]);

  symlinkSync(join(ROOT, 'node_modules'), join(dir, 'node_modules'));
  const flags = ['--noEmit', '--strict', '--skipLibCheck', '--module', 'nodenext', 'agent.mts'];
  expect(
    await exec(process.execPath, [join(ROOT, 'node_modules/.bin/tsc'), ...flags]),
  ).toMatchObject({ code: 0, output: '' });
  const script = `const [a, b] = [await import('./out/ai-sdk.js'), await import('./out/langchain.js')];
    const context = (await import('./out/index.js')).createContext();
    const step = { model: 'm', initialMessages: [{ role: 'user', content: 'Hi.' }], responseMessages: [], steps: [] };
    console.log(b.forLangChain(context).name, (await a.forAiSdk(context).prepareStep(step)).messages[0].content);`;
  expect((await exec(process.execPath, ['--input-type=module', '-e', script])).output).toBe(
    'ContextEvals Hi.\n',
  );
});

it("replaces an earlier export with a preset file's, the user's own modules included", async () => {
  const made = project({
    'server.mjs': SERVER,
    'p/lean.yaml':
      'version: 1\nstrategies:\n  - ./count.cjs\n  - stable_cap: { tokens: 100 }\n  - ./last.ts',
    'p/count.cjs': `const { basename } = require('node:path');
      module.exports = (messages, { state }) => {
        (state.seen ??= new Set()).add(messages.length);
        return messages.with(0, { role: 'system', content: basename('a/' + state.seen.size) });
      };
      module.exports.persists = true;`,
    'p/last.ts': `export default (messages: { role: string }[]) =>
      [messages[0], ...messages.slice(messages.findLastIndex(({ role }) => role === 'user'))];`,
  });
  for (const preset of ['no_history', 'p/lean.yaml'])
    expect(await made.cli(['export', preset, '--out', 'out'])).toMatchObject({ code: 0 });
  expect(made.read('out/README.md')).toMatch(/^# context-lean.*tokens: 100/s);
  const harness = await measured({ preset: join(made.dir, 'p/lean.yaml') }, { messages });
  expect(await served(made)).toEqual(harness.requests);
});

it.each([
  ['openai_compaction', 'new', /done by the vendor's server/],
  ['agent.py:compact', 'new', /is Python/],
  ['http://a:b@127.0.0.1:9/t?k=1', 'new', /http:\/\/127.0.0.1:9\/t is a server/],
  ['dense.yaml', 'new', /embedding model/],
  ['reads.cjs', 'new', /once bundled, it does not load.*__dirname/],
  ['absent.ts', 'new', /there is no file/],
  ['hybrid', '.', /not an earlier export/],
])('refuses %s into %s, with the reason', async (preset, out, reason) => {
  const { cli, dir } = project({
    'dense.yaml': 'version: 1\nretrieval: dense\nstrategies: [hybrid]',
    'reads.cjs': 'const here = __dirname; module.exports = (messages) => here && messages;',
    'package.json': {},
  });
  expect(await cli(['export', preset, '--out', out])).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(reason),
  });
  expect(existsSync(join(dir, out, 'index.js'))).toBe(false);
});

it('the runtime loads nothing of promptfoo, the datasets or the reports', async () => {
  const script = `import { registerHooks } from 'node:module';
    registerHooks({ load: (url, context, next) => (console.log(url), next(url, context)) });
    await import(${JSON.stringify(join(ROOT, 'runtime/index.ts'))});`;
  const { stdout } = await project().exec(process.execPath, ['--input-type=module', '-e', script]);
  const loaded = stdout.match(/^file:.*/gm).map((url) => url.split(ROOT)[1]);
  const owners = new Set(loaded.map((path) => path.replace('/node_modules', '').split('/')[1]));
  expect([...owners].sort()).toEqual([
    '@pydantic',
    'core',
    'fastest-levenshtein',
    'js-tiktoken',
    'retrieval',
    'runtime',
    'strategies',
    'yaml',
    'zod',
  ]);
});
