import { expect, it } from 'vitest';
import { priceTrace } from '../../core/pricing/ledger.ts';
import { unpriced } from '../../core/pricing/prices.ts';
import { countMessage, O200K } from '../../core/tokens.ts';
import { filler, probe } from '../../test/support/conversations.ts';
import { play, scripted } from '../../test/support/harness.ts';
import { assistant, call, result, system, user } from '../../test/support/vendor-fixtures.ts';
import { summaryMessage } from './summary-call.ts';

const S = system(filler(100));
const turn = (n) => [
  user(`Task ${n}: ${filler(50, n)}`),
  assistant(null, call(`c${n}`)),
  result(`c${n}`, `Code zq-${n}77. ${filler(1000, n + 10)}`),
  assistant(`Done with ${n}.`),
];
const [[u1, c1, r1, a1], [u2, c2, r2, a2], [u3, c3, r3, a3]] = [1, 2, 3].map(turn);
const messages = [S, u1, c1, r1, a1, u2, c2, r2, a2, u3, c3, r3, a3];
const NOTES = assistant('Notes.');
const N = summaryMessage('Notes.');
const writer = () => scripted(({ purpose }) => (purpose === 'summary' ? 'Notes.' : 'OK'));

it('bills each context for what its own cache lacks', async () => {
  const model = writer();
  const { record } = await play('sub_agent', { messages }, { model });
  const ask = model.requests[0].messages.at(-1);
  // Each call: what it reads from the cache, what it writes there, and its reply.
  // biome-ignore format: a table
  const byHand = [
    [[], [S, u1], c1],
    [[S, u1], [c1, r1], a1],
    [[S, u1, c1, r1], [a1, ask], NOTES],
    [[S, u1], [N, a1, u2], c2], // main: goes on from its last call
    [[S], [N, a1, u2, c2, r2], a2], // sub-agent: shares only the system prompt
    [[S, N, a1, u2, c2, r2], [a2, ask], NOTES],
    [[S, u1, N, a1, u2], [N, a2, u3], c3],
    [[S], [N, N, a2, u3, c3, r3], a3],
  ];
  const size = (list) => list.reduce((sum, one) => sum + countMessage(one) + O200K.perMessage, 0);
  const sheet = {
    scale: O200K,
    cache: { rule: 'anthropic', minTokens: 0, ttlSeconds: 300 },
    rates: { input: 2, cacheRead: 0.2, cacheWrite: 2.5, output: 10 },
  };
  expect(priceTrace(record.trace, sheet)).toEqual(
    byHand.map(([read, written, reply]) => ({
      usage: {
        input: size(read) + size(written),
        cacheRead: size(read),
        cacheWrite: size(written),
        output: countMessage(reply),
      },
      costUsd: expect.closeTo(
        (size(read) * 0.2 + size(written) * 2.5 + countMessage(reply) * 10) / 1e6,
        12,
      ),
    })),
  );
});

it.each(['replay', 'once'])(
  'in mode %s, a probe sees the talk and the summary alone',
  async (mode) => {
    const probes = [probe('p', 'Which code?', ['zq-377'])];
    const { record, cells } = await play(
      'sub_agent',
      { messages, probes },
      { model: writer(), mode },
    );
    expect(cells.p.sent).toEqual([S, u1, N, a1, u2, N, a2, u3, N, a3, user('Which code?')]);
    expect(cells.p).toMatchObject({
      kept: false,
      loss: { strategy: 'sub_agent', cause: 'not_summarised' },
    });
    expect([record.retrievedTokens, cells.p.retrievedTokens]).toEqual([undefined, undefined]);
  },
);

it('live, the sub-agent is sent what no summary covers yet, and no earlier work', async () => {
  const model = scripted(({ purpose, messages: sent }) => {
    if (purpose === 'summary') return 'Notes.';
    return sent.at(-1).content.startsWith('Task') ? { message: c1 } : 'OK';
  });
  const chat = user('Use metres.');
  await play('sub_agent', { messages: [S, u1, a1, chat, a1, u2, a2] }, { model, mode: 'live' });
  const [main, sub] = model.requests
    .slice(-2)
    .map((sent) => sent.messages.map(({ content }) => content));
  const uncovered = [N.content, 'OK', chat.content, 'OK', u2.content];
  expect(main).toEqual([S.content, u1.content, ...uncovered]);
  expect(sub).toEqual([S.content, ...uncovered, null, expect.stringContaining('unavailable')]);
});

it("bills a log's unlogged prompt on every call, also where the user broke into a turn", async () => {
  const logged = [
    u1,
    { ...c1, usage: { input: 20_000, output: 9 } },
    r1,
    a1,
    u2,
    c2,
    r2,
    u3,
    c3,
    r3,
    a3,
  ];
  const { trace } = (await play('sub_agent', { messages: logged }, { model: writer() })).record;
  expect(trace.calls.filter(({ purpose }) => purpose === 'summary')).toHaveLength(2);
  for (const { usage } of priceTrace(trace, unpriced('')))
    expect(usage.input).toBeGreaterThanOrEqual(20_000);
});
