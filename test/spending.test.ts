import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, it } from 'vitest';
import { dataset, smallSession } from './support/conversations.ts';
import { CLI, project } from './support/project.ts';
import { serve } from './support/serve.ts';

const data = () =>
  project({ 'd.json': dataset(smallSession('a'), smallSession('b', { turns: 11 })) });
const run = (server, ...more) => [
  'run',
  'd.json',
  '--presets',
  'full_history,compaction',
  '--model',
  'anthropic:claude-haiku-4-5',
  '--base-url',
  server.url,
  ...more,
];

it('a dry run needs no key, writes nothing, and foretells the calls and the bill', async () => {
  const server = await serve({ reply: () => ' word'.repeat(150) });
  const { cli, dir, json } = data();
  const presets = ['--presets', 'full_history,sliding_window', '--repeat', '2'];
  const { code, stdout } = await cli([
    'run',
    'd.json',
    ...presets,
    '--model',
    'anthropic:claude-haiku-4-5',
    '--dry-run',
  ]);
  expect([code, existsSync(join(dir, 'runs'))]).toEqual([0, false]);
  const [, calls, most] = /: (\d+) calls.* or\s+\$([\d.]+)/s.exec(stdout);

  await cli(run(server, ...presets));
  expect(server.requests).toHaveLength(Number(calls));
  // This server counts plain tokens, and bills no cache write.
  const share = json('runs/latest/summary.json').spentUsd / Number(most);
  expect(share).toBeGreaterThan(0.5);
  expect(share).toBeLessThan(1);
});

it('--max-spend holds with many calls at once, and a higher limit carries on from there', async () => {
  const usage = { input: 12_000, output: 1000 };
  const server = await serve({ reply: () => sleep(150).then(() => ({ text: 'Notes.', usage })) });
  const { cli, json } = data();
  const limited = (usd) =>
    cli(
      run(
        server,
        '--presets',
        'full_history',
        '--repeat',
        '2',
        '--max-spend',
        usd,
        '-j',
        '12',
        '--out',
        'o',
      ),
    );
  const stopped = await limited('0.1');
  expect([stopped.code, stopped.output.match(/Raise\s+--max-spend/g).length]).toEqual([1, 1]);
  const paid = server.requests.length;
  expect(paid).toBeGreaterThan(2);
  expect(paid * 0.017).toBeLessThanOrEqual(0.1);

  expect((await limited('1')).code).toBe(0);
  expect(new Set(server.requests.map(({ raw }) => raw)).size).toBe(server.requests.length);
  expect(json('o/summary.json').spentUsd).toBeCloseTo((server.requests.length - paid) * 0.017);
});

it('a limit that cannot be held is refused', async () => {
  const refused = await data().cli([
    'run',
    'd.json',
    '--model',
    'openai:mystery',
    '--base-url',
    'http://127.0.0.1:9/v1',
    '--max-spend',
    '1',
  ]);
  expect(refused).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('no limit can be held'),
  });
});

it("a price is known or not by each model's own server", async () => {
  const judged = ['--judge', 'openai:gpt-4o-mini', '--judge-base-url', 'http://127.0.0.1:9/v1'];
  const args = [
    'run',
    'd.json',
    '--model',
    'openai:gpt-4o',
    '--presets',
    'full_history',
    ...judged,
  ];
  const { cli } = data();
  const { stdout } = await cli([...args, '--dry-run']);
  expect(stdout).toMatch(/gpt-4o: .*about\s+\$.*gpt-4o-mini: .*price\s+unknown/s);
  const { stderr } = await cli([...args, '--max-spend', '1']);
  expect(stderr).toContain('the price of openai:gpt-4o-mini is unknown');
});

it('a bad key stops the run at once, in one message', async () => {
  const server = await serve({ reply: () => ({ status: 401, error: 'invalid x-api-key' }) });
  const { code, output } = await data().cli(run(server));
  expect([code, output.match(/invalid\s+x-api-key/g).length]).toEqual([1, 1]);
  expect(server.requests.length).toBeLessThanOrEqual(4);
});

it.each(['SIGINT', 'SIGKILL'])(
  'after %s, the same command finishes the run and pays for no finished call again',
  async (signal) => {
    const interrupted = Promise.withResolvers();
    let hanging = true;
    const server = await serve({
      reply: () => {
        if (!hanging || server.requests.length <= 5) return 'Notes: 9431.';
        interrupted.resolve();
        return { fault: 'silent' };
      },
    });
    const { cli, csv, dir, env } = data();
    const args = run(server, '--out', 'o', '-j', '1');
    const child = spawn(process.execPath, [CLI, ...args], { cwd: dir, env });
    child.stdout.resume();
    child.stderr.resume();
    child.once('exit', () => interrupted.reject(new Error('The run ended before its signal.')));
    await interrupted.promise;
    // Until the signal, the two cases are the same.
    if (signal === 'SIGKILL') expect((await cli(args)).stderr).toContain('another run is using it');
    child.kill(signal);
    // The pipes close only when promptfoo, its child, has ended too.
    const [code] = await once(child, 'close');
    expect(code).not.toBe(0);

    hanging = false;
    const finished = server.requests.slice(0, 5).map(({ raw }) => raw);
    expect((await cli(args)).code).toBe(0);
    expect(csv('o/results.csv').map(({ status }) => status)).toEqual(Array(12).fill('ok'));
    expect(server.requests.slice(5).filter(({ raw }) => finished.includes(raw))).toEqual([]);
  },
);
