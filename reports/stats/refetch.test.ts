import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { O200K } from '../../core/tokens.ts';
import { PER_GAP, STAY } from '../../providers/needs/gaps.ts';
import { refetchOf } from './refetch.ts';

const CALLS = 60;
const SHEET = {
  scale: { ...O200K, perMessage: 0 },
  cache: { rule: 'prefix', minTokens: 0 },
  rates: { input: 2, cacheWrite: 3, cacheRead: 0.5, output: 10 },
};

/** Call n has a prompt of n thousand tokens. A miss is its call and its source message. */
function replayOf(misses, status = 'ok') {
  const nodes = [[null, 'tools', 0]];
  const calls = Array.from({ length: CALLS }, () => {
    nodes.push([nodes.length - 1, 'user', 1000], [nodes.length, 'assistant', 0]);
    return { purpose: 'agent', seconds: 0, prompt: nodes.length - 2, reply: nodes.length - 1 };
  });
  const needs = { misses: misses.map(([call, message]) => ({ call, message })) };
  return { status, needs, trace: { nodes, calls } };
}
const priced = (...misses) => refetchOf(replayOf(misses), SHEET);

test('is zero with no misses, and unknown without needs or an end', () => {
  expect(priced()).toEqual({ calls: 0, usd: 0, low: 0, high: 0 });
  expect(refetchOf(replayOf([[5, 1]], 'overflow'), SHEET)).toBeUndefined();
  expect(refetchOf({ ...replayOf([]), needs: undefined }, SHEET)).toBeUndefined();
});

test('charges a cached read, a short reply, the fetched text, and the calls that carry it', () => {
  const { calls, tokens } = PER_GAP.usd;
  const added = tokens + calls * 80;
  const micros = calls * (57_000 * 0.5 + 80 * 10) + added * 3 + 3 * added * 0.5;
  expect(priced([57, 1]).usd * 1e6).toBeCloseTo(micros);
});

test("a summariser's call does not shift the numbers of the agent's", () => {
  const replay = replayOf([[57, 1]]);
  replay.trace.calls.unshift({ ...replay.trace.calls[0], purpose: 'summary' });
  expect(refetchOf(replay, SHEET)).toEqual(priced([57, 1]));
});

test('costs more where nothing is cached', () => {
  const sheet = { ...SHEET, cache: { rule: 'none', minTokens: 0 } };
  expect(refetchOf(replayOf([[30, 1]]), sheet).usd).toBeGreaterThan(3 * priced([30, 1]).usd);
});

test('reads one source once while it stays in view', () => {
  const once = priced([5, 1]).calls;
  expect(priced([5, 1], [5, 1], [4 + STAY, 1]).calls).toBe(once);
  expect(priced([5, 1], [5 + STAY, 1]).calls).toBe(2 * once);
  expect(priced([5, 1], [5, 2]).calls).toBe(2 * once);
});

test('a further miss lowers nothing, and the range holds the estimate', () => {
  const miss = fc.tuple(fc.integer({ min: 1, max: CALLS }), fc.nat(2));
  fc.assert(
    fc.property(fc.array(miss), miss, (misses, another) => {
      const [fewer, more] = [priced(...misses), priced(...misses, another)];
      for (const key of Object.keys(more)) expect(more[key]).toBeGreaterThan(fewer[key] - 1e-12);
      expect(0 < more.low && more.low < more.usd && more.usd < more.high).toBe(true);
    }),
  );
});
