// The first release made this baseline from these logs, which have an attachment, a sub-agent,
// replies that are only calls, and calls that a resumed session repeats.
import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { project, ROOT } from './support/project.ts';

const BASELINE = ['--baseline', 'logs-baseline.json'];

function copy() {
  const scratch = project();
  cpSync(join(ROOT, 'test/fixtures/formats/v1'), scratch.dir, { recursive: true });
  return scratch;
}

it("passes an unchanged log, with the first release's defaults", async () => {
  const { cli, json } = copy();
  const { code, output } = await cli(['run', 'logs', ...BASELINE, '--out', 'a']);
  expect([code, output]).toEqual([0, expect.stringContaining('Gate: passed')]);
  expect(json('a/run.json').window).toBe(1_000_000);
  await cli(['gate', 'a', '--baseline', 'renewed.json', '--update']);
  expect(json('renewed.json').edition).toBeUndefined();
});

it('catches a preset that now loses a fact', async () => {
  const { cli, write } = copy();
  write(
    'full_history.mjs',
    'export default (messages) => messages.filter(({ role }) => role === "user");',
  );
  const { code, output } = await cli(['run', 'logs', ...BASELINE, '--presets', 'full_history.mjs']);
  expect([code, output]).toEqual([100, expect.stringMatching(/full_history lost export\/planted/)]);
});

it("gives the remedy for a run made with today's defaults, which a renewed baseline then has", async () => {
  const { cli, json } = copy();
  await cli(['run', 'logs', '--out', 'a']);
  const { code, output } = await cli(['gate', 'a', ...BASELINE]);
  expect([code, output]).toEqual([
    1,
    expect.stringMatching(/with\s+--baseline\s+logs-baseline.json\s+added/),
  ]);
  await cli(['gate', 'a', ...BASELINE, '--update']);
  expect((await cli(['run', 'logs', ...BASELINE, '--out', 'b'])).code).toBe(0);
  expect(json('b/run.json').window).toBe(200_000);
});

it("reads a first log as today, when it joins a baseline of today's datasets", async () => {
  const { cli, json } = copy();
  const presets = ['--presets', 'full_history'];
  await cli(['run', 'dataset.yaml', ...presets, '--out', 'a']);
  await cli(['gate', 'a', '--baseline', 'plain.json', '--update']);
  const both = ['run', 'dataset.yaml', 'logs', ...presets];
  const { code, output } = await cli([...both, '--baseline', 'plain.json', '--out', 'b']);
  await cli([...both, '--out', 'c']);
  expect([code, output]).toEqual([0, expect.not.stringContaining('dates from')]);
  expect(json('b/run.json').sessions).toEqual(json('c/run.json').sessions);
});
