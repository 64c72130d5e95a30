import { describe, expect, test, vi } from 'vitest';
import { countText } from '../../core/tokens.ts';
import { ALL, APIS, inTurn, serve, user } from '../../test/support/vendor-fixtures.ts';

const long = [user('one two three four five '.repeat(400))];

describe('usage', () => {
  test.each(ALL)('%s: input 5 and cache read 1,000 make a prompt of 1,005', async (target) => {
    const usage = { input: 1005, cacheRead: 1000, output: 7 };
    const { ask } = await serve(target, { reply: () => ({ text: 'OK', usage }) });
    expect((await ask()).usage).toStrictEqual(usage);
  });

  test.each(APIS)('%s: a cache that is not reported is unknown', async (target) => {
    const { ask } = await serve(target);
    expect(Object.keys((await ask()).usage)).toEqual(['input', 'output']);
  });

  const pass = { input_tokens: 20, output_tokens: 5 };
  test.each([
    [
      'a compaction pass',
      'messages',
      {
        ...pass,
        iterations: [{ input_tokens: 900, cache_read_input_tokens: 100, output_tokens: 50 }, pass],
      },
      { input: 1020, output: 55, cacheRead: 100 },
    ],
    [
      'hidden thinking',
      'gemini',
      { prompt_tokens: 35, completion_tokens: 12, total_tokens: 109 },
      { input: 35, output: 74 },
    ],
    [
      'a lone hit count',
      'deepseek',
      { prompt_tokens: 35, completion_tokens: 2, prompt_cache_hit_tokens: 30 },
      { input: 35, output: 2, cacheRead: 30 },
    ],
    [
      'a long-lived write',
      'responses',
      {
        ...pass,
        input_tokens_details: {
          cache_write_tokens: 9,
          cache_write_tokens_details: { ttl_12h_tokens: 4 },
        },
      },
      { input: 20, output: 5, cacheWrite: 9, cacheWriteLong: 4 },
    ],
  ])('%s is counted', async (_, target, rawUsage, usage) => {
    const { ask } = await serve(target, { reply: () => ({ text: 'OK', rawUsage }) });
    expect((await ask()).usage).toStrictEqual(usage);
  });

  test.each(APIS)('%s: without usage, our own count stands in', async (target) => {
    const { ask } = await serve(target, { reply: () => ({ text: 'OK', usage: null }) });
    const { usage } = await ask(long);
    expect(usage.input).toBeGreaterThanOrEqual(countText(long[0].content));
    expect(usage.output).toBeGreaterThan(0);
  });

  const written = {
    input_tokens: 100,
    output_tokens: 500,
    cache_read_input_tokens: 20_000,
    cache_creation_input_tokens: 3000,
    cache_creation: { ephemeral_1h_input_tokens: 1000 },
  };
  test.each([
    ['messages', 'anthropic:claude-sonnet-5-5', { rawUsage: written }, expect.closeTo(0.0162, 9)],
    [
      'responses',
      undefined,
      { usage: { input: 23_100, cacheRead: 20_000, cacheWrite: 3000, output: 500 } },
      expect.closeTo(0.000835, 9),
    ],
    [
      'openrouter',
      undefined,
      { rawUsage: { prompt_tokens: 9, completion_tokens: 1, cost: 0.5 } },
      0.5,
    ],
    ['ollama', undefined, {}, 0],
    ['llama.cpp', undefined, {}, null],
  ])('%s is priced', async (target, id, reply, spentUsd) => {
    const { ask } = await serve(target, { id, reply: () => ({ text: 'OK', ...reply }) });
    expect((await ask()).spentUsd).toEqual(spentUsd);
  });
});

test.each(ALL)('%s: too long a prompt is an overflow, and is not retried', async (target) => {
  const { ask, requests } = await serve(target, { window: 900 });
  await expect(ask(long)).rejects.toMatchObject({ name: 'ModelError', kind: 'overflow' });
  expect(requests).toHaveLength(1);
  expect((await ask()).stop).toBe('done');
});

test.each([...APIS, 'ollama'])(
  '%s: silent truncation is an overflow, named as such',
  async (target) => {
    const input = target === 'ollama' ? 1400 : 512;
    const { ask } = await serve(target, { reply: () => ({ text: 'OK', usage: { input } }) });
    await expect(ask(long)).rejects.toMatchObject({
      kind: 'overflow',
      message: expect.stringContaining(`truncated the prompt: it read ${input} tokens`),
    });
  },
);

describe.each(APIS)('faults on %s', (target) => {
  const PASSING = [
    { status: 429 },
    { status: 500 },
    { status: 529 },
    { text: '' },
    { text: ' \n' },
    ...['broken', 'unfinished', 'error'].map((fault) => ({ fault, text: 'Half an' })),
  ];

  test.each(PASSING)('%j is retried, but not for ever', async (fault) => {
    const { ask, requests } = await serve(target, {
      timeout: 5,
      reply: inTurn(fault, 'Whole.', fault),
    });
    expect((await ask()).message.content).toBe('Whole.');
    await expect(ask()).rejects.toMatchObject({
      kind: 'failed',
      message: expect.stringContaining('after 4 attempts'),
    });
    expect(requests).toHaveLength(6);
  });

  test.each(['silent', 'stall'])('a %s server is given up', async (fault) => {
    const { ask } = await serve(target, {
      timeout: 0.1,
      reply: () => ({ fault, text: 'Half an' }),
    });
    await expect(ask()).rejects.toThrow(/sent nothing for 0.1 s.*after 4 attempts/);
  });

  test('an empty reply is paid for too', async () => {
    const usage = { input: 1000, output: 10 };
    const { ask } = await serve(target, { reply: inTurn({ usage }, { text: 'OK', usage }) });
    expect((await ask()).spentUsd).toBeCloseTo(2 * (await ask()).spentUsd, 9);
  });

  test.each(['cut_off', 'refused'])('a %s reply says so, with or without text', async (stop) => {
    const { ask, requests } = await serve(target, { reply: inTurn({ text: 'I', stop }, { stop }) });
    expect([(await ask()).stop, (await ask()).stop]).toEqual([stop, stop]);
    expect(requests).toHaveLength(2);
  });

  test.each([
    { status: 401 },
    { status: 402 },
    { status: 403 },
    { status: 400, error: 'Your credit balance is too low' },
  ])('%j denies later calls without a request', async (fault) => {
    const { ask, requests } = await serve(target, { reply: inTurn(fault, 'OK') });
    await expect(ask()).rejects.toMatchObject({ kind: 'denied' });
    await expect(ask()).rejects.toMatchObject({ kind: 'denied' });
    expect(requests).toHaveLength(1);
  });

  test('another 400 fails at once, and the key that it quotes is hidden', async () => {
    vi.stubEnv(target === 'messages' ? 'ANTHROPIC_API_KEY' : 'OPENAI_API_KEY', 'made-up-key-1');
    const reply = ({ headers }) => ({
      status: 400,
      error: `Bad ${headers['x-api-key'] ?? headers.authorization}`,
    });
    const { ask, requests } = await serve(target, { reply });
    await expect(ask()).rejects.toMatchObject({
      kind: 'failed',
      message: expect.stringMatching(/Bad (Bearer )?\[key\]/),
    });
    expect(requests).toHaveLength(1);
  });

  test('a cancelled call is not retried', async () => {
    const controller = new AbortController();
    const reply = () => {
      controller.abort();
      return { fault: 'silent' };
    };
    const { ask, requests } = await serve(target, { reply });
    await expect(ask(undefined, { signal: controller.signal })).rejects.toThrow('cancelled');
    expect(requests).toHaveLength(1);
  });
});

test('an overflow that arrives after the 200 is still one', async () => {
  const { ask } = await serve('responses', {
    reply: () => ({ fault: 'error', code: 'context_length_exceeded' }),
  });
  await expect(ask()).rejects.toMatchObject({ kind: 'overflow' });
});

test('a reply that the server gave up on is not an answer', async () => {
  const { ask } = await serve('deepseek', {
    reply: inTurn({ text: 'Half', stop: 'insufficient_system_resource' }, 'Whole.'),
  });
  expect((await ask()).message.content).toBe('Whole.');
});
