import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { project } from '../test/support/project.ts';

test('init writes a sample that passes check, and a workflow', async () => {
  const { cli, read } = project();
  expect((await cli(['init'])).stdout.match(/^Wrote /gm)).toHaveLength(4);
  expect((await cli(['check', 'evals/sessions.yaml'])).output).toContain('0 errors, 0 warnings');
  expect(parse(read('.github/workflows/context-evals.yml')).jobs).toBeDefined();
});

test('init neither overwrites a file nor hides a config of another extension', async () => {
  const { cli, read, dir } = project({ 'promptfooconfig.js': '', 'evals/sessions.yaml': 'mine' });
  const { code, stdout } = await cli(['init']);
  expect(code).toBe(0);
  expect(stdout).toContain('Skipped promptfooconfig.yaml: promptfooconfig.js exists.');
  expect(stdout).toContain('Skipped evals/sessions.yaml: it exists.');
  expect(read('evals/sessions.yaml')).toBe('mine');
  expect(existsSync(join(dir, 'promptfooconfig.yaml'))).toBe(false);
});

test.each([undefined, '', 'mine', 'mine\r\n', 'runs/\n#.context-evals\n'])(
  'init makes git ignore the runs, and keeps a .gitignore of %j',
  async (before) => {
    const { cli, read, exec } = project(before === undefined ? {} : { '.gitignore': before });
    await cli(['init']);
    const once = read('.gitignore');
    expect(once.startsWith(before ?? '')).toBe(true);
    await exec('git', ['init']);
    const ignored = ['runs/a/report.html', '.context-evals/cache/a'];
    if (before?.startsWith('mine')) ignored.push('mine');
    const { stdout } = await exec('git', ['check-ignore', ...ignored, 'evals/sessions.yaml']);
    expect(stdout.trim().split('\n')).toEqual(ignored);
    await cli(['init']);
    expect(read('.gitignore')).toBe(once);
  },
);
