import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { accessibilityFaults, CHROMIUM, sharedBrowser } from './support/browser.ts';
import { sharedRun } from './support/project.ts';

const MARKUP = '"></code></style><img src=x onerror=window.hit=1><script>window.hit=1</script>';
/** Each piece of the logs' text holds this word, so one search finds a leak of any. */
const SECRET = /zebra/i;
const TEXTS = {
  project: `/zebra/${'w'.repeat(70)}<b>project</b>`,
  tool: 'mcp__zebra__<i>search</i>',
  input: `zebra ${MARKUP}`,
  model: 'zebra-<u>model</u>',
  value: 'src/zebra/ledger_7731.ts',
  instruction: 'Never push zebra <s>drafts</s> to main.',
  skipped: 'zebra-&lt;list.json',
};

/** A Claude Code log with ten-minute pauses, a cache break and a compaction. */
function log(id, { model = 'claude-opus-4-5', ...fields } = {}) {
  const records = [];
  let [seconds, context] = [0, 0];
  const add = (type, rest) => {
    seconds += 5;
    records.push({
      type,
      uuid: `${id}-${records.length}`,
      parentUuid: records.at(-1)?.uuid ?? null,
      sessionId: id,
      cwd: TEXTS.project,
      timestamp: new Date(Date.UTC(2026, 2, 2, 10, 0, seconds)).toISOString(),
      ...fields,
      ...rest,
    });
  };
  const user = (content, rest) => add('user', { message: { role: 'user', content }, ...rest });
  const step = (name, input, { isCached = true } = {}) => {
    const call = `${id}-call-${records.length}`;
    const read = isCached ? context : 0;
    context = context ? context + 4000 : 20_000;
    const usage = {
      input_tokens: 0,
      cache_read_input_tokens: read,
      cache_creation_input_tokens: context - read,
      output_tokens: 100,
    };
    const content = [{ type: 'tool_use', id: call, name, input }];
    add('assistant', { message: { id: call, role: 'assistant', model, content, usage } });
    const found = `${TEXTS.value}\n${'zebra result '.repeat(1200)}`;
    user([{ type: 'tool_result', tool_use_id: call, content: found }]);
  };
  user(`Mend the zebra ledger. ${TEXTS.instruction}`);
  step(TEXTS.tool, { query: TEXTS.input });
  for (let turn = 0; turn < 8; turn++) {
    if (turn % 2) seconds += 600;
    step('Bash', { command: `zebra ${turn}` }, { isCached: turn % 2 === 0 && turn !== 4 });
  }
  add('system', { subtype: 'compact_boundary' });
  user('The zebra ledger is half mended.', { isCompactSummary: true });
  context = 0;
  step('Read', { file_path: TEXTS.value });
  step('Bash', { command: 'zebra done' });
  return records.map((record) => JSON.stringify(record)).join('\n');
}

const audited = sharedRun(
  {
    'zebra-logs/zebra-main.jsonl': log('zebra-main'),
    'zebra-logs/zebra-main/subagents/agent-zebra.jsonl': log('zebra-agent', {
      sessionId: 'zebra-main',
      agentId: 'zebra',
      isSidechain: true,
    }),
    "zebra-logs/zebra's&other.jsonl": log('zebra-other', { model: TEXTS.model }),
    'zebra-logs/zebra-damaged.jsonl': `{"zebra":\n${log('zebra-damaged')}`,
    [`zebra-logs/${TEXTS.skipped}`]: { zebra: 1 },
  },
  async ({ cli }) => {
    for (const more of [['whole'], ['shared', '--no-text']])
      expect(await cli(['audit', 'zebra-logs', '--out', ...more])).toMatchObject({ code: 0 });
  },
);

/** Every number of an audit, with its place. */
const figuresOf = (value, path = '') =>
  typeof value === 'number'
    ? [`${path} ${value}`]
    : Object.entries(value && typeof value === 'object' ? value : {})
        .flatMap(([key, inner]) => figuresOf(inner, `${path}/${key}`))
        .sort();

it('--no-text leaves all text of the logs out of both files, and keeps every figure', async () => {
  const { read, json } = await audited();
  for (const text of Object.values(TEXTS))
    expect(read('whole/audit.json').includes(JSON.stringify(text).slice(1, -1)), text).toBe(true);
  expect(read('whole/audit.html')).toMatch(SECRET);
  for (const file of ['shared/audit.json', 'shared/audit.html']) {
    expect(read(file)).not.toMatch(SECRET);
    expect(read(file)).not.toContain('context-evals-test-');
  }

  const shared = json('shared/audit.json');
  expect(figuresOf(shared)).toEqual(figuresOf(json('whole/audit.json')));
  const ids = shared.sessions.map(({ id }) => id);
  expect(new Set(ids).size).toBe(4);
  expect(ids).toContain(shared.sessions.find(({ parent }) => parent).parent);
  expect(ids).toContain(shared.breaks[0].session);
  expect(shared.tools.map(({ tool }) => tool).sort()).toEqual(['Bash', 'Read', 'tool-1']);
  expect(shared.by_model.map(({ name }) => name)).toEqual(['claude-opus-4-5', 'model-1']);
});

describe.skipIf(!CHROMIUM)("the audit's page (needs Chromium)", () => {
  const openFile = sharedBrowser();
  const open = async (folder, view) =>
    openFile(join((await audited()).dir, folder, 'audit.html'), view);
  const unfold = (page) =>
    page.evaluate("for (const one of document.querySelectorAll('details')) one.open = true");

  it.each([
    [1280, 'light'],
    [1280, 'dark'],
    [390, 'light'],
    [320, 'dark'],
  ])('fits %i px in %s, passes axe and fetches nothing', async (width, colorScheme) => {
    const { page, noise } = await open('whole', { width, colorScheme });
    await unfold(page);
    expect(await accessibilityFaults(page)).toEqual([]);
    expect(await page.evaluate('document.documentElement.scrollWidth')).toBe(width);
    expect(await page.evaluate('getComputedStyle(document.body).backgroundColor')).toBe(
      colorScheme === 'light' ? 'rgb(255, 255, 255)' : 'rgb(18, 21, 26)',
    );
    const sideways = await page
      .locator('.overflows .scroll')
      .evaluateAll((boxes) => boxes.map((box) => box.ariaLabel));
    expect(sideways).toEqual(width < 1280 ? ['Sessions'] : []);
    expect(noise).toEqual([]);
  });

  it('answers in order, with the figures of audit.json, and needs no script for it', async () => {
    const { totals, parts, advice } = (await audited()).json('whole/audit.json');
    const { page } = await open('whole', { javaScriptEnabled: false });
    const money = (amount) => `$${amount.toFixed(2)}`;
    expect(await page.textContent('h1')).toBe(`At least ${money(totals.cost_usd)} at list prices`);
    expect(await page.textContent('header')).toMatch(
      /44 calls in 3 sessions and 1 sub-agent.*not your bill.*Unpriced: 11 calls.*1 file could not be read whole/s,
    );
    expect(await page.locator('main h2').allTextContents()).toEqual([
      'Where the money went',
      'What to change',
      'What compaction lost',
      'Which sessions',
    ]);
    expect(await page.locator('.parts b').allTextContents()).toEqual(
      Object.values(parts).map(money),
    );
    const changes = await page.textContent('#what-to-change');
    expect(changes).toContain('Use the 1-hour cache');
    for (const { setting, caveat } of advice) expect(changes).toContain(`${setting}${caveat}`);
    expect(await page.textContent('#what-compaction-lost')).toMatch(
      /4 compactions.*52,000 → 20,000 tokens/s,
    );
  });

  it("shows the logs' text as text", async () => {
    const { page, noise } = await open('whole');
    await unfold(page);
    const shown = await page.innerText('body');
    const { project, ...others } = TEXTS;
    for (const text of [project.slice(-30), ...Object.values(others)])
      expect(shown).toContain(text);
    expect(await page.locator('img, u, s, main script, i:not(:empty)').count()).toBe(0);
    expect([await page.evaluate('window.hit'), noise]).toEqual([undefined, []]);
  });

  it.each(['whole', 'shared'])(
    'leads from a cache break to its timeline, in %s',
    async (folder) => {
      const { page } = await open(folder, { width: 390 });
      const broken = await page
        .locator('a')
        .evaluateAll((links) =>
          links.filter(({ hash }) => !document.getElementById(hash.slice(1))),
        );
      expect(broken).toEqual([]);

      await page.locator('[aria-label="Cache breaks"] a').first().click();
      const timeline = page.locator('article:target');
      expect(await timeline.locator('[role=img]').getAttribute('aria-label')).toContain(
        '52,000 tokens',
      );
      expect(
        (await timeline.locator('.mark').allTextContents()).map(([sign]) => sign).join(''),
      ).toBe('○○×○○▼');
      await timeline.locator('summary').click();
      expect(await timeline.locator('.events').innerText()).toMatch(
        /Call 3 sent 24,000 tokens again. Likely cause: a pause of 11 min/,
      );
    },
  );

  it('makes a table one tab stop, with arrows inside it', async () => {
    const { page } = await open('whole');
    const links = page.locator('[aria-label="Sessions"] a');
    await links.first().focus();
    await page.keyboard.press('ArrowDown');
    expect(
      await links.evaluateAll((all) => all.map((link) => [link.tabIndex, link.matches(':focus')])),
    ).toEqual([
      [-1, false],
      [0, true],
      [-1, false],
      [-1, false],
    ]);
  });
});
