// What a run shows in the terminal, and then in promptfoo's viewer.
import { mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { dollars } from '../reports/format.ts';
import { CHROMIUM, sharedBrowser } from './support/browser.ts';
import { dataset, probe, smallSession } from './support/conversations.ts';
import { project, ROOT, sharedRun } from './support/project.ts';
import { serve } from './support/serve.ts';
import { startViewer } from './support/viewer.ts';

const ESCAPES = '\x1b[2J\x1b]0;title\x07\x9b1m\u202e';
const CONTROL = /(?!\n)[\p{Cc}\u202e]/u;
const CELL = '.cell:has(.status)';
const TALLY = /\d+ (passed|failed)|\[FAIL\]/;

const session = smallSession('small', { turns: 6, resultTokens: 100 });
session.messages[1].content = `The staging gateway listens ${ESCAPES} on port 9431.`;
session.probes[1].question += ESCAPES;
session.probes.push(
  // It shares no word with its evidence, so the reader finds nothing to quote.
  probe('reworded', 'Whom shall we page?', ['Tamarind']),
  probe('never', 'What colour was my bicycle?', [], { type: 'unanswerable' }),
);
const configOf = (more = {}) => ({
  description: 'Ours',
  providers: ['full_history', 'no_history'].map((label) => ({
    id: `file://${ROOT}/plugin/provider.ts`,
    label,
  })),
  tests: [{ path: `file://${ROOT}/plugin/suite.ts:tests`, config: { datasets: ['../mine.json'] } }],
  prompts: ['{{question}}'],
  extensions: [`file://${ROOT}/plugin/suite.ts:hooks`],
  ...more,
});
const modelSaying = (text) => `export default class {
  id() { return 'scripted'; }
  async callApi() { return { output: ${JSON.stringify(text)}, cost: 0.25 }; }
}`;
const FILES = {
  'mine.json': dataset(session),
  'suite/c.json': configOf(),
  'model.mjs': modelSaying('Port 9431.'),
  'suite/model.mjs': modelSaying('This is the wrong file.'),
};
const MODEL = 'promptfoo:file://model.mjs';

const bare = sharedRun(FILES, ({ promptfoo }) =>
  promptfoo(['eval', '-c', 'suite/c.json', '-o', 'out.json'], { CONTEXT_EVALS_OUT: 'first' }),
);
const commandsOf = (stdout) =>
  [
    ...stdout
      .split('\nResults: ')
      .at(-1)
      .matchAll(/^ {2}(.+)$/gm),
  ].map(([, command]) => command);
const open = sharedBrowser();

it("ends a bare promptfoo run on our table, without promptfoo's count of failures", async () => {
  const { code, output } = await bare();
  expect(code, output).toBe(0);
  expect(output).not.toMatch(TALLY);
  expect(output).not.toMatch(CONTROL);
  expect(output).toMatch(/Writing output to out.json.*\nno_history .*\nResults: first/s);
});

it("shows promptfoo's table when asked, with an overflow as a loss and without a log's escapes", async () => {
  const { promptfoo, json } = project(FILES);
  const args = ['eval', '-c', 'suite/c.json', '--table', '-o', 'out.json'];
  const { output } = await promptfoo(args, { CONTEXT_EVALS_WINDOW: '500' });
  const { response, gradingResult } = json('out.json').results.results.find(
    ({ provider, metadata }) => provider.label === 'full_history' && metadata.probe === 'port',
  );
  expect(response.output).toMatch(/^Lost: the request did not fit.*the window holds 500/s);
  expect(gradingResult.comment).toBe('No session cost: the session stopped early.');
  expect(output).toMatch(TALLY);
  // The table's own colours are these.
  expect(output.replaceAll('\x1b', 'ESC').replace(/ESC\[\d+m/g, '')).not.toMatch(
    /ESC|[\x9b\u202e]/,
  );
});

it("keeps a log's escapes out of analysis.md and the report", async () => {
  const { cli, read } = project({ 'mine.json': dataset({ ...session, id: `odd${ESCAPES}` }) });
  await cli(['run', 'mine.json', '--presets', 'no_history', '--out', 'o']);
  for (const text of [read('o/analysis.md'), read('o/report.html')]) {
    expect(text).toContain('odd ');
    expect(text).not.toMatch(CONTROL);
  }
});

it("keeps a log's escapes out of another command's messages", async () => {
  const broken = { ...session, probes: [probe('absent', 'What?', [`no${ESCAPES}where`])] };
  const { cli } = project({ 'mine.json': dataset(broken) });
  const { code, output } = await cli(['check', 'mine.json']);
  expect([code, output]).toEqual([1, expect.stringContaining('title')]);
  expect(output).not.toMatch(CONTROL);
});

it.skipIf(!CHROMIUM)(
  'says in the viewer what was kept or lost, why, and at what cost',
  async () => {
    const made = await bare();
    // The variable's path starts from the working folder, although the config's folder has such a file too.
    const env = { CONTEXT_EVALS_MODEL: MODEL, CONTEXT_EVALS_PRICES: 'claude-haiku-4-5' };
    const second = await made.cli(['run', '-c', 'suite/c.json', '--out', 'second'], env);
    expect(second.code, second.output).toBe(0);
    const address = await startViewer(commandsOf(made.stdout)[0], made);

    const { page } = await open(`${address}/evals`, { width: 1800 });
    const names = [
      'mine.json · offline · full_history, no_history · window 1,000,000 · first · Ours',
      `mine.json · ${MODEL} · full_history, no_history · window 1,000,000 · second · Ours`,
    ];
    for (const name of names) await page.getByText(name).waitFor();
    const rowsOf = async (name) => {
      await page.goto(`${address}/evals`);
      await page.getByText(name).click();
      await page.locator(CELL).nth(9).waitFor();
      const cells = await page.locator(CELL).allInnerTexts();
      expect(cells.join()).not.toMatch(/\(0\.\d\d\)|I do not have/);
      return (question) => page.locator('tr', { hasText: question }).locator(CELL).allInnerTexts();
    };

    const offline = await rowsOf(names[0]);
    const [kept, lost] = await offline('Which port');
    expect(kept).toMatch(/^PASS.*Kept: the fact reached the model/s);
    expect(lost).toMatch(/^FAIL.*Lost "9431". no_history at call \d+: dropped/s);
    expect((await offline('shall we page'))[0]).toMatch(/^PASS.*Kept: .*not scored/s);
    expect((await offline('bicycle'))[0]).toContain('No fact to keep');
    for (const { strategy, cost_usd, prices } of made.csv('first/sessions.csv')) {
      const cell = strategy === 'full_history' ? kept : lost;
      expect(cell.split('(modelled, not spent)')[1]).toContain(
        `${dollars(+cost_usd)} on ${prices}`,
      );
    }
    expect(made.json('out.json').results.results.filter(({ cost }) => cost)).toEqual([]);

    const answered = await rowsOf(names[1]);
    const [recalled, guessed] = await answered('Which port');
    expect(recalled).toMatch(/^PASS.*Port 9431\..*Kept: .*on claude-haiku-4-5.*Cost: \$0\.25/s);
    expect(guessed).toMatch(/^PASS.*Lost: no_history .* all the same/s);
    expect((await answered('What checksum'))[0]).toMatch(/^FAIL.*the model missed it.*Kept: /s);
  },
);

it("scores a cell by the user's assertions too, which see a model's answer alone", async () => {
  const oneOfTwo = ['Port', 'absent'].map((value) => ({ type: 'contains', value }));
  const assert = [
    { type: 'equals', value: 'Port 9431.' },
    { type: 'assert-set', threshold: 0.5, assert: oneOfTwo },
  ];
  const { promptfoo, json } = project({
    ...FILES,
    'suite/model.mjs': FILES['model.mjs'],
    'suite/c.json': configOf({ defaultTest: { assert } }),
  });
  const args = ['eval', '-c', 'suite/c.json', '-o', 'out.json', '--description', 'Mine'];
  await promptfoo(args, { CONTEXT_EVALS_MODEL: MODEL });
  const { config, results } = json('out.json');
  expect(config.description).toBe('Mine');
  const scores = (id) =>
    results.results.filter(({ metadata }) => metadata.probe === id).map(({ score }) => score);
  expect([scores('port'), scores('checksum')]).toEqual([
    [1, 1],
    [0, 0],
  ]);
});

it('takes a relative model file beside a dataset, caches it, and prints commands that work', async () => {
  const { cli, exec, json } = project(FILES);
  const args = ['run', 'mine.json', '--presets', 'sliding_window', '--model', MODEL, '--out'];
  const { code, output } = await cli([...args, "it's here"]);
  expect(code, output).toBe(0);
  expect(output).not.toMatch(TALLY);
  expect(json("it's here/run.json").model).toBe(MODEL);

  const [view, gate] = commandsOf(output);
  expect(view).toMatch(/ view$/);
  expect(await exec('sh', ['-c', gate])).toMatchObject({ code: 0 });
  expect(json('evals/baseline.json').results).toHaveProperty('sliding_window');

  const again = await cli([...args, 'again']);
  expect(json('again/summary.json').spentUsd).toBe(0);
  // That command would now replace the user's baseline.
  expect(commandsOf(again.stdout)).toEqual([view]);
});

it('names npx where it finds the programs, and offers no baseline from a filtered run', async () => {
  const { dir, exec, promptfoo } = project(FILES);
  mkdirSync(join(dir, 'node_modules/.bin'), { recursive: true });
  symlinkSync(join(ROOT, 'node_modules/.bin/promptfoo'), join(dir, 'node_modules/.bin/promptfoo'));
  const { stdout } = await promptfoo(['eval', '-c', 'suite/c.json', '--filter-first-n', '1']);
  expect(commandsOf(stdout)).toEqual(['npx promptfoo view']);
  const help = await exec('sh', ['-c', 'npx promptfoo view --help'], {
    npm_config_offline: 'true',
  });
  expect(help.stdout).toContain('Usage: promptfoo view');
});

it('says what the lab lacks without a model, and prints a command that finishes it', async () => {
  const { cli, exec, json } = project();
  const { stdout } = await cli(['run', 'lab']);
  const NOTE = /These need a model: .*fact_recall, compaction_summaries/;
  expect(stdout.replace(/\s+/g, ' ')).toMatch(NOTE);
  expect(stdout).toContain('ollama pull qwen3:4b');

  // A contract server stands in for Ollama.
  const { url } = await serve({ reply: () => ({ text: 'Noted.' }) });
  const local = await exec('sh', ['-c', commandsOf(stdout).at(-1)], {
    CONTEXT_EVALS_BASE_URL: url,
  });
  expect(local.code, local.output).toBe(0);
  expect(local.stdout.replace(/\s+/g, ' ')).not.toMatch(NOTE);
  const { model, presets } = json('runs/latest/summary.json');
  expect(model).toBe('ollama:qwen3:4b');
  expect(presets.filter(({ statuses }) => statuses.overflow)).toEqual([]);
});
