import { expect, test } from 'vitest';
import { O200K } from '../core/tokens.ts';
import { loadPresetOrControl } from '../providers/controls/controls.ts';
import { replay } from '../providers/replay/replay.ts';
import { sessionCosts } from '../reports/stats/session-cost.ts';
import { DEFAULT_PRESETS } from '../strategies/catalogue.ts';
import { scratch } from '../test/fixtures/datasets/scratch.ts';
import { defaultPresets } from './default-presets.ts';
import { manifestOf } from './manifest.ts';
import { makePlan } from './plan.ts';

const { folder, save } = scratch();
const OPUS = 'claude-opus-4-5-20251101';
const GENERAL = { prices: ['deepseek-flash', 'claude-sonnet-5-5'], window: 1_000_000 };

function logOf(id, model, { calls = 2, input = 500, words = 3 } = {}) {
  const messages = Array.from({ length: calls }, (_, call) => [
    { role: 'user', content: `Part ${call}.${' word'.repeat(words)}` },
    { role: 'assistant', content: 'Read.', usage: { input, output: 2 } },
  ]).flat();
  return { id, recorded: { model, compactions: 0 }, messages };
}

const fileOf = (...sessions) => save('log.json', { version: 1, sessions });

async function taken(path, settings = {}) {
  const { run, prices, notes } = await makePlan({ datasets: [path], ...settings }, folder);
  const { window, scale } = run;
  return { prices: prices.map(({ id }) => id), window, scale, notes: notes.join('\n') };
}

test("takes the prices and the window of the log's model, and says so", async () => {
  expect(await taken(fileOf(logOf('a', OPUS)))).toMatchObject({
    prices: ['claude-opus-4-5'],
    window: 200_000,
    notes: expect.stringMatching(/claude-opus-4-5, so the run takes its prices and .*200,000/),
  });
});

test('follows the model of most calls, and names the others', async () => {
  const path = fileOf(logOf('a', 'claude-sonnet-5-5'), logOf('b', OPUS, { calls: 3 }));
  expect(await taken(path, { shard: { index: 1, total: 2 } })).toMatchObject({
    prices: ['claude-opus-4-5'],
    notes: expect.stringMatching(/3 of the 5 logged calls .*the rest: claude-sonnet-5-5/),
  });
});

test('takes nothing where most calls are of a model with no sheet', async () => {
  expect(await taken(fileOf(logOf('a', OPUS), logOf('b', 'mystery', { calls: 3 })))).toMatchObject({
    ...GENERAL,
    notes: expect.stringMatching(/mystery.*no price sheet/),
  });
});

test('a recorded prompt past the usual window shows a larger one', async () => {
  expect(await taken(fileOf(logOf('a', 'claude-sonnet-4-5', { input: 300_000 })))).toMatchObject({
    window: 1_000_000,
    notes: expect.stringContaining('300,000 exceeds its usual 200,000'),
  });
});

test('explicit settings keep their meaning', async () => {
  const path = fileOf(logOf('a', OPUS));
  expect(await taken(path, { window: 9000 })).toMatchObject({
    prices: ['claude-opus-4-5'],
    window: 9000,
    scale: O200K,
    notes: expect.stringContaining('can exceed the window'),
  });
  expect(await taken(path, { prices: ['gpt-6-luna'] })).toMatchObject({
    prices: ['gpt-6-luna'],
    window: 200_000,
  });
  expect(await taken(path, { model: 'openai:gpt-6-luna', 'dry-run': true })).toMatchObject({
    prices: ['gpt-6-luna'],
    window: 922_000,
  });
});

test('a dataset file with no recorded facts, or beside a bundled one, keeps the general defaults', async () => {
  const plain = fileOf({ id: 'a', messages: [{ role: 'user', content: 'Hello.' }] });
  expect(await taken(plain)).toMatchObject(GENERAL);
  expect(await defaultPresets([plain], {})).toEqual(DEFAULT_PRESETS);
  const datasets = [fileOf(logOf('a', OPUS)), 'lab'];
  expect(await taken('', { datasets })).toMatchObject(GENERAL);
  expect(await defaultPresets(datasets, {})).toEqual(DEFAULT_PRESETS);
});

test('a log gets the controls that it can have', async () => {
  const chat = save('chat.json', [{ role: 'user', content: 'Hello.' }]);
  const usual = [
    'full_history',
    'working_set',
    'recency',
    'hybrid',
    'clear_tool_outputs',
    'oracle',
  ];
  expect(await defaultPresets([chat], {})).toEqual(usual);
  fileOf(logOf('a', OPUS));
  expect(await defaultPresets([folder], {})).toEqual([...usual, 'as_recorded']);
  expect(await defaultPresets([folder], { mode: 'once' })).toEqual(DEFAULT_PRESETS);
});

test("no preset that finishes goes past a model's window, as that model's sheet counts", async () => {
  // It fits in o200k_base tokens, and in the vendor's but for the schema and the unlogged prefix.
  const log = logOf('a', OPUS, { calls: 30, words: 5000, input: 35_000 });
  const tools = [{ type: 'function', function: { name: 'f', description: 'use '.repeat(9000) } }];
  const plan = await makePlan({ datasets: [fileOf({ ...log, tools })] }, folder);
  const session = plan.sessions.get('a');
  const told = [];
  const spy = (messages, { window }) => {
    told.push(window);
    return messages;
  };
  const presets = [
    { name: 'spy', steps: [{ name: 'spy', strategy: spy }] },
    ...(await Promise.all(
      ['recency', 'hybrid', 'oracle'].map((preset) => loadPresetOrControl({ preset })),
    )),
  ];
  const replays = [];
  for (const preset of presets)
    replays.push((await replay({ run: plan.run, preset, session, trial: 1 })).record);
  expect(replays.map(({ status }) => status)).toEqual(['overflow', 'ok', 'ok', 'ok']);
  for (const { peakContext } of sessionCosts(replays, manifestOf(plan, [], presets)))
    expect(peakContext).toBeLessThanOrEqual(200_000);
  // The first prompt was 35,000, of which the first message is about 6,000.
  expect(Math.abs(told[0] - 171_000)).toBeLessThan(200);
});

test("a window that no list gives is not called the model's own", async () => {
  const { notes } = await taken(fileOf(logOf('a', 'kimi-k2')));
  expect(notes).toContain('1,000,000 of its tokens, since its own is not listed');
});
