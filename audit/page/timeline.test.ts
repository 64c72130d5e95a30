import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { billedCalls } from '../money/calls.ts';
import { contextOf, timelineOf } from './timeline.ts';

const text = (tokens) => 'x'.repeat(4 * tokens);
const user = (tokens) => ({ role: 'user', content: text(tokens) });
const tool = (tokens) => ({ role: 'tool', content: text(tokens) });
const usageOf = (input, cacheRead, output = 0) => ({
  input,
  output,
  cacheRead,
  cacheWrite: input - cacheRead,
});
const reply = (input, cacheRead, { output = 0, minute = 0 } = {}) => ({
  role: 'assistant',
  content: '',
  usage: usageOf(input, cacheRead, output),
  at: new Date(minute * 60_000).toISOString(),
});
const sessionOf = (messages, recorded = {}) => ({
  id: 's',
  messages,
  probes: [],
  recorded: { model: 'claude-opus-4-5', compactions: 0, ...recorded },
});
const pointsOf = (messages, recorded) => {
  const session = sessionOf(messages, recorded);
  return timelineOf(session, billedCalls(session));
};
const sharesOf = (messages, recorded) => pointsOf(messages, recorded).map(({ tokens }) => tokens);
const sum = (amounts) => amounts.reduce((a, b) => a + b, 0);

const COMPACTED = [
  [user(1000), reply(11_000, 0), tool(9000), reply(20_000, 11_000), tool(500)],
  [reply(13_000, 0), tool(1000), reply(14_000, 13_000)],
].flat();
const COMPACTION = { kind: 'compaction', before: 5, summary: text(2000), sent: [[4, 4]] };

// The shares are prompt, summary, user, agent and tool.
describe("a timeline's shares", () => {
  it('take what the first messages do not explain as the prompt, and share out the recorded growth', () => {
    const first = reply(11_000, 0, { output: 500 });
    expect(sharesOf([user(1000), first, tool(1500), reply(15_000, 11_000)])).toEqual([
      [10_000, 0, 1000, 0, 0],
      [10_000, 0, 1000, 1000, 3000],
    ]);
  });

  it('keep the prompt and the kept messages through a compaction, and give the rest to its summary', () => {
    expect(sharesOf(COMPACTED, { edits: [COMPACTION] }).slice(1)).toEqual([
      [10_000, 0, 1000, 0, 9000],
      [10_000, 2500, 0, 0, 500],
      [10_000, 2500, 0, 0, 1500],
    ]);
  });

  it('take what a client cleared from the tool results alone', () => {
    const messages = [...COMPACTED.slice(0, 4), user(500), reply(13_500, 0)];
    expect(sharesOf(messages, { edits: [{ kind: 'clearing', before: 5 }] }).at(-1)).toEqual([
      10_000, 0, 1500, 0, 2000,
    ]);
  });

  it('are whole, never negative, and add up to the recorded context', () => {
    const step = fc.record({
      result: fc.nat(3000),
      input: fc.integer({ min: 1, max: 50_000 }),
      output: fc.nat(2000),
      edit: fc.constantFrom(null, null, 'compaction', 'clearing', 'trim'),
    });
    fc.assert(
      fc.property(fc.array(step, { maxLength: 20 }), (steps) => {
        const messages = steps.flatMap(({ result, input, output }) => [
          tool(result),
          reply(input, 0, { output }),
        ]);
        const edits = steps.flatMap(({ edit }, at) =>
          edit ? { kind: edit, before: 2 * at + 1 } : [],
        );
        const shares = sharesOf(messages, { edits });
        expect(shares.map(sum)).toEqual(steps.map(({ input }) => input));
        expect(shares.flat().filter((share) => !Number.isInteger(share) || share < 0)).toEqual([]);
      }),
      { seed: 1 },
    );
  });
});

describe("a timeline's marks", () => {
  it('tell a pause from a break, and pass over a small rewrite', () => {
    const points = pointsOf([
      ...[user(10), reply(20_000, 0)],
      ...[tool(10), reply(21_000, 0, { minute: 30 })],
      ...[tool(10), reply(22_000, 0, { minute: 31 })],
      ...[tool(10), reply(23_000, 21_000, { minute: 32 })],
    ]);
    expect(points.map(({ mark }) => mark)).toEqual([undefined, 'pause', 'break', undefined]);
    expect(points[1].note).toMatch(/^Call 2 sent 20,000 tokens again.*a pause of 30 min/);
  });

  it('show a compaction, and not the rewrite that it caused', () => {
    expect(pointsOf(COMPACTED, { edits: [COMPACTION] }).filter(({ mark }) => mark)).toMatchObject([
      {
        call: 3,
        mark: 'compaction',
        note: 'Compacted after call 2, from 20,000 to 13,000 tokens.',
      },
    ]);
  });

  it('leave out a compaction from before the counted calls', () => {
    const session = sessionOf(COMPACTED, { edits: [COMPACTION] });
    const [point, ...others] = timelineOf(session, billedCalls(session).slice(3));
    expect([point.mark, point.tokens, others]).toEqual([undefined, [10_500, 2000, 0, 0, 1500], []]);
  });

  it('show a break on a call that was retried', () => {
    const otherCalls = [{ kind: 'abandoned', before: 3, usage: usageOf(21_000, 0) }];
    const messages = [user(10), reply(20_000, 0), tool(10), reply(21_000, 21_000)];
    expect(pointsOf(messages, { otherCalls })[1]).toMatchObject({
      mark: 'break',
      note: expect.stringContaining('A call after call 1 sent 20,000 tokens again'),
    });
  });
});

describe('a timeline', () => {
  it('of a long session is short, and keeps its peak, its marks and all its cost', () => {
    const messages = Array.from({ length: 1001 }, (_, at) => [
      tool(10),
      reply(at === 700 ? 90_000 : 10_000, at === 302 ? 0 : 10_000),
    ]).flat();
    const otherCalls = [{ kind: 'side', before: messages.length, usage: usageOf(5000, 0) }];
    const calls = billedCalls(sessionOf(messages, { otherCalls }));
    const points = pointsOf(messages, { otherCalls });
    expect(points.length).toBeLessThanOrEqual(200);
    expect([points.at(-1).call, Math.max(...points.map(contextOf))]).toEqual([1001, 90_000]);
    expect(points.flatMap(({ note }) => note ?? [])).toEqual([expect.stringMatching(/^Call 303 /)]);
    expect(sum(points.map(({ cost_usd }) => cost_usd))).toBeCloseTo(
      sum(calls.flatMap(({ parts }) => Object.values(parts))),
      8,
    );
  });

  it('has no cost, rather than none to pay, where the model has no price', () => {
    expect(pointsOf([user(10), reply(5000, 0)], { model: 'home-made' })).toMatchObject([
      { cost_usd: null },
    ]);
  });
});
