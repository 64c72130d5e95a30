import { mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { inTurn, request, serve, user } from '../../test/support/vendor-fixtures.ts';
import { openModel } from '../open-model.ts';

async function cached(options = {}) {
  const cacheDir = mkdtempSync(join(tmpdir(), 'response-cache-'));
  onTestFinished(() => rmSync(cacheDir, { recursive: true }));
  const files = () => readdirSync(cacheDir).map((name) => join(cacheDir, name));
  return { ...(await serve('messages', { cacheDir, ...options })), cacheDir, files };
}

test('a later run gets the recorded reply, usage and latency, and spends nothing', async () => {
  const { ask, open, requests } = await cached({
    reply: () => ({ text: 'OK', thinking: 'Hm.', toolCalls: [{ name: 'look' }] }),
  });
  const first = await ask([user('hi')]);
  const second = await (await open()).complete(request([{ ...user('hi'), tag: 'preserve' }]));
  expect(first.spentUsd).toBeGreaterThan(0);
  expect(first.replayed).toBeUndefined();
  expect(second).toEqual({ ...first, spentUsd: 0, replayed: true });
  expect(requests).toHaveLength(1);
});

test('another scope, request, model or server is a miss', async () => {
  const { ask, files, cacheDir, url } = await cached();
  const tools = [{ type: 'function', function: { name: 'look' } }];
  for (const rest of [{}, { scope: 'trial 2' }, { tools }, { maxTokens: 50 }])
    await ask(undefined, rest);
  await ask([user('Other')]);
  await (await serve('messages', { cacheDir })).ask();
  await (await openModel('anthropic:other', { baseUrl: url, cacheDir })).complete(
    request([user('Hello')]),
  );
  expect(files()).toHaveLength(7);
});

test('identical requests in flight share one call and one charge', async () => {
  const { ask, open, requests } = await cached();
  const other = await open();
  const replies = await Promise.all([ask(), ask(), other.complete(request([user('Hello')]))]);
  expect(replies.map(({ spentUsd }) => spentUsd > 0)).toEqual([true, false, false]);
  expect(requests).toHaveLength(1);
});

test('one caller who cancels does not fail another', async () => {
  const { ask } = await cached();
  const controller = new AbortController();
  const replies = Promise.allSettled([ask(undefined, { signal: controller.signal }), ask()]);
  controller.abort();
  expect((await replies).map(({ status }) => status)).toEqual(['rejected', 'fulfilled']);
});

test('errors, cut-off replies and replies that quote a key are not kept', async () => {
  vi.stubEnv('ANTHROPIC_API_KEY', 'made-up-key-1');
  const { ask, files } = await cached({
    reply: inTurn({ status: 400 }, { text: 'I', stop: 'cut_off' }, 'It is made-up-key-1.'),
  });
  await expect(ask()).rejects.toThrow();
  expect((await ask()).stop).toBe('cut_off');
  const quoted = await ask([user('Repeat made-up-key-1.')]);
  expect(quoted.message.content).toBe('It is made-up-key-1.');
  expect(files()).toEqual([]);
});

test.each(['', '{"message":', 'null', '{"message":{}}'])(
  'the corrupt entry %j is a miss, and is replaced',
  async (text) => {
    const { ask, files } = await cached();
    await ask();
    writeFileSync(files()[0], text);
    expect((await ask()).replayed).toBeUndefined();
    expect((await ask()).replayed).toBe(true);
  },
);

test('a cache that cannot be written is refused before any call', async () => {
  const { ask, files } = await cached();
  await ask();
  await expect(serve('messages', { cacheDir: files()[0] })).rejects.toMatchObject({
    name: 'InputError',
  });
});
