import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { parseHTML } from 'linkedom';
import { expect, it } from 'vitest';
import { placeLabels } from '../bench/race/chart.ts';
import masking from '../suites/rivals/masking.ts';
import { project, ROOT } from './support/project.ts';

const call = (id, input) => ({
  id,
  type: 'function',
  function: { name: 'shell', arguments: JSON.stringify(input) },
});

/** Each step lists 60 rows, and from the fourth on names a row that was listed three steps before. */
function session(id, steps) {
  const messages = [
    { role: 'system', content: 'You look after the hosts.' },
    { role: 'user', content: 'Check each host.' },
  ];
  for (let step = 0; step < steps; step++) {
    const rows = Array.from({ length: 60 }, (_, row) => ({ host: `node${step}x${row}`, up: true }));
    const input = { command: step < 3 ? 'list' : `ping node${step - 3}x30` };
    messages.push(
      { role: 'assistant', content: null, tool_calls: [call(`c${step}`, input)] },
      { role: 'tool', tool_call_id: `c${step}`, content: JSON.stringify(rows, null, 1) },
    );
  }
  return { id, messages: [...messages, { role: 'assistant', content: 'Done.' }] };
}

const LOGS = { 'logs.json': { sessions: [session('b', 20), session('c', 5), session('a', 4)] } };

async function race(...args) {
  const { exec, json, read } = project(LOGS);
  const script = join(ROOT, 'bench/served.ts');
  const ran = await exec(process.execPath, [script, 'logs.json', '--out', 'out', ...args]);
  const { results } = json('out/race.json');
  const byName = Object.fromEntries(results.map((result) => [result.name, result]));
  return { ...ran, byName, svg: read('out/race.svg') };
}

it('gives no cost for a preset that overflows, and says which did not run', async () => {
  const presets = 'full_history,recency,langchain_trim,compaction';
  const { code, stdout, byName, svg } = await race('--room', '12000', '--presets', presets);
  const { full_history: full, recency, langchain_trim: trim } = byName;
  expect(full.limited.overflows).toBe(1);
  expect(full.limited.cost).toBeUndefined();
  expect(full.limited.served.value).toBeLessThan(1);
  expect(full.unlimited.served.value).toBe(1);
  expect(full.unlimited.peak).toBeGreaterThan(12_000);
  expect(full.unlimited.over).toBeGreaterThan(0);
  for (const one of [recency, trim]) expect(one.limited.cost.usd).toBeGreaterThan(0);
  expect(stdout).toMatch(/Did not run:\s+- compaction: it needs a model/);
  expect(code).toBe(1);
  const texts = [...parseHTML(svg).document.querySelectorAll('text')].map((one) => one.textContent);
  expect(texts).toEqual(
    expect.arrayContaining(['recency', expect.stringMatching(/^full_history \(.*%\)$/)]),
  );
});

it('holds out the odd sessions by id, and keeps a preset aimed at the room without the limit', async () => {
  const args = ['--half', 'held-out', '--room', '10', '--presets', 'full_history,recency'];
  const { stdout, byName } = await race(...args);
  expect(stdout).toContain('1 sessions (held-out), 17 needs in 17 calls');
  expect(byName.recency.limited.overflows).toBe(1);
  expect(byName.recency.unlimited.peak).toBeLessThan(byName.full_history.unlimited.peak / 5);
});

it('stops a session at an invalid request, and mends it only without the limit', async () => {
  const { stdout, byName } = await race('--room', '500', '--presets', 'langchain_trim');
  const { limited, unlimited } = byName.langchain_trim;
  expect(limited.invalid).toHaveLength(3);
  expect(limited.cost).toBeUndefined();
  expect(unlimited.invalid).toEqual([]);
  expect(unlimited.over).toBeGreaterThan(0.5);
  expect(stdout).toContain('does not end with a user message or a tool result');
});

it('parts the labels of points that coincide', () => {
  const boxes = placeLabels(
    Array.from({ length: 12 }, () => ({ x: 800, y: 75, label: 'a_preset' })),
  );
  for (const [index, a] of boxes.entries())
    for (const b of boxes.slice(index + 1))
      expect(Math.abs(a.y - b.y) >= 15 || Math.abs(a.x - b.x) >= a.width).toBe(true);
});

it('masks by steps, however many results each has', () => {
  const messages = Array.from({ length: 12 }, (_, step) => [
    { role: 'assistant', content: null, tool_calls: [call(`a${step}`, {}), call(`b${step}`, {})] },
    { role: 'tool', tool_call_id: `a${step}`, content: 'result' },
    { role: 'tool', tool_call_id: `b${step}`, content: 'result' },
  ]).flat();
  const results = masking(messages).filter(({ role }) => role === 'tool');
  expect(results.map(({ content }) => content === 'result')).toEqual([
    ...Array(4).fill(false),
    ...Array(20).fill(true),
  ]);
});

it("runs each rival's own package validly, and each shortens the requests", async ({ skip }) => {
  const isInstalled = existsSync(join(ROOT, '.tools/rivals/installed.txt'));
  skip(!isInstalled, 'The rivals are not installed. Run: python3 suites/rivals/install.py');
  const rivals = ['headroom', 'distil', 'cliff', 'cliff_half', 'pydantic', 'pydantic_window'];
  const presets = ['full_history', ...rivals].join(',');
  const { code, output, byName } = await race('--room', '12000', '--presets', presets);
  expect(code, output).toBe(0);
  const peakOf = ({ limited, unlimited = limited }) => unlimited.peak;
  for (const name of rivals)
    expect(peakOf(byName[name]), name).toBeLessThan(0.9 * peakOf(byName.full_history));
  for (const name of rivals.slice(2)) expect(byName[name].limited.overflows, name).toBe(0);
});
