import { describe, expect, it } from 'vitest';
import { priceTrace } from '../../core/pricing/ledger.ts';
import { findSheet } from '../../core/pricing/prices.ts';
import { toolTurns } from '../../test/support/conversations.ts';
import { play } from '../../test/support/harness.ts';
import { frontier } from '../render/html/charts.ts';
import { choose } from './choose.ts';
import { economicsOf } from './repricing.ts';

describe('repricing', () => {
  const sheet = findSheet('claude-sonnet-5-5');
  const replayed = async (preset, turns) =>
    (await play(preset, { messages: toolTurns(turns, { resultTokens: 800 }) })).record;
  const cost = ({ trace }, priced = sheet) =>
    priceTrace(trace, priced).reduce((sum, { costUsd }) => sum + costUsd, 0);
  const window = [{ sliding_window: { messages: 4 } }];

  it('finds the first turn at which a preset has cost less, and the cached price of a tie', async () => {
    const [own, full] = [await replayed(window, 60), await replayed('full_history', 60)];
    const { cheaperFromTurn: turn, tieCachedPrice } = economicsOf([own], [full], sheet);
    const saving = async (turns) =>
      cost(await replayed('full_history', turns)) - cost(await replayed(window, turns));
    expect([(await saving(turn - 1)) > 0, (await saving(turn)) > 0]).toEqual([false, true]);
    const tied = { ...sheet, rates: { ...sheet.rates, cacheRead: tieCachedPrice } };
    expect(cost(own, tied)).toBeCloseTo(cost(full, tied), 9);
  });

  it('makes full history dearer once gaps outlast the cache', async () => {
    const full = await replayed('full_history', 20);
    const perTurn = (id) => [
      cost(full, findSheet(id)) / 20,
      ...economicsOf([full], undefined, findSheet(id)).idlePerTurnUsd,
    ];
    const [steady, tenMinutes] = perTurn('claude-sonnet-5-5');
    expect(tenMinutes).toBeGreaterThan(4 * steady);
    expect(perTurn('deepseek-flash')[1]).toBeCloseTo(perTurn('deepseek-flash')[0], 12);
  });
});

describe('the choice', () => {
  const preset = (name, value, perTurnUsd, rest = {}) => ({
    name,
    builtIn: name,
    fired: true,
    complete: true,
    statuses: {},
    peakContext: 1000,
    kept: { n: 50, value, atMost: value, interval: [value - 0.1, 1] },
    costs: [{ prices: 'p', perTurnUsd }],
    ...rest,
  });
  const presets = [
    preset('full_history', 1, 0.05, { fired: false, peakContext: 9000 }),
    preset('no_history', 1, 0.001),
    preset('extract', 1, 0.002, { readerSummaries: true }),
    preset('overflowing', 1, 0.002, { stopped: true }),
    preset('idle', 1, 0.049, { fired: false }),
    preset('unfinished', 1, null, { complete: false }),
    preset('amnesiac', 0, 0.001),
    preset('no saving', 1, 0.05, { peakContext: 8000 }),
    preset('window', 0.92, 0.01),
  ];
  const chosen = (among, constraint) =>
    choose({ presets: among, lead: 'kept', constraint, costError: 0.05 })?.name ?? null;

  it.each([
    [{}, 'full_history'],
    [{ minRecall: 0.9 }, 'window'],
    [{ minRecall: 0.95 }, 'full_history'],
    [{ maxContext: 2000 }, 'window'],
    [{ minRecall: 0.95, maxCost: 0.02 }, null],
  ])(
    'for %j is %s, never the control, an overflow or the reader’s summaries',
    (constraint, name) => {
      expect(chosen(presets, constraint)).toBe(name);
    },
  );

  it.each([
    [0.96, 1, {}, 'full_history'],
    [0.94, 1, {}, 'edit'],
    [0.96, 0.92, { minRecall: 0.9 }, 'full_history'],
    [0.94, 0.92, { minRecall: 0.9 }, 'edit'],
  ])('at %d of the cost, keeping %d, for %j, is %s', (cost, kept, constraint, name) => {
    const two = [preset('full_history', 1, 1), preset('edit', kept, cost)];
    expect(chosen(two, constraint)).toBe(name);
  });

  it('gives up no facts for a saving inside the error', () => {
    const two = [preset('careful', 0.99, 1), preset('lossy', 0.91, 0.98)];
    expect(chosen(two, { minRecall: 0.9 })).toBe('careful');
  });
});

it('the frontier holds what nothing cheaper matches', () => {
  const points = [
    [1, 0.5],
    [2, 0.4],
    [3, 0.9],
    [4, 0.9],
  ].map(([cost, value]) => ({ cost, value, counts: true }));
  expect(
    frontier([...points, { cost: 0.1, value: 1, counts: false }]).map(({ cost }) => cost),
  ).toEqual([1, 3]);
});
