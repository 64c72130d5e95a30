import { join } from 'node:path';
import * as fc from 'fast-check';
import { expect, it } from 'vitest';
import { priceTrace } from '../../core/pricing/ledger.ts';
import { findSheet } from '../../core/pricing/prices.ts';
import { loadDataset } from '../../datasets/load.ts';
import { filler, probe, smallSession, toolTurns } from '../../test/support/conversations.ts';
import { play } from '../../test/support/harness.ts';
import { histories } from '../../test/support/histories.ts';
import { assistant, call, result, user } from '../../test/support/vendor-fixtures.ts';

const deepseek = findSheet('deepseek-flash');
const sonnet = findSheet('claude-sonnet-5-5');
const total = ({ trace }, sheet, read) =>
  priceTrace(trace, sheet).reduce((sum, priced) => sum + read(priced), 0);
const cost = (record, sheet) => total(record, sheet, ({ costUsd }) => costUsd);

it.each([deepseek, sonnet, undefined])(
  'sends what full history sends, up to a full window, where no edit pays back (%#)',
  async (prices) => {
    const session = smallSession('s', { turns: 12, resultTokens: 3000 });
    const full = await play('full_history', session);
    const window = Math.max(...Object.values(full.cells).map(({ peakContext }) => peakContext));
    const { record, cells } = await play('hybrid', session, { prices, window });
    expect(record.trace).toEqual(full.record.trace);
    for (const [id, cell] of Object.entries(cells)) expect(cell.sent).toEqual(full.cells[id].sent);
  },
);

it('edits a session that fits where that pays back, and is then the cheaper', async () => {
  const steps = toolTurns(120, { resultTokens: 1500 }).filter(
    (message) => message.tool_calls || message.role === 'tool',
  );
  const session = { messages: [user('Go'), ...steps, assistant('Done.')] };
  const [hybrid, full] = [
    await play('hybrid', session, { prices: sonnet }),
    await play('full_history', session),
  ];
  expect(hybrid.record.rewrites).toBeGreaterThan(0);
  expect(cost(hybrid.record, sonnet)).toBeLessThan(0.8 * cost(full.record, sonnet));
});

it('takes the moment when the cache has gone cold', async () => {
  const rewritten = async (hours) => {
    const messages = toolTurns(16, { resultTokens: 4000 }).map((message, index) => ({
      ...message,
      at: new Date(index < 60 ? 0 : hours * 3.6e6).toISOString(),
    }));
    return (await play('hybrid', { messages }, { prices: sonnet, window: 100_000 })).record
      .rewrites;
  };
  expect([await rewritten(0), await rewritten(1)]).toEqual([0, 1]);
});

it.each(['replay', 'once'])(
  'recalls a fact from the middle of a result far larger than the window, in mode %s',
  async (mode) => {
    const log = `${filler(20_000, 1)}\ngateway.port=9431\n${filler(20_000, 2)}`;
    const messages = [
      user('Go'),
      assistant(null, call('a')),
      result('a', log),
      assistant('Ok.'),
      ...toolTurns(20),
    ];
    const { cells } = await play(
      'hybrid',
      { messages, probes: [probe('p', 'What is the gateway port?', ['9431'])] },
      { window: 4000, mode },
    );
    expect(cells.p).toMatchObject({ status: 'ok', kept: true });
    // Its notes are not retrieved: only what it recalls, in at most 7% of the window.
    expect(cells.p.retrievedTokens).toBeLessThanOrEqual(280);
  },
);

it('never overflows, whatever the history', async () => {
  const property = fc.asyncProperty(
    histories,
    fc.integer({ min: 1500, max: 20_000 }),
    fc.constantFrom('replay', 'once'),
    async (messages, window, mode) => {
      const { record, cells } = await play(
        'hybrid',
        { messages, probes: [probe('p', 'Which cache job failed?', ['x'])] },
        { window, mode },
      );
      expect([record.fault, cells.p.fault]).toEqual([undefined, undefined]);
      expect(cells.p.sent.at(-1).content).toBe('Which cache job failed?');
    },
  );
  await fc.assert(property, { seed: 4, numRuns: 40 });
});

const DATA = process.env.CONTEXT_EVALS_TEST_DATA;
it
  .skipIf(!DATA)
  .each([
    'anthropic-messages/derived-a7da6a22.messages.json',
    'mini-swe-agent/sphinx-doc__sphinx-9229.traj.json',
  ])(
  'keeps 90%% of 100 facts in %s at 32,000 tokens, 85%% cached (needs CONTEXT_EVALS_TEST_DATA)',
  async (file) => {
    const [session] = (await loadDataset(join(DATA, file), { plant: 100, seed: 9 })).sessions;
    const { record, cells } = await play('hybrid', session, { window: 32_000, prices: deepseek });
    expect(Object.values(cells).filter(({ kept }) => kept).length).toBeGreaterThanOrEqual(90);
    const [cached, input] = ['cacheRead', 'input'].map((field) =>
      total(record, sonnet, ({ usage }) => usage[field]),
    );
    expect(cached / input).toBeGreaterThanOrEqual(0.85);
  },
);

it('counts the tool schemas in its budget', async () => {
  const tools = [{ type: 'function', function: { name: 'look', description: filler(3000) } }];
  const { record } = await play([{ hybrid: { budget: 8000 } }], { ...smallSession(), tools });
  expect(record.peakContext).toBeLessThanOrEqual(8000);
});
