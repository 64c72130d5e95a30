import { expect, it } from 'vitest';
import { dataset, smallSession } from './support/conversations.ts';
import { ROOT, sharedRun } from './support/project.ts';

const strategy = (body) => `export default (messages) => ${body};`;
const COUNTER = strategy(
  "[{ ...messages[0], content: messages[0].content + ' Step ' + messages.length }, ...messages.slice(1)]",
);
const sessions = (...ids) => dataset(...ids.map((id) => smallSession(id, { turns: 20 })));
const CONFIG = {
  providers: [
    { id: `file://${ROOT}/plugin/provider.ts`, label: 'mine', config: { preset: 'mine.mjs' } },
  ],
  tests: [{ path: `file://${ROOT}/plugin/suite.ts:tests`, config: { datasets: ['d.json'] } }],
  prompts: ['{{question}}'],
  extensions: [`file://${ROOT}/plugin/suite.ts:hooks`],
};
const flat = (text) => text.replace(/\s+/g, ' ');
const RUN = ['run', 'd.json', '--presets', 'mine.mjs'];

const counted = sharedRun(
  {
    'd.json': sessions('a', 'b'),
    'mine.mjs': strategy('messages'),
    'promptfooconfig.json': CONFIG,
  },
  async ({ cli, write, read }) => {
    await cli([...RUN, '--out', 'plain']);
    await cli(['gate', 'plain', '--baseline', 'b.json', '--update']);
    write('mine.mjs', COUNTER);
    const ended = await cli([...RUN, '--baseline', 'b.json', '--out', 'counter']);
    return { ...ended, analysis: read('counter/analysis.md') };
  },
);

it('exits 100 for a step counter in the system prompt, which loses no fact, and names the call', async () => {
  const { code, stdout, analysis } = await counted();
  expect(code).toBe(100);
  expect(flat(stdout)).toMatch(/mine cost: \d+\.\d times as much, and 10% more is allowed/);
  expect(flat(stdout)).toContain(
    'The cache first breaks at call 2, where the system prompt changes.',
  );
  expect(analysis).toMatch(/^## Gate: regression, against b\.json\.\n/);
  expect(analysis).toContain('| mine | passed | 0 probes lost');
});

it('keeps one verdict at the top of analysis.md, and never an outdated one', async () => {
  const { cli, read, analysis } = await counted();
  const gate = async (...more) => {
    const { code } = await cli(['gate', 'counter', ...more]);
    return [code, read('counter/analysis.md').match(/^## Gate: \w+/gm)];
  };
  await gate('--baseline', 'b.json');
  expect(read('counter/analysis.md')).toBe(analysis);
  expect(await gate('--baseline', 'b.json', '--cost-tolerance', '5000%')).toEqual([
    0,
    ['## Gate: passed'],
  ]);
  expect(await gate('--baseline', 'absent.json')).toEqual([1, ['## Gate: failed']]);
  expect(await gate('--baseline', 'new.json', '--update')).toEqual([0, null]);
  expect(read('counter/analysis.md')).toBe(analysis.slice(analysis.indexOf('# context-evals')));
});

it('holds a bare promptfoo eval to the tolerance that the baseline stores', async () => {
  const { cli, promptfoo } = await counted();
  await cli(['gate', 'plain', '--baseline', 'lax.json', '--update', '--cost-tolerance', '5000%']);
  const { code, stdout } = await promptfoo(['eval', '--no-table'], {
    CONTEXT_EVALS_BASELINE: 'lax.json',
  });
  expect([code, stdout]).toEqual([0, expect.stringContaining('Gate: passed')]);
});

it('refuses a tolerance that makes no sense', async () => {
  const { cli } = await counted();
  const refusals = [
    ...['10', '-5%', 'Infinity', ''].map((value) => `--cost-tolerance=${value}`),
    '--served-tolerance=100%',
  ].map((flag) => cli(['gate', 'counter', '--baseline', 'b.json', flag]));
  for (const ended of await Promise.all(refusals))
    expect(ended).toMatchObject({ code: 1, stderr: expect.stringMatching(/is invalid\. Give/) });
});

it('lists what is new, fails on what is gone, and says what an update accepts', async () => {
  const { cli, write } = await counted();
  write('more.json', sessions('a', 'b', 'c'));
  write('same/mine.mjs', strategy('messages'));
  const grown = await cli([
    'run',
    'more.json',
    '--presets',
    'same/mine.mjs,no_history',
    '--baseline',
    'b.json',
    '--out',
    'more',
  ]);
  expect(grown.code).toBe(0);
  expect(grown.stdout).toMatch(
    /Gate: passed.*\nNew, .*1 preset \(no_history\)\.\nNew, .*1 session \(c\)\./,
  );

  await cli(['gate', 'more', '--baseline', 'more-b.json', '--update']);
  const gate = (run, ...more) => cli(['gate', run, '--baseline', 'more-b.json', ...more]);
  expect(await gate('plain')).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('gone: this run lacks 1 session (c)'),
  });
  expect(flat((await gate('counter', '--update')).stdout)).toMatch(
    /Accepted: mine cost: .* times as much.* lacks 1 preset \(no_history\).* lacks 1 session \(c\)/,
  );
  expect((await gate('counter')).code).toBe(0);
});
