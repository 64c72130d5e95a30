import { hash } from 'node:crypto';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { reportPage } from '../reports/render/html/page.ts';
import { loadRun } from '../reports/saved-run.ts';
import { sessionCosts } from '../reports/stats/session-cost.ts';
import { summarise } from '../reports/summary.ts';
import { accessibilityFaults, CHROMIUM, sharedBrowser } from './support/browser.ts';
import { dataset, filler, probe, smallSession } from './support/conversations.ts';
import { sharedRun } from './support/project.ts';
import { assistant, call, result, user } from './support/vendor-fixtures.ts';
import { startVendorServer } from './support/vendor-server.ts';

const WINDOW = 8000;
const needy = (id, options) => {
  const session = smallSession(id, options);
  session.messages.push(
    user('Verify the release.'),
    assistant(null, call('last', 'verify', '{"checksum":"zq-77120"}')),
    result('last', 'Verified.'),
    assistant('Done.'),
  );
  return session;
};
/** Its one request is the run's largest, though the session is not. */
const spike = {
  id: 'spike',
  messages: [user(`The port is 9431. ${filler(11_000)}`), assistant('Noted.')],
  probes: [probe('port', 'Which port?', ['9431'])],
};
const shorts = Array.from({ length: 8 }, (_, index) =>
  needy(`short~${index} & #`, { turns: 6, resultTokens: 100 }),
);
const offline = sharedRun(
  { 'd.json': dataset(spike, needy('long', { turns: 20 }), ...shorts) },
  async ({ cli }) => {
    const presets = ['--presets', 'full_history,sliding_window', '--window', String(WINDOW)];
    expect(await cli(['run', 'd.json', ...presets, '--out', 'o'])).toMatchObject({ code: 0 });
  },
);

const REASON = 'It <b>wanders</b> from the rollout.';
const judged = sharedRun(
  {
    'docs/tides.md': '# Tides\n\nThe moon pulls the sea into tides.',
    'docs/bread.md': '# Bread\n\nYeast makes the dough rise.',
    'd.json': {
      ...dataset(smallSession()),
      corpus: './docs',
      questions: [{ id: 'sea', question: 'What moves the sea?', sources: ['tides.md'] }],
    },
  },
  async ({ cli }) => {
    const verdict = (score, reason = 'As asked.') => JSON.stringify({ reason, score });
    const model = await startVendorServer({
      reply: ({ text }) => (text.includes('9431') ? 'It is 9431.' : 'I do not know.'),
    });
    const judge = await startVendorServer({
      reply: ({ text }) =>
        text.includes('on coherence')
          ? text.includes('I do not know')
            ? verdict(0, REASON)
            : verdict(2)
          : verdict(
              Number(
                text.includes('on hedging') ||
                  (/Which port/.test(text) && text.includes('It is 9431')),
              ),
            ),
    });
    const ran = await cli([
      ...['run', 'd.json', '--presets', 'full_history,sliding_window', '--out', 'o'],
      ...['--model', 'openai:m', '--base-url', model.url],
      ...['--judge', 'openai:j', '--judge-base-url', judge.url],
    ]);
    await Promise.all([model.close(), judge.close()]);
    expect(ran).toMatchObject({ code: 0 });
  },
);

const pageOf = (run) => reportPage(run, summarise(run, sessionCosts(run.replays, run.manifest)));

/** The offline run with one of its sessions and presets, many times over. */
async function enlarged({ sessions, presets, textOf = (text) => text }) {
  const run = loadRun(join((await offline()).dir, 'o'));
  const ids = Array.from({ length: sessions }, (_, index) => `log-${index}`);
  const names = Array.from({ length: presets }, (_, index) => `sliding_window-${index + 10}`);
  const copies = (records) =>
    records
      .filter(({ preset, session }) => preset === 'sliding_window' && session === 'long')
      .flatMap((one) =>
        names.flatMap((preset) => ids.map((session) => ({ ...one, preset, session }))),
      );
  const listed = run.manifest.sessions.find(({ id }) => id === 'long');
  const messagesOf = () =>
    run.conversations.get('long').map((one) => ({ ...one, content: textOf(one.content) }));
  return {
    ...run,
    manifest: {
      ...run.manifest,
      presets: names.map((name) => ({ name })),
      sessions: ids.map((id) => ({ ...listed, id })),
    },
    cells: copies(run.cells),
    replays: copies(run.replays),
    conversations: new Map(ids.map((id) => [id, messagesOf()])),
  };
}

it('analysis.md explains overflows, and leaves out what an offline run did not measure', async () => {
  const { read, json } = await offline();
  const { overflow } = json('o/replays/full_history/long.1.json');
  const parts = Object.values<number>(overflow.parts).reduce((sum, part) => sum + part);
  expect([parts, overflow.limit]).toEqual([overflow.tokens, WINDOW]);
  const analysis = read('o/analysis.md');
  expect(analysis).toMatch(
    new RegExp(
      `long: Call ${overflow.call} needed .* held tool results.*3 facts, 1 call with needs`,
    ),
  );
  expect(analysis).toContain(
    'counts as lost: 4 of 28 for full_history, 1 of 28 for sliding_window',
  );
  expect(analysis).not.toMatch(/fabricated|Latency|coherence|hedging|output tokens/);
});

it("analysis.md gives the judge's reasons, and why a question was missed", async () => {
  const analysis = (await judged()).read('o/analysis.md');
  expect(analysis).toContain('small/port, coherence 0 of 2: It \\<b\\>wanders');
  expect(analysis).toContain('No passage came from its source, tides.md.');
});

describe.skipIf(!CHROMIUM)("the report's page (needs Chromium)", () => {
  const openFile = sharedBrowser();
  const open = async (run, view = {}, file = 'o/report.html') => {
    const opened = await openFile(join((await run()).dir, file), view);
    await opened.page.waitForSelector('.result');
    return opened;
  };
  const openMade = async (run, view = {}) => {
    (await offline()).write('made.html', pageOf(run));
    return open(offline, view, 'made.html');
  };
  const soon = (read) => expect.poll(read, { timeout: 20_000 });
  const found = (page) => soon(() => page.textContent('#found'));
  const opened = (page) => soon(() => page.innerText('dialog[open]'));

  it.each([
    ['judged', 1280, 'light'],
    ['judged', 390, 'dark'],
    ['offline', 1280, 'dark'],
    ['offline', 320, 'light'],
  ])(
    'of the %s run fits %i px in %s, passes axe and fetches nothing',
    async (run, width, colorScheme) => {
      const { page, noise } = await open({ judged, offline }[run], { width, colorScheme });
      expect(await accessibilityFaults(page)).toEqual([]);
      await page.locator('.result.miss').first().click();
      await page.click('dialog summary');
      expect(await accessibilityFaults(page)).toEqual([]);
      expect(await page.evaluate('document.documentElement.scrollWidth')).toBe(width);
      expect(noise).toEqual([]);
    },
  );

  it('keeps its place through Back, reload and a link', async () => {
    const { page } = await open(offline);
    await page.click('nav a[href="#what-is-lost"]');
    await page.click('[aria-label="Results"] tr:has-text("sliding_window") a');
    await found(page).toBe('10 found. Rows 1 to 10 of 10.');
    await page.locator('.result').last().click();
    const detail = /sliding_window on short~7 & # \/ port.*at call \d+: dropped/s;
    await opened(page).toMatch(detail);
    await page.reload();
    await opened(page).toMatch(detail);

    const colleague = (await open(offline)).page;
    await colleague.goto(page.url());
    await opened(colleague).toMatch(detail);
    await colleague.keyboard.press('Escape');
    await soon(() => colleague.url()).not.toContain('open=');

    await page.goBack();
    await page.waitForSelector('dialog', { state: 'hidden' });
    expect(await page.inputValue('[name=preset]')).toBe('sliding_window');
    await page.goBack();
    expect(page.url()).toMatch(/#what-is-lost$/);
    await page.evaluate("location.hash = '#every-result?open=gone'");
    await found(page).toBe('This run has no such result.');
  });

  it('leads from each rate to just the facts that it missed', async () => {
    const { page } = await open(offline);
    const { presets } = (await offline()).json('o/summary.json');
    for (const { name, kept } of presets) {
      await page.click(`[aria-label="Results"] tr:has-text("${name}") a`);
      await found(page).toMatch(new RegExp(`^${Math.round(kept.n * (1 - kept.value))} found`));
    }
    await page.click('[aria-label="By type"] tr:has-text("sliding_window") td:last-child a');
    await found(page).toMatch(/^9 found/);
    expect(await page.inputValue('[name=kind]')).toBe('tool_fact');
    await page.click('#misses-by-source a:text("sliding_window")');
    await page.waitForSelector('thead th:text-is("sessions")');
    await page.locator('.result').first().click();
    await opened(page).toMatch(/0 of 1.*wanted zq-77120.*Lost by sliding_window at call \d+/s);
  });

  it('has contents, filters, a search, pages and few tab stops', async () => {
    const { page } = await open(offline);
    const broken = await page
      .locator('a')
      .evaluateAll((links) =>
        links.filter(({ hash }) => !document.querySelector(hash.split('?')[0])),
      );
    expect(broken).toEqual([]);
    expect(await page.locator('nav span').allTextContents()).toEqual(
      expect.arrayContaining(['Why', 'How sure is it', 'What is lost', 'Every result']),
    );
    const stops = await page
      .locator('a, button, select, input, summary, [tabindex]')
      .evaluateAll((all) => all.filter((one) => one.tabIndex >= 0 && one.checkVisibility()).length);
    expect(stops).toBeLessThan(45);

    await found(page).toBe('56 found. Rows 1 to 25 of 28.');
    await page.click('#pages a');
    await found(page).toBe('56 found. Rows 26 to 28 of 28.');
    await page.locator('[name=q]').pressSequentially('Squad long');
    await found(page).toBe('2 found. Rows 1 to 1 of 1.');
    await page.selectOption('[name=result]', 'overflow');
    await found(page).toBe('1 found. Rows 1 to 1 of 1.');
    await page.goBack();
    await page.goBack();
    await found(page).toBe('56 found. Rows 26 to 28 of 28.');

    await page.locator('.result').first().focus();
    for (const key of ['ArrowDown', 'ArrowRight', 'Enter']) await page.keyboard.press(key);
    await opened(page).toContain('sliding_window on short~7 & # / checksum');
    await page.keyboard.press('Escape');
    await page.waitForSelector('.result:focus');
  });

  it("shows coherence, hedging, kept beside recall, and the judge's reasons", async () => {
    const { page } = await open(judged);
    const cells = await page.locator('[aria-label="Results"] tr').allInnerTexts();
    expect(cells[0]).toMatch(/recall.*kept.*hedging.*coherence/s);
    expect(cells[1]).toMatch(/full_history\s+33%.*100%.*-\s+2\.00/s);
    await page.click('[aria-label="Results"] a:text("0.00")');
    await found(page).toMatch(/^3 found/);
    await page.locator('.result').first().click();
    await opened(page).toMatch(/Kept\s+no.*Judge: hedging\s+1 of 1/s);
    await opened(page).toContain(`0 of 2. ${REASON}`);
    expect(await page.locator('#outcomes, #latency-and-tool-calls').count()).toBe(2);
  });

  it('says why a question is red', async () => {
    const { page } = await open(judged);
    await page.click('text=Why each missed question');
    await page.waitForSelector('thead th:text-is("questions") >> nth=1');
    await page.locator('.result.miss').first().click();
    await opened(page).toContain('No passage came from its source, tides.md. No search was made');
  });

  it('explains an overflow, and that it counts as lost', async () => {
    const { page } = await open(offline);
    const { call, tokens, parts } = (await offline()).json(
      'o/replays/full_history/long.1.json',
    ).overflow;
    const [over, tool] = [tokens - WINDOW, parts.tool].map((count) =>
      count.toLocaleString('en-US'),
    );
    const explained = new RegExp(
      `${call}\\s.*${over} over the limit of 8,000.*tool results ${tool} `,
      's',
    );
    expect(await page.innerText('#overflows')).toMatch(explained);
    expect(await page.innerText('#planted-facts')).toContain(
      'counts as lost: 4 of 28 for full_history',
    );
    await page.click('#overflows a:text("full_history on long")');
    await found(page).toMatch(/^1 found/);
    await page.locator('.result').last().click();
    await opened(page).toMatch(explained);
  });

  it('leaves out what an offline run did not measure', async () => {
    const { page } = await open(offline);
    expect(await page.textContent('main')).not.toMatch(/fabricated|Latency|median ms|oherence/);
  });

  it('draws the largest session, with the window and the overflow above it', async () => {
    const { page } = await open(offline);
    expect(await page.innerText('#call-by-call')).toContain('The largest session, long,');
    const chart = page.locator('#call-by-call svg').first();
    const [line, refused] = await Promise.all(
      ['.window line', '.refused path'].map((mark) =>
        chart.locator(mark).evaluate((one) => {
          const { top, bottom } = one.getBoundingClientRect();
          return (top + bottom) / 2;
        }),
      ),
    );
    expect(refused).toBeLessThan(line);
  });

  it('draws a session that has no price, or only one call', async () => {
    const dots = '#call-by-call svg circle';
    expect(await (await open(judged)).page.locator(dots).count()).toBe(2);
    const run = await enlarged({ sessions: 1, presets: 1 });
    run.replays[0].trace.calls.length = 1;
    expect(await (await openMade(run)).page.locator(dots).count()).toBe(2);
  });

  it('names 20 presets in one spot, with no label over another', async () => {
    const run = await enlarged({ sessions: 2, presets: 20 });
    const { page } = await openMade(run);
    const labels = page.locator('svg').first().locator('.labels text');
    expect(await labels.allTextContents()).toEqual(run.manifest.presets.map(({ name }) => name));
    const overlaps = await labels.evaluateAll((all) => {
      const boxes = all.map((label) => label.getBoundingClientRect());
      const meet = (a, b) =>
        a.left < b.right && b.left < a.right && a.top < b.bottom - 2 && b.top < a.bottom - 2;
      return boxes.filter((a) => boxes.some((b) => a !== b && meet(a, b))).length;
    });
    expect(overlaps).toBe(0);
  });

  it("says so wherever a table hides rows or columns at a phone's width", async () => {
    const { page } = await openMade(await enlarged({ sessions: 2, presets: 30 }), { width: 390 });
    const tables = await page.locator('.scroll').evaluateAll((boxes) =>
      boxes.map((box) => ({
        hides: [box.scrollHeight > box.clientHeight + 1, box.scrollWidth > box.clientWidth + 1],
        says: ['rows', 'columns'].map((word) =>
          getComputedStyle(box.parentElement, '::before').content.includes(word),
        ),
      })),
    );
    expect(tables.map(({ says }) => says)).toEqual(tables.map(({ hides }) => hides));
    expect(tables.map(({ hides }) => hides)).toContainEqual([true, true]);
  });

  it('stays under 3 MB with 100 logs and 10 presets, and says what it cut', async () => {
    let count = 0;
    // Hashes do not compress, so these tool results are the worst case.
    const noise = () =>
      hash('shake256', String(count++), { outputLength: 6000, outputEncoding: 'base64' });
    const textOf = (text) => (text?.length > 1000 ? noise() : text);
    const { page } = await openMade(await enlarged({ sessions: 100, presets: 10, textOf }));
    expect(Buffer.byteLength((await offline()).read('made.html'))).toBeLessThan(3_000_000);
    expect(await page.innerText('#every-result')).toMatch(
      /only the first [\d,]+ characters of each/,
    );
    await page.locator('.result').first().click();
    await page.click('dialog summary');
    await page.locator('dialog details details:has(b:text("tool")) summary').first().click();
    await opened(page).toMatch(/cut: all [\d,]+ characters are in conversations\/log-0.json/);
  });
});
