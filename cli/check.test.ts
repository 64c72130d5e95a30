import { readFileSync } from 'node:fs';
import { expect, test, vi } from 'vitest';
import { fixture, scratch } from '../test/fixtures/datasets/scratch.ts';
import { checkCommand } from './check.ts';

const { save } = scratch();
const GOOD = fixture('staging.yaml');

async function run(...args) {
  const lines = [];
  for (const stream of ['log', 'error']) {
    vi.spyOn(console, stream).mockImplementation((line) => lines.push(line));
  }
  await checkCommand().parseAsync(args, { from: 'user' });
  const code = process.exitCode ?? 0;
  process.exitCode = undefined;
  return { code, output: lines.join('\n') };
}

test('warnings alone exit 0', async () => {
  const { code, output } = await run(GOOD, fixture('openai-wrapped.json'));
  expect(output).toMatch(/2 probes, 0 errors, 0 warnings.*0 errors, 1 warning/s);
  expect(code).toBe(0);
});

test('an error exits 1 with its place', async () => {
  const bad = save('bad.yaml', readFileSync(GOOD, 'utf8').replace('moved to 9431', 'moved'));
  const { code, output } = await run(bad);
  expect(output).toMatch(/bad\.yaml:15 {2}error: .*"9431" appears in no message/);
  expect(code).toBe(1);
});

test('an unreadable file exits 1, and the rest are still checked', async () => {
  const { code, output } = await run(save('empty.yaml', ''), GOOD);
  expect(output).toMatch(/is empty.*0 errors/s);
  expect(code).toBe(1);
});
