import { expect, it } from 'vitest';
import { dataset, smallSession } from './support/conversations.ts';
import { project, ROOT } from './support/project.ts';
import { serve } from './support/serve.ts';
import { TEMPLATE_TEXT } from './support/vendor-fixtures.ts';

const HAIKU = 'anthropic:claude-haiku-4-5';
const preset = (model) => ({ version: 1, strategies: [{ compaction: { model } }] });
const data = () =>
  project({
    'd.json': dataset(smallSession()),
    'cheap.json': preset(HAIKU),
    'local.json': preset('openai:mystery'),
    'keyless.json': preset('deepseek:deepseek-flash'),
  });
const online = ({ url }) => ['--model', 'anthropic:claude-sonnet-5-5', '--base-url', url];
const run = (presets, ...more) => ['run', 'd.json', '--presets', presets, ...more];

it('offline, sends nothing, and prices a summary by its own sheet or not at all', async () => {
  const server = await serve({ reply: () => 'Notes.' });
  const { cli, csv, read, write } = data();
  const env = { ANTHROPIC_BASE_URL: server.url, OPENAI_BASE_URL: server.url };
  const { code, stdout } = await cli(run('compaction,cheap.json,local.json', '--out', 'o'), env);
  expect([code, server.requests]).toEqual([0, []]);
  expect(stdout).toMatch(/local.*unknown/);
  expect(stdout).toMatch(/no\s+price\s+is\s+known\s+for\s+openai:mystery/);
  expect(read('o/report.html') + read('o/analysis.md')).not.toMatch(/[$",> ]NaN\b/);

  const costs = async (prices) => {
    await cli(['report', 'o', '--prices', prices]);
    return csv('o/sessions.csv')
      .filter((row) => row.prices === 'free')
      .map((row) => row.cost_usd);
  };
  const free = { id: 'free', rates: { input: 0, output: 0 } };
  write('free.json', { version: 1, sheets: [free] });
  const [own, cheap, local] = await costs('free.json');
  expect([Number(own), Number(cheap) > 0.005, local]).toEqual([0, true, '']);
  write('both.json', {
    version: 1,
    sheets: [free, { id: 'mystery', extends: 'claude-haiku-4-5' }],
  });
  expect(await costs('both.json')).toEqual([own, cheap, cheap]);
});

it('a dry run foretells the named model, and a run pays each model its own price', async () => {
  const usage = { input: 10_000, output: 100 };
  const server = await serve({ reply: () => ({ text: 'Notes.', usage }) });
  const { cli, json } = data();
  const dry = await cli(run('cheap.json', ...online(server), '--dry-run'));
  expect(dry.stdout).toMatch(/sonnet-5-5: 3 calls.*haiku-4-5: \d calls/s);
  expect((await cli(run('cheap.json', ...online(server), '--no-cache'))).code).toBe(0);
  const [summaries, answers] = [/haiku/, /sonnet/].map((name) =>
    server.requests.filter(({ body }) => name.test(body.model)),
  );
  expect(summaries.length).toBeGreaterThan(0);
  expect(summaries.filter(({ text }) => !text.includes('<transcript>'))).toEqual([]);
  expect(answers).toHaveLength(3);
  const spent = summaries.length * 0.0105 + 3 * 0.021;
  expect(json('runs/latest/summary.json').spentUsd).toBeCloseTo(spent, 6);
});

it.each([
  ['keyless.json', [], /DEEPSEEK_API_KEY is not set/],
  ['local.json', ['--max-spend', '1'], /openai:mystery is unknown/],
  ['cheap.json', ['--max-spend', '0.001'], /Raise\s+--max-spend/],
])('%s %j stops before the first call', async (file, flags, message) => {
  const server = await serve({ reply: () => 'Notes.' });
  const { code, output } = await data().cli(run(file, ...online(server), ...flags));
  expect([code, server.requests]).toEqual([1, []]);
  expect(output).toMatch(message);
});

it("a prompt in a bare promptfoo config is sent as written, past promptfoo's templates", async () => {
  const server = await serve({ reply: () => 'Notes.' });
  const { promptfoo, write } = data();
  const prompts = [
    `${TEMPLATE_TEXT.join(' ')} {{question}}`,
    'file://notes.txt {{ env.PATH | upper }}',
  ];
  const id = `file://${ROOT}/plugin/provider.ts`;
  const settings = { datasets: ['d.json'], model: HAIKU, 'base-url': server.url };
  write('c.json', {
    providers: [
      {
        id,
        config: {
          preset: 'compaction',
          settings: { prompt: prompts[0], model: '{{ env.WRITER }}' },
        },
      },
      { id, label: 'b', config: { strategies: [{ compaction: { prompt: prompts[1] } }] } },
    ],
    tests: [{ path: `file://${ROOT}/plugin/suite.ts:tests`, config: settings }],
    prompts: ['{{question}}'],
    extensions: [`file://${ROOT}/plugin/suite.ts:hooks`],
  });
  const { code, output } = await promptfoo(['eval', '-c', 'c.json', '--no-cache'], {
    WRITER: HAIKU,
  });
  expect(code, output).toBe(0);
  for (const prompt of prompts)
    expect(server.requests.filter(({ text }) => text.includes(prompt))).toHaveLength(1);
});
