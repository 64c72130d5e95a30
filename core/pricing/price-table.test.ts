import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { afterEach, expect, it, vi } from 'vitest';
import { modelsOf, SOURCE } from './price-source.ts';
import { PRICE_TABLE } from './price-table.ts';
import { findSheet, priceUsage } from './prices.ts';

const read = (path) => JSON.parse(readFileSync(new URL(path, import.meta.url), 'utf8'));
const RELEASED = read('../../test/fixtures/formats/v1/built-in-sheets.json');

/** The first release had no window for these, and missed Sonnet 4.5's rates for long prompts and GPT-5.5's longer cache. */
const GAINED = {
  'claude-opus-4-7': { window: 1_000_000 },
  'claude-opus-4-6': { window: 1_000_000 },
  'claude-opus-4-5': { window: 200_000 },
  'claude-sonnet-4-6': { window: 1_000_000 },
  'claude-sonnet-4-5': {
    window: 200_000,
    longContext: { above: 200_000, inputFactor: 2, outputFactor: 1.5 },
  },
  'claude-sonnet-4': { window: 200_000 },
  'gpt-5.5': {
    window: 922_000,
    cache: { rule: 'prefix', minTokens: 1024, ttlSeconds: 1800, blockTokens: 128 },
  },
};

afterEach(() => {
  vi.useRealTimers();
  vi.unstubAllGlobals();
});

// Scales and hit rates are fitted, and change with each fit.
const unfitted = ({ scale, source, date, note, cache: { hitRate, ...cache }, ...sheet }) => ({
  ...sheet,
  cache,
});

it.each(RELEASED)('keeps the released sheet $id, on any server', (released) => {
  const sheet = findSheet(released.id, 'http://127.0.0.1:8080');
  expect(unfitted(sheet)).toEqual(unfitted({ ...released, ...GAINED[released.id] }));
});

it.each([
  ['claude-opus-5-5', 4, 1_000_000],
  ['claude-opus-5', 5, 1_000_000],
  ['claude-sonnet-5', 2, 1_000_000],
  ['claude-opus-4-8', 5, 1_000_000],
  ['gpt-6-sol', 2, 922_000],
  ['gpt-6.1-sol', 2, 922_000],
  ['gpt-5.6', 4, 922_000],
  ['gpt-5.4', 2.5, 922_000],
  ['gpt-5-mini-2025-08-07', 0.25, 272_000],
  ['gemini-3.1-pro-preview', 2, 1_000_000],
])('has a price and a window for %s', (id, input, window) => {
  expect(findSheet(id)).toMatchObject({ window, rates: { input } });
});

it('loads no tokenizer', () => {
  const script = `import { registerHooks } from 'node:module';
    registerHooks({ load: (url, context, next) => (console.log(url), next(url, context)) });
    await import(${JSON.stringify(new URL('prices.ts', import.meta.url))});`;
  const loaded = String(execFileSync(process.execPath, ['--input-type=module', '-e', script]));
  expect(loaded).toContain('genai-prices');
  expect(loaded).not.toContain('tiktoken');
});

it('names the release of the source that is pinned', () => {
  const version = read('../../package.json').dependencies['@pydantic/genai-prices'];
  expect(SOURCE.source).toBe(`@pydantic/genai-prices ${version}`);
});

it('adds no model that the source has', () => {
  const listed = ['anthropic', 'openai'].flatMap(modelsOf).flatMap(({ names }) => names);
  const added = PRICE_TABLE.filter(({ source }) => !source.includes(SOURCE.source));
  expect(added).toHaveLength(4);
  expect(added.filter(({ id }) => listed.includes(id))).toEqual([]);
});

it.each([
  ['anthropic', ''],
  ['openai', ''],
  ['google', ''],
  ['deepseek', ''],
  ['x-ai', ''],
  ['moonshotai', ''],
  ['zai', ''],
  ['minimax', ''],
  ['aws', 'bedrock:'],
])("agrees with the source's own sums for %s", async (providerId, route) => {
  const { calcPrice } = await import('@pydantic/genai-prices');
  const timestamp = new Date('2026-12-21T02:00:00Z');
  const ids = modelsOf(providerId)
    .map(({ model }) => model.id)
    .filter(
      (id) => findSheet(route + id) && (providerId === 'anthropic' || !id.includes('claude')),
    );
  expect(ids.length).toBeGreaterThan(0);
  for (const id of ids) {
    const sheet = findSheet(route + id);
    expect(findSheet(sheet.id), id).toBe(sheet);
    for (const input of [50_000, 300_000]) {
      const usage = {
        input_tokens: input,
        cache_read_tokens: 20_000,
        cache_write_tokens: 5000,
        output_tokens: 700,
      };
      const theirs = calcPrice(usage, id, { providerId, timestamp }).total_price;
      const ours = priceUsage({ input, cacheRead: 20_000, cacheWrite: 5000, output: 700 }, sheet);
      expect(ours, id).toBeCloseTo(theirs, 6);
    }
  }
});

it.each(['2025-01-01T20:00:00Z', '2028-06-01T07:00:00Z'])(
  'fetches nothing, and has the same prices at %s',
  async (now) => {
    const fetch = vi.fn();
    vi.stubGlobal('fetch', fetch);
    vi.setSystemTime(now);
    vi.resetModules();
    const fresh = await import('./prices.ts');
    const ids = ['gemini-3.8-flash', 'gpt-5.6-luna', 'deepseek-v4-pro'];
    expect(ids.map((id) => fresh.findSheet(id).rates.input)).toEqual([0.75, 0.2, 1.32]);
    expect(fetch).not.toHaveBeenCalled();
  },
);
