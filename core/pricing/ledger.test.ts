import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { sharedPrefix } from '../message.ts';
import { countMessages, countTools, scaleTokens } from '../tokens.ts';
import { priceTrace } from './ledger.ts';
import { PRICE_TABLE } from './price-table.ts';
import { findSheet } from './prices.ts';
import { TraceRecorder } from './trace-recorder.ts';

const CLAUDE = 'claude-sonnet-5-5';
const GPT = 'gpt-6-luna';
const DEEPSEEK = 'deepseek-flash';
const OLD_GPT = 'gpt-5.4-mini';
const GEMINI = 'gemini-3.8-flash';

/** A message of exactly `tokens` tokens, told apart by a number below 1,000. */
const say = (role, label, tokens) => ({ role, content: `${label}${' a'.repeat(tokens - 1)}` });
const system = say('system', 0, 5000);
const ask = say('user', 1, 100);
const answer = say('assistant', 999, 10);
const unscaled = (id) => ({
  ...findSheet(id),
  cache: { ...findSheet(id).cache, hitRate: 1 },
  scale: { factor: 1, perMessage: 0, perToolResult: 0 },
});
const range = (length) => Array.from({ length }, (_, index) => index);

function price(sheet, calls) {
  const recorder = new TraceRecorder();
  for (const call of calls) {
    const defaults = { purpose: 'agent', turn: 1, seconds: 0, tools: [], reply: answer };
    recorder.record({ ...defaults, ...(Array.isArray(call) ? { messages: call } : call) });
  }
  return priceTrace(recorder.trace, sheet);
}
const usages = (id, calls) => price(unscaled(id), calls).map(({ usage }) => usage);
const reads = (id, calls) => usages(id, calls).map(({ cacheRead }) => cacheRead);

describe('a growing conversation', () => {
  it.each([
    [CLAUDE, 5100, 110],
    [GPT, 5100, 110],
    [DEEPSEEK, 5110, 0],
    [OLD_GPT, 39 * 128, 0],
    [GEMINI, 5100, 0],
  ])('on %s reads %i and writes %i', (id, cacheRead, cacheWrite) => {
    const [, second] = usages(id, [
      [system, ask],
      [system, ask, answer, ask],
    ]);
    expect(second).toEqual({ input: 5210, output: 10, cacheRead, cacheWrite });
  });

  it('is priced in vendor tokens', () => {
    const [call] = price(findSheet(CLAUDE), [[system, ask]]);
    expect(call.usage).toEqual({ input: 7913, output: 16, cacheRead: 0, cacheWrite: 7913 });
    expect(call.costUsd).toBeCloseTo((7913 * 2.5 + 16 * 10) / 1e6, 12);
  });

  it('reads nothing once the tools change', () => {
    const tools = [{ type: 'function', function: { name: 'read' } }];
    for (const { id } of PRICE_TABLE) {
      expect(reads(id, [[system, ask], { tools, messages: [system, ask] }])).toEqual([0, 0]);
    }
  });
});

it.each([
  [CLAUDE, 512],
  ['claude-haiku-4-5', 4096],
  [GPT, 1024],
  [OLD_GPT, 1024],
  [GEMINI, 4096],
])('%s caches nothing below %i tokens', (id, minimum) => {
  const twice = (tokens) =>
    usages(
      id,
      range(2).map(() => [say('user', 1, tokens)]),
    );
  for (const usage of twice(minimum - 1))
    expect(usage).toMatchObject({ cacheRead: 0, cacheWrite: 0 });
  expect(twice(minimum)[1]).toMatchObject({ cacheRead: minimum, cacheWrite: 0 });
});

it.each([
  [CLAUDE, 300],
  [GPT, 1800],
  [DEEPSEEK, 21_600],
  ['gpt-5.5', 1800],
  [OLD_GPT, 300],
  [GEMINI, 300],
])('%s keeps an entry for %i seconds after its last use', (id, ttl) => {
  const calls = [0, ttl, 2 * ttl, 3 * ttl + 1].map((seconds) => ({
    seconds,
    messages: [system, ask],
  }));
  expect(reads(id, calls).map((read) => read > 0)).toEqual([false, true, true, false]);
});

it('does not revive an entry when the clock steps back', () => {
  const other = say('user', 2, 5000);
  const calls = [
    [system, ask],
    { seconds: 900, messages: [other] },
    { seconds: 9, messages: [system, ask] },
  ];
  expect(reads(CLAUDE, calls)).toEqual([0, 0, 0]);
});

it.each([
  [DEEPSEEK, [0, 0, 5100]],
  [CLAUDE, [0, 5000, 5000]],
  [GPT, [0, 5000, 5000]],
  [GEMINI, [0, 5100, 5100]],
])('A+B, A+C, A+D on %s reads %j', (id, expected) => {
  const calls = [2, 3, 4].map((label) => [system, ask, say('user', label, 100)]);
  expect(reads(id, calls)).toEqual(expected);
});

describe('looking back', () => {
  const readAfter = (id, role, count) =>
    reads(id, [
      [system, ask],
      [system, ask, ...range(count).map((n) => say(role, n, 5))],
    ])[1];

  it('reaches 20 positions on Anthropic, and then only the system prompt', () => {
    expect([19, 20].map((count) => readAfter(CLAUDE, 'user', count))).toEqual([5100, 5000]);
  });

  it('reaches 20 earlier user or tool ends on OpenAI, and then only the system prompt', () => {
    expect([20, 21].map((count) => readAfter(GPT, 'user', count))).toEqual([5100, 5000]);
    expect(readAfter(GPT, 'assistant', 40)).toBe(5100);
  });

  it.each([CLAUDE, GPT])('takes a run of tool results as one position on %s', (id) => {
    expect(readAfter(id, 'tool', 40)).toBe(5100);
  });
});

describe('a summary on Anthropic', () => {
  const summarise = (messages) =>
    usages(CLAUDE, [[system, ask], { purpose: 'summary', messages }, [system, ask, answer, ask]]);

  it('pays no write fee for a prompt of its own, and leaves the cache alone', () => {
    const [, summary, next] = summarise([say('system', 7, 600), say('user', 8, 3000)]);
    expect(summary).toMatchObject({ input: 3600, cacheRead: 0, cacheWrite: 0 });
    expect(next.cacheRead).toBe(5100);
  });

  it('reads the cache when it extends the conversation', () => {
    const [, summary] = summarise([system, ask, answer, say('user', 8, 50)]);
    expect(summary).toMatchObject({ cacheRead: 5100, cacheWrite: 60 });
  });
});

describe('whole sessions', () => {
  const steps = range(150).map((n) => [say('assistant', n, 20), say('tool', n, 500)]);
  const history = (count) => steps.slice(0, count).flat();

  it.each([
    [CLAUDE, [5100, 5100, 5100, 5100]],
    [GPT, [5100, 5100, 5100, 5100]],
    [DEEPSEEK, [5120, 5120, 5141, 5162]],
    [GEMINI, [5120, 5141, 5162, 5183]],
  ])('a moving edit breaks the cache of %s on each call', (id, expected) => {
    const cleared = say('tool', 0, 1);
    const calls = range(7).map((count) => ({
      reply: steps[count][0],
      messages: [
        system,
        ask,
        ...steps
          .slice(0, count)
          .flatMap(([call, result], n) => [call, n < count - 2 ? cleared : result]),
      ],
    }));
    const edited = usages(id, calls).slice(-4);
    expect(edited.map(({ cacheRead }) => cacheRead)).toEqual(expected);
    for (const { input, cacheRead } of edited) expect(input - cacheRead).toBeGreaterThan(1000);
  });

  it('shows the last 20 messages dearer than full history, though a probe alone looks cheaper', () => {
    const session = (view) =>
      steps.map(([reply], n) => ({ reply, messages: [system, ask, ...view(history(n))] }));
    const cost = (calls) =>
      price(findSheet(DEEPSEEK), calls).reduce((sum, { costUsd }) => sum + costUsd, 0);
    const full = session((messages) => messages);
    const recent = session((messages) => messages.slice(-20));
    expect(cost(recent.slice(-1)) * 5).toBeLessThan(cost(full.slice(-1)));
    expect(cost(recent)).toBeGreaterThan(cost(full) * 2);
  });
});

describe('any trace', () => {
  const pool = [system, ask, answer, say('tool', 1, 700), say('user', 2, 4200)];
  const tools = [{ type: 'function', function: { name: 'read', description: 'Reads a file.' } }];
  const edit = fc.record({
    drop: fc.nat(4),
    add: fc.array(fc.constantFrom(...pool), { minLength: 1, maxLength: 3 }),
    wait: fc.constantFrom(0, 0, 100, 200, 2000),
    purpose: fc.constantFrom('agent', 'agent', 'summary'),
  });
  const sessions = fc.array(edit, { maxLength: 30, size: 'max' }).map((edits) => {
    let messages = [];
    let seconds = 0;
    return edits.map(({ drop, add, wait, purpose }) => {
      messages = [...messages.slice(0, Math.max(0, messages.length - drop)), ...add];
      seconds += wait;
      return { purpose, seconds, tools, messages };
    });
  });
  const size = (messages, { scale }) =>
    countMessages(messages, scale) + scaleTokens(countTools(tools), 'tools', scale);

  /** The longest prefix of a call that an unexpired earlier one also had, by brute force. */
  function longestShared(calls, index, sheet, after) {
    const { messages, seconds } = calls[index];
    const sizes = calls
      .slice(0, index)
      .filter((call) => seconds - call.seconds <= sheet.cache.ttlSeconds)
      .map((call) =>
        size(messages.slice(0, sharedPrefix([...call.messages, ...after], messages)), sheet),
      );
    return Math.max(0, ...sizes);
  }

  it('counts as countMessages does, and reads only what a recent call held', async () => {
    const property = fc.property(sessions, fc.constantFrom(...PRICE_TABLE), (calls, sheet) => {
      const priced = price(sheet, calls);
      expect(priced).toHaveLength(calls.length);
      priced.forEach(({ usage, costUsd }, index) => {
        expect(usage.input).toBe(size(calls[index].messages, sheet));
        expect(usage.cacheRead + usage.cacheWrite).toBeLessThanOrEqual(usage.input);
        expect(usage.cacheRead).toBeLessThanOrEqual(longestShared(calls, index, sheet, [answer]));
        expect(Object.values(usage).every((n) => Number.isInteger(n) && n >= 0)).toBe(true);
        expect(costUsd).toBeGreaterThan(0);
      });
    });
    await fc.assert(property, { seed: 3, numRuns: 300 });
  });

  it('matches a brute-force search on a prefix cache', async () => {
    const sheet = { ...findSheet(GEMINI), cache: unscaled(GEMINI).cache };
    const property = fc.property(sessions, (calls) => {
      price(sheet, calls).forEach(({ usage }, index) => {
        const longest = longestShared(calls, index, sheet, []);
        expect(usage.cacheRead).toBe(longest >= 4096 ? longest : 0);
      });
    });
    await fc.assert(property, { seed: 4, numRuns: 300 });
  });
});

it('reads only the measured share of a best-effort cache', () => {
  const sheet = { ...unscaled(GEMINI), cache: findSheet(GEMINI).cache };
  const calls = price(sheet, [
    [system, ask],
    [system, ask, answer, ask],
  ]);
  expect(calls[1].usage.cacheRead).toBe(4641);
});

describe("a break of the client's", () => {
  const turns = (count) => [system, ask, ...range(count).flatMap(() => [answer, ask])];
  const broken = (id, intact) =>
    usages(id, [turns(0), { messages: turns(1), intact }, turns(2)]).map(
      ({ cacheRead, cacheWrite }) => [cacheRead, cacheWrite],
    );

  it.each([
    [CLAUDE, 3000, [3000, 2210], [5210, 110]],
    [CLAUDE, 0, [0, 5210], [5210, 110]],
    [CLAUDE, 500, [0, 5210], [5210, 110]],
    [CLAUDE, 9000, [5000, 210], [5210, 110]],
    [GPT, 3000, [3000, 2210], [5210, 110]],
    [DEEPSEEK, 3000, [3000, 0], [5220, 0]],
  ])('on %s, with %i intact, reads and writes %j and then %j', (id, intact, at, after) => {
    expect(broken(id, intact).slice(1)).toEqual([at, after]);
  });

  it('leaves no older entry to go back to', () => {
    const other = { messages: [system, say('user', 2, 100)], intact: 0 };
    expect(reads(CLAUDE, [turns(0), other, turns(1)])).toEqual([0, 0, 5000]);
  });
});
