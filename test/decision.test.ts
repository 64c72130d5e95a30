import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { parse } from 'yaml';
import { accessibilityFaults, CHROMIUM, sharedBrowser } from './support/browser.ts';
import { dataset, smallSession } from './support/conversations.ts';
import { onPath } from './support/on-path.ts';
import { project, ROOT, sharedRun } from './support/project.ts';
import { serve } from './support/serve.ts';
import { assistant, call, result, user } from './support/vendor-fixtures.ts';

const sessions = (count, options) =>
  dataset(
    ...Array.from({ length: count }, (_, index) =>
      smallSession(`s${index}`, { turns: 6 + index, ...options }),
    ),
  );
const PRESETS = ['--presets', 'full_history,sliding_window,compaction'];

const MARKUP =
  '</script></pre><img src="http://127.0.0.1:9/x" onerror="window.hit=1"><script>window.hit=1</script>';
const marked = smallSession(`s${MARKUP}`);
marked.messages[1].content += ` ${MARKUP}`;
marked.probes[0].question += ` ${MARKUP}`;
const whole = sharedRun({ 'd.json': dataset(marked, ...sessions(2).sessions) }, ({ cli }) =>
  cli(['run', 'd.json', ...PRESETS, '--out', 'one']),
);

it('merged shards give the summary of one run, which can be repriced and gated', async () => {
  const { cli, read, json, csv } = await whole();
  const run = (...more) => cli(['run', 'd.json', ...PRESETS, ...more]);
  await Promise.all([run('--shard', '1/2', '--out', 'a'), run('--shard', '2/2', '--out', 'b')]);
  expect((await cli(['report', 'b', 'a', '--out', 'both'])).code).toBe(0);
  for (const file of ['summary.json', 'results.csv', 'sessions.csv'])
    expect(read(`both/${file}`)).toBe(read(`one/${file}`));

  await cli(['gate', 'one', '--baseline', 'base.json', '--update']);
  expect((await cli(['gate', 'both', '--baseline', 'base.json'])).code).toBe(0);
  expect(await cli(['report', 'a', '--out', 'half'])).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('Shard 2 of 2 is missing'),
  });
  expect((await cli(['gate', 'half', '--baseline', 'base.json'])).code).toBe(1);
  expect((await cli(['report', 'a', 'a'])).stderr).toContain('in an earlier run too');

  const limited = await cli(['gate', 'both', '--baseline', 'base.json', '--max-context', '5000'], {
    GITHUB_STEP_SUMMARY: 'step.md',
  });
  expect(limited.code).toBe(100);
  expect(read('both/junit.xml')).toMatch(
    /name="compaction peak context"><failure message="[\d,]+, and the limit is 5,000"/,
  );
  expect(read('step.md')).toContain('| sliding_window | passed |');

  await cli([
    'report',
    'both',
    '--prices',
    'gpt-6-luna',
    '--turns-per-day',
    '10',
    '--min-recall',
    '30%',
  ]);
  expect(new Set(csv('both/sessions.csv').map(({ prices }) => prices))).toEqual(
    new Set(['gpt-6-luna']),
  );
  const [cost] = json('both/summary.json').presets[0].costs;
  expect(cost.monthlyUsd).toBeCloseTo(cost.perTurnUsd * 300, 10);
  expect(read('both/analysis.md')).toContain('leads, with kept of at least 30%');
});

it("gates a model's run by a paired test, with inconclusive as a third verdict", async () => {
  let forgets = 0;
  const server = await serve({
    reply: ({ text }) =>
      text.includes(`part ${13 - forgets}.`) && forgets ? 'No idea.' : '9431 zq-77120 Tamarind',
  });
  const { cli, read } = project({ 'd.json': sessions(8, { resultTokens: 20 }) });
  const run = (...more) =>
    cli([
      'run',
      'd.json',
      '--presets',
      'full_history',
      '--model',
      'openai:m',
      '--base-url',
      server.url,
      '--no-cache',
      ...more,
    ]);
  await run();
  await cli(['gate', 'runs/latest', '--baseline', 'b.json', '--update']);
  // Session n has parts 0 to 5 + n, so this many sessions lose every fact.
  forgets = 2;
  expect(await run('--baseline', 'b.json')).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('Gate: inconclusive'),
  });
  expect(read('runs/latest/junit.xml')).toContain('<skipped');
  forgets = 7;
  expect(await run('--baseline', 'b.json')).toMatchObject({
    code: 100,
    stdout: expect.stringContaining('21 probes lost'),
  });
});

it('tune chooses on one half, reports on the other, and writes a preset that runs', async () => {
  const { cli, read, json } = project({ 'd.json': sessions(4) });
  const { code, stdout } = await cli([
    'tune',
    'd.json',
    '--min-recall',
    '0.9',
    '--window',
    '4000',
    '--out',
    't',
  ]);
  expect([code, stdout]).toEqual([0, expect.stringContaining('It meets the constraint there too')]);
  const ids = (half) => json(`t/${half}/run.json`).sessions.map(({ id }) => id);
  expect([ids('first'), ids('second')]).toEqual([
    ['s0', 's2'],
    ['s1', 's3'],
  ]);
  const qualified = json('t/first/summary.json').presets.filter(
    ({ kept, costs }) => kept.value >= 0.9 && costs[0].perTurnUsd,
  );
  const cheapest = Math.min(...qualified.map(({ costs }) => costs[0].perTurnUsd));
  expect(
    qualified.find(({ name }) => name === parse(read('t/preset.yaml')).name).costs[0].perTurnUsd,
  ).toBe(cheapest);
  expect(
    (await cli(['run', 'd.json', '--presets', 't/preset.yaml', '--window', '4000'])).stdout,
  ).toMatch(/ 100% /);
});

it('tune holds served calls to the floor where sessions have needs', async () => {
  const needy = (id) => ({
    id,
    messages: [
      ...smallSession(id, { turns: 6 }).messages,
      user('Verify the release.'),
      assistant(null, call('last', 'verify', '{"checksum":"zq-77120"}')),
      result('last', 'Verified.'),
      assistant('Done.'),
    ],
  });
  const { cli, json } = project({ 'd.json': dataset(needy('a'), needy('b')) });
  const { code, stdout } = await cli(['tune', 'd.json', '--min-recall', '1', '--out', 't']);
  expect([code, stdout]).toEqual([0, expect.stringContaining('applies to served calls')]);
  const { presets, recommendation } = json('t/first/summary.json');
  const served = Object.fromEntries(presets.map(({ name, served }) => [name, served.value]));
  expect([served[recommendation.preset], served['sliding_window-10']]).toEqual([1, 0]);
  expect(stdout).toContain('- recency serves 100% of 1 call');
});

it('tune says when nothing qualifies', async () => {
  const { cli } = project({ 'd.json': sessions(2, { turns: 1, resultTokens: 20 }) });
  const impossible = await cli([
    'tune',
    'd.json',
    '--min-recall',
    '1',
    '--max-cost',
    '0.0000001',
    '--out',
    'u',
  ]);
  expect(impossible.stdout).toContain('Nothing qualifies');
});

const open = sharedBrowser();
it.skipIf(!CHROMIUM)(
  'the report leads from a lost fact to its cause, offline, and runs no markup (needs Chromium)',
  async () => {
    const { dir } = await whole();
    const { page, noise } = await open(join(dir, 'one/report.html'), { width: 390 });
    expect(await accessibilityFaults(page)).toEqual([]);
    expect(await page.textContent('h1')).toMatch(/^Too little data to recommend a preset/);
    expect(await page.locator('svg[role=img]').count()).toBe(8);

    await page.locator('.result.miss').first().click();
    await page.click('dialog summary');
    await page.waitForSelector('dialog details details');
    await page.locator('dialog details').last().click();
    const text = await page.textContent('dialog');
    expect(text).toMatch(
      /sliding_window at call \d+: dropped.*message 1 of 47, user.*The request: 2\d messages/s,
    );
    expect(text).toContain(MARKUP);
    expect(await page.textContent('dialog mark')).toBe('9431');
    expect(
      await page.evaluate(
        '[window.hit, document.images.length, document.documentElement.scrollWidth]',
      ),
    ).toEqual([undefined, 0, 390]);
    expect(noise).toEqual([]);
  },
);

it.skipIf(!onPath('actionlint'))('the workflow passes actionlint (needs actionlint)', () => {
  expect(
    execFileSync('actionlint', [join(ROOT, 'cli/templates/context-evals.yml')], {
      encoding: 'utf8',
    }),
  ).toBe('');
});
