import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, it } from 'vitest';
import { InputError } from '../errors.ts';
import { O200K } from '../tokens.ts';
import { loadSheets } from './price-file.ts';
import { findSheet } from './prices.ts';

const folder = mkdtempSync(join(tmpdir(), 'prices-'));
afterAll(() => rmSync(folder, { recursive: true }));

function load(text, name = 'p.yaml') {
  writeFileSync(join(folder, name), text);
  return loadSheets([name], folder);
}

it('loads built-in sheets in order, each once', () => {
  const sheets = loadSheets(['deepseek-v4-flash', 'gpt-6-luna', 'deepseek-flash'], folder);
  expect(sheets.map(({ id }) => id)).toEqual(['deepseek-flash', 'gpt-6-luna']);
});

it('reads tab-indented JSON with a byte-order mark, and assumes no cache', () => {
  const json = JSON.stringify(
    { version: 1, id: 'mine', rates: { input: 1, output: 2 } },
    null,
    '\t',
  );
  expect(load(`\uFEFF${json}`, 'p.json')).toStrictEqual([
    {
      id: 'mine',
      scale: O200K,
      cache: { rule: 'none', minTokens: 0 },
      rates: { input: 1, output: 2, cacheRead: 1 },
      source: 'p.json',
      date: 'undated',
    },
  ]);
});

it('overrides only what it names, and leaves the built-in sheet alone', () => {
  const [sheet] = load('version: 1\nid: deal\nextends: gpt-6-luna\nrates: { cacheRead: 0 }');
  const { rates, cache, longContext, window, scale } = findSheet('gpt-6-luna');
  expect(sheet).toMatchObject({
    rates: { ...rates, cacheRead: 0 },
    cache,
    longContext,
    window,
    scale,
  });
  expect(rates.cacheRead).toBe(0.01);
});

it("reads the manual's example", () => {
  const page = readFileSync(new URL('../../docs/prices.md', import.meta.url), 'utf8');
  const sheets = load(/```yaml\n(.*?)```/s.exec(page)[1]);
  expect(sheets.map(({ cache }) => cache.rule)).toEqual(['anthropic', 'prefix']);
});

const head = 'version: 1\nid: a\n';
it.each([
  ['', /p.yaml {2}the file is empty/],
  ['rates: [', /p.yaml:1 {2}not valid YAML/],
  ['version: 2\nnew: key', /version 2 is newer.*\nUpgrade/],
  ['id: a', /Write `version: 1`/],
  ['version: 1\nsheets: []', /p.yaml:2 {2}sheets/],
  [`${head}extend: gpt-6-luna`, /p.yaml:3 {2}extend: .*\nDid you mean "extends"/],
  [`${head}extends: gpt-6-lunar`, /p.yaml:3 .*\nDid you mean "gpt-6-luna"/],
  [`${head}rates:\n  input: 1\n  cache_read: 1`, /p.yaml:5 .*\nDid you mean "cacheRead"/],
  [`${head}rates: { input: -1, output: 1 }`, /p.yaml:3 {2}rates.input/],
  [`${head}rates: { input: .inf, output: 1 }`, /rates.input/],
  [`${head}rates: { input: 1 }`, /an input and an output rate/],
  [`${head}rates: { input: 1, output: 1, cacheRead: 0.1 }`, /cache.rule/],
  [`${head}rates: { input: 1, output: 1 }\ncache: { rule: prefix }`, /rates.cacheRead/],
  ['version: 1\nsheets:\n- { id: a, extends: gpt-6-luna }\n- { id: b }', /:4 {2}sheets\[1\].rates/],
  ['version: 1\nsheets:\n- { id: a, windw: 5 }', /Did you mean "window"/],
  [
    'version: 1\nsheets:\n- { id: a, extends: gpt-6-luna }\n- { id: a, extends: gpt-6.2-sol }',
    /two different price sheets/,
  ],
])('refuses %j', (text, message) => {
  expect(() => load(text)).toThrow(InputError);
  expect(() => load(text)).toThrow(message);
});

it('refuses an unknown model and a missing file', () => {
  expect(() => loadSheets(['anthropic:claude-haiku-45'], folder)).toThrow(
    /mean "claude-haiku-4-5"/,
  );
  expect(() => loadSheets(['gone.yaml'], folder)).toThrow(/gone.yaml {2}no such file/);
});
