import { join } from 'node:path';
import { expect, it } from 'vitest';
import { shippingOf } from '../reports/decide/shipping.ts';
import { loadRun } from '../reports/saved-run.ts';
import { accessibilityFaults, CHROMIUM, sharedBrowser } from './support/browser.ts';
import { dataset, smallSession } from './support/conversations.ts';
import { onPath } from './support/on-path.ts';
import { CLI, ROOT, sharedRun } from './support/project.ts';

const sessions = Array.from({ length: 8 }, (_, index) => smallSession(`s${index}`, { turns: 4 }));
const PYTHON = onPath('python3');
const presets = {
  cap: { preset: 'cap.yaml' },
  window: { preset: 'sliding_window', settings: { messages: 4 } },
  recency: {},
  own: { preset: "it's mine.mjs" },
  mixed: { preset: 'mixed.yaml' },
  listed: { strategies: ['stable_cap', "./it's mine.mjs"] },
  summary: { preset: 'compaction', settings: { trigger: 500, keep: 2, prompt: 'Be ``` “brief”' } },
  langchain_trim: {},
  ...(PYTHON && { python: { preset: 'mine.py:keep' } }),
};
const configOf = (labels) => ({
  prompts: ['{{question}}'],
  providers: labels.map((label) => ({
    id: `file://${ROOT}/plugin/provider.ts`,
    label,
    config: presets[label],
  })),
  tests: [
    {
      path: `file://${ROOT}/plugin/suite.ts:tests`,
      config: { datasets: ['d.json'], window: 30_000, prices: ['claude-sonnet-5-5'] },
    },
  ],
  extensions: [`file://${ROOT}/plugin/suite.ts:hooks`],
});
const whole = sharedRun(
  {
    'd.json': dataset(...sessions),
    'cap.yaml': 'version: 1\nstrategies:\n  - stable_cap: { tokens: 60 }\n',
    'mixed.yaml': 'version: 1\nstrategies:\n  - stable_cap\n  - "./it\'s mine.mjs"\n',
    "it's mine.mjs": `export default (all) => all.slice(all.findLastIndex(({ role }) => role === 'user'));`,
    'mine.py': 'def keep(messages):\n    return messages\n',
    'all.json': configOf(Object.keys(presets)),
    'two.json': configOf(['cap', 'window']),
    'node_modules/context-evals/package.json': {
      type: 'module',
      exports: { './runtime': './r.js' },
    },
    'node_modules/context-evals/r.js': `export * from ${JSON.stringify(join(ROOT, 'runtime/index.ts'))};`,
  },
  async ({ promptfoo }) => {
    const [all, two] = await Promise.all([
      promptfoo(['eval', '--no-table', '-c', 'all.json', '--filter-first-n', '1'], {
        CONTEXT_EVALS_OUT: 'all',
        PROMPTFOO_CONFIG_DIR: '.all',
      }),
      promptfoo(['eval', '--no-table', '-c', 'two.json', '-o', 'two.out.json'], {
        CONTEXT_EVALS_OUT: 'two',
      }),
    ]);
    expect([all.code, two.code], all.output + two.output).toEqual([0, 0]);
  },
);

/** Runs printed lines as a user would, and gives the request that they prepare. */
async function prepared({ command, code }, { exec, write }, history) {
  if (command) {
    const line = command.replace('npx context-evals', `"${process.execPath}" "${CLI}"`);
    expect((await exec('sh', ['-c', line])).stderr).toBe('');
  }
  const given = `const [history, tools, complete] = [${JSON.stringify(history)}, [], async () => 'In short.'];`;
  write('agent.mjs', `${given}\n${code}\nconsole.log(JSON.stringify(messages));`);
  const { stdout, stderr } = await exec(process.execPath, ['agent.mjs']);
  expect(stderr).toBe('');
  return JSON.parse(stdout);
}

it.each(['cap', 'window', 'recency', 'own', 'mixed', 'summary'])(
  'the code for %s runs, and sends what was measured',
  async (name) => {
    const made = await whole();
    const run = loadRun(join(made.dir, 'all'));
    const { request, session, probe } = run.cells.find(({ preset }) => preset === name);
    const recorded = run.conversations.get(session);
    const history = [...recorded.slice(0, probe.after + 1), request.at(-1)];
    const sent = await prepared(shippingOf(name, run), made, history);
    const measured = request.map((part) => (typeof part === 'number' ? recorded[part] : part));
    const contents = (messages) => messages.map(({ content }) => content);
    if (name === 'summary') expect(contents(sent).join()).toContain('In short.');
    else expect(contents(sent)).toEqual(contents(measured));
  },
);

it("the code carries the logs' model and the user's own prices", async () => {
  const made = await whole();
  const run = loadRun(join(made.dir, 'all'));
  const [sheet] = run.manifest.prices;
  const prices = [{ ...sheet, rates: { ...sheet.rates, input: 7.25 } }];
  const manifest = { ...run.manifest, prices, tokensOf: sheet.id };
  const shipping = shippingOf('recency', { ...run, manifest });
  expect(shipping.code).toMatch(/"recency", .*model: "claude-sonnet-5-5", prices: .*"input":7.25/);
  expect(await prepared(shipping, made, sessions[0].messages)).toEqual(sessions[0].messages);
});

it.each([
  ['langchain_trim', "another library's code"],
  ['listed', 'List its strategies in a preset file'],
  ...(PYTHON ? [['python', 'is Python']] : []),
])('%s gets no code, and the reason', async (name, reason) => {
  const run = loadRun(join((await whole()).dir, 'all'));
  expect(shippingOf(name, run)).toMatchObject({
    code: null,
    notes: [expect.stringContaining(reason)],
  });
});

it.each([
  ['--filter-failing', 'two.out.json'],
  ['--filter-providers', 'cap'],
])('after %s, it asks for the whole run', async (...filter) => {
  const { promptfoo, json } = await whole();
  const { stdout } = await promptfoo(['eval', '--no-table', '-c', 'two.json', ...filter], {
    CONTEXT_EVALS_OUT: filter[0].slice(2),
  });
  expect(stdout).toContain('No recommendation from a filtered run');
  expect(json(`${filter[0].slice(2)}/summary.json`).recommendation).toMatchObject({
    preset: null,
    settled: false,
  });
});

const open = sharedBrowser();
it.skipIf(!CHROMIUM)(
  'the page gives the answers of analysis.md, and code that runs (needs Chromium)',
  async () => {
    const made = await whole();
    const { page } = await open(join(made.dir, 'two/report.html'), { width: 390 });
    expect(await page.textContent('h1')).toMatch(/^Use cap: it keeps/);
    const titles = [
      'Reason',
      'Runner-up',
      'Limits',
      'What would change it',
      'Its cost',
      'To use it',
    ];
    expect(await page.locator('.answer b').allTextContents()).toEqual(
      titles.map((title) => `${title}.`),
    );
    const written = made.read('two/analysis.md').replaceAll('\\', '');
    const changes = await page.locator('.answer li').allTextContents();
    expect(changes.join()).toMatch(/^Pauses.*Prices.*The window/);
    for (const change of changes) expect(written).toContain(change);
    const code = await page.innerText('.answer pre');
    const { messages } = sessions[0];
    const sent = await prepared({ command: null, code }, made, messages);
    expect(JSON.stringify(sent).length).toBeLessThan(JSON.stringify(messages).length / 2);
    expect(await accessibilityFaults(page)).toEqual([]);
    expect(await page.evaluate('document.documentElement.scrollWidth')).toBe(390);

    const filtered = await open(join(made.dir, 'all/report.html'));
    expect(await filtered.page.textContent('h1')).toMatch(/^No recommendation from a filtered run/);
    expect(await filtered.page.locator('.answer pre').count()).toBe(0);
  },
);
