import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { loadDataset } from '../datasets/load.ts';
import { fixture, scratch } from '../test/fixtures/datasets/scratch.ts';
import { importCommand } from './import.ts';

const { folder, save } = scratch();
const CHAT = fixture('openai-wrapped.json');
const run = (...args) => importCommand().parseAsync(args, { from: 'user' });

test('joins files under unique ids, and says what it wrote', async () => {
  const log = vi.spyOn(console, 'log').mockImplementation(() => {});
  const out = join(folder, 'new', 'all.yaml');
  await run(CHAT, CHAT, '--out', out, '--plant', '3', '--seed', '5');
  const { sessions } = await loadDataset(out);
  const [direct] = (await loadDataset(CHAT, { plant: 3, seed: 5 })).sessions;
  expect(sessions).toEqual([direct, { ...direct, id: 'openai-wrapped-2' }]);
  expect(log.mock.lastCall[0]).toContain(`Wrote ${out}: 2 sessions, 12 messages, 6 probes`);
});

test('replaces a file only with --force', async () => {
  vi.spyOn(console, 'log').mockImplementation(() => {});
  const out = save('mine.json', 'mine');
  await expect(run(CHAT, '--out', out)).rejects.toThrow(/already exists/);
  expect(readFileSync(out, 'utf8')).toBe('mine');
  await run(CHAT, '--out', out, '--force');
  expect(JSON.parse(readFileSync(out, 'utf8')).version).toBe(1);
});

test('writes nothing after bad input', async () => {
  const out = join(folder, 'none.yaml');
  await expect(run(CHAT, join(folder, 'gone.json'), '--out', out)).rejects.toThrow(/no such file/);
  await expect(run(CHAT, '--out', out, '--plant', 'few')).rejects.toThrow(/not a whole number/);
  expect(existsSync(out)).toBe(false);
});

test('warns of a credential without showing it, and redacts it on request', async () => {
  const log = vi.spyOn(console, 'log').mockImplementation(() => {});
  const key = `AK${'IA'}${'Q7'.repeat(8)}`;
  const chat = save('key.json', [{ role: 'user', content: `Use ${key}.` }]);
  const out = join(folder, 'key.yaml');
  await run(chat, '--out', out);
  expect(log.mock.lastCall[0]).toMatch(/WARNING.*AWS key in session "key", message 0/);
  await run(chat, '--out', out, '--redact', '--force');
  expect(readFileSync(out, 'utf8')).toContain('Use [REDACTED-1].');
  expect(log.mock.calls.join() + readFileSync(out, 'utf8')).not.toContain(key);
});
