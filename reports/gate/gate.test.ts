import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { gateRates } from '../../bench/gate.ts';
import { findSheet } from '../../core/pricing/prices.ts';
import { TraceRecorder } from '../../core/pricing/trace-recorder.ts';
import { project } from '../../test/support/project.ts';
import { assistant, system, user } from '../../test/support/vendor-fixtures.ts';
import { cacheBreaks } from '../stats/cache-breaks.ts';
import { accepted } from './accepted.ts';
import { baselineOf, writeBaseline } from './baseline.ts';
import { gate } from './gate.ts';
import { publishGate } from './gate-output.ts';
import { dropEvidence, judge, riseEvidence } from './noise.ts';

const SONNET = findSheet('claude-sonnet-5-5');
const counter = (from) => (messages, call) =>
  call < from ? messages : [system(`Step ${call}`), ...messages.slice(1)];

function traceOf({ calls = 10, words = 1000, edit = (same, _call) => same, summariser = '' }) {
  const recorder = new TraceRecorder();
  const [history, reply] = [[system('Help.')], assistant('Ok.')];
  for (let turn = 1; turn <= calls; turn++) {
    history.push(user('word '.repeat(words)));
    const call = { turn, seconds: turn, tools: [], messages: edit([...history], turn), reply };
    recorder.record({ ...call, purpose: 'agent' });
    if (summariser && turn === 1)
      recorder.record({ ...call, purpose: 'summary', model: summariser });
    history.push(reply);
  }
  return recorder.trace;
}

/** One preset. `shape` gives each session's trace and outcome, or is a function from its place to them. */
function runOf(shape = {}, { ids = ['a', 'b'], ...more } = {}) {
  const replays = ids.map((session, index) => {
    const {
      status = 'ok',
      missed = [],
      ...own
    } = typeof shape === 'function' ? shape(index) : shape;
    const misses = missed.map((call) => ({ call, lostBy: 'dropped' }));
    const needs = { needs: 10, calls: [1, 2, 3, 4, 5, 6, 7, 8, 9, 10], misses };
    return { preset: 'mine', session, trial: 1, status, trace: traceOf(own), needs, summaries: [] };
  });
  const manifest = {
    finished: true,
    model: 'reader',
    mode: 'replay',
    prices: [SONNET],
    presets: [{ name: 'mine' }],
    sessions: ids.map((id) => ({ id, fingerprint: id, probes: [], needy: true })),
    ...more,
  };
  return { manifest, replays, cells: [], missing: 0 };
}

function gated(before, after, change = (baseline) => baseline) {
  const path = join(project({}).dir, 'baseline.json');
  writeBaseline(path, change(baselineOf(before)));
  const result = gate(after, path);
  return { ...result, cost: result.checks.find(({ name }) => name === 'mine cost') };
}
const withLimits = (limits) => (baseline) => ({ ...baseline, limits });
const edited = (id, run = runOf()) => {
  run.manifest.sessions.find((session) => session.id === id).fingerprint = 'other';
  return run;
};

describe('cost', () => {
  it.each([
    [1080, undefined, 0],
    [1130, undefined, 100],
    [1130, 0.2, 0],
    [1010, 0, 100],
    [1000, 0, 0],
  ])(
    'from 1,000 words a turn to %i, with a tolerance of %s, exits %i',
    (words, costTolerance, code) => {
      expect(gated(runOf(), runOf({ words }), withLimits({ costTolerance })).exitCode).toBe(code);
    },
  );

  it("is on the baseline's prices, whatever the run has", () => {
    const at = (factor) => ({
      prices: [{ ...SONNET, rates: { input: factor, output: factor, cacheRead: factor } }],
    });
    expect(gated(runOf(), runOf({ words: 1001 }, at(1000))).exitCode).toBe(0);
    for (const prices of [at(0), { prices: [] }])
      expect(gated(runOf(), runOf({ edit: counter(1) }, prices)).exitCode).toBe(100);
  });

  it('passes unchanged calls that an earlier cost model priced lower', () => {
    const halved = (baseline) => {
      for (const session of Object.values(baseline.cost.mine)) session.usd /= 2;
      return baseline;
    };
    expect(gated(runOf(), runOf(), halved).cost.message).toMatch(/^no change/);
  });

  it('is compared up to an overflow that the baseline has too', () => {
    const stopped = (more) => runOf({ status: 'overflow', calls: 8, ...more });
    expect(gated(stopped(), stopped({ edit: counter(1) })).cost.verdict).toBe('regression');
    expect(gated(stopped(), runOf({ calls: 20 })).exitCode).toBe(0);
  });

  it('gives no credit for a session that stops sooner', () => {
    const before = runOf({ status: 'overflow' });
    const after = runOf((index) => ({
      status: 'overflow',
      ...(index ? { calls: 1 } : { words: 1500 }),
    }));
    expect(gated(before, after).cost.verdict).toBe('regression');
  });

  it('fails where it has become unknown', () => {
    const unpriced = gated(runOf(), runOf({ summariser: 'openai:homemade' }));
    expect([unpriced.exitCode, unpriced.cost.message]).toEqual([
      1,
      expect.stringContaining('openai:homemade has no price'),
    ]);
    const run = runOf();
    expect(gated(run, { ...run, replays: run.replays.slice(1) }).cost.verdict).toBe('error');
  });

  it("counts a summariser, on the baseline's sheet for it", () => {
    const summariser = 'anthropic:claude-haiku-4-5';
    const later = runOf({ summariser, words: 1001 });
    for (const { trace } of later.replays)
      trace.sheets[summariser] = { ...SONNET, rates: { input: 900, output: 900, cacheRead: 900 } };
    expect(gated(runOf({ summariser }), later).exitCode).toBe(0);
    expect(gated(runOf(), later).exitCode).toBe(100);
  });

  it('is not gated by a baseline without it, which the verdict says', () => {
    expect(gated(runOf({}, { prices: [] }), runOf({ edit: counter(1) }))).toMatchObject({
      exitCode: 0,
      notes: ['The baseline holds no cost of mine. Update it to gate on cost.'],
    });
  });

  it.each([
    [[900, 1200, 1500], 'inconclusive'],
    [[1900, 2000, 2100], 'regression'],
    [[8000], 'regression'],
    [[700, 1000, 1400], 'pass'],
  ])("of a model's live sessions of %j words, from 1,000, is %s", (words, verdict) => {
    const live = { model: 'openai:m', mode: 'live', ids: words.map(String) };
    const after = runOf((index) => ({ words: words[index] }), live);
    expect(gated(runOf({}, live), after).verdict).toBe(verdict);
  });
});

it('finds each break of the cache, and what changed there', () => {
  expect(cacheBreaks(traceOf({}))).toEqual([]);
  expect(cacheBreaks(traceOf({ edit: counter(9) }))).toEqual([
    { call: 9, part: 'system' },
    { call: 10, part: 'system' },
  ]);
  const cut = (messages, call) => (call < 4 ? messages : messages.with(2, assistant('Cut.')));
  expect(cacheBreaks(traceOf({ edit: cut }))).toEqual([{ call: 4, part: 'assistant' }]);
});

it.each([
  [undefined, 100],
  [0.09, 100],
  [0.1, 0],
])('a tenth of the calls lost, with a tolerance of %s, exits %i', (servedTolerance, code) => {
  expect(gated(runOf(), runOf({ missed: [3] }), withLimits({ servedTolerance })).exitCode).toBe(
    code,
  );
});

describe('runs that differ in their sessions', () => {
  it('are compared on what they share, whatever a new one is called', () => {
    const more = { ids: ['a', 'b', 'constructor'] };
    const dearNewcomer = runOf((index) => (index === 2 ? { words: 9000, missed: [1] } : {}), more);
    expect(gated(runOf(), dearNewcomer)).toMatchObject({
      exitCode: 0,
      notes: [expect.stringContaining('1 session (constructor)')],
    });
    expect(gated(runOf(), runOf({ missed: [1] }, more)).exitCode).toBe(100);
  });

  it.each([
    [{ filtered: true }, /a filtered run lacks 1 session \(b\): run it whole/],
    [{ shard: { index: 1, total: 2 } }, /shard 1 of 2 lacks 1 session \(b\): merge/],
  ])('are not told to accept what a part of a run left out (%j)', (part, advice) => {
    const result = gated(runOf(), runOf({}, { ids: ['a'], ...part }));
    const told = publishGate(result, project({}).dir);
    expect([result.exitCode, told]).toEqual([1, expect.stringMatching(advice)]);
    expect(told).not.toContain('--update');
  });

  it('say so where the window has moved', () => {
    const { notes } = gated(runOf({}, { window: 200_000 }), runOf({}, { window: 1_000_000 }));
    expect(notes).toEqual([expect.stringContaining('200,000 before, 1,000,000 now')]);
  });

  it('are refused where they share none, or one has changed under its id', () => {
    expect(() => gated(runOf(), runOf({}, { ids: ['c'] }))).toThrow('shares no session');
    expect(() => gated(runOf(), edited('b'))).toThrow('session "b" has changed');
  });
});

it.each([
  withLimits({ costTolerance: -1 }),
  withLimits({ servedTolerance: '5%' }),
  ({ prices, ...rest }) => rest,
  (baseline) => ({ ...baseline, prices: [{ id: 'x' }] }),
])('refuses a damaged baseline (%#)', (damage) => {
  expect(() => gated(runOf(), runOf(), damage)).toThrow('not a baseline');
});

it('an update tells of a rise within the tolerance, a changed session and another model', () => {
  const told = (run) => accepted(baselineOf(runOf()), baselineOf(run), run).replace(/\s+/g, ' ');
  expect(told(runOf())).toContain('Nothing was worse, gone or new.');
  expect(told(edited('b', runOf({ words: 1050 })))).toMatch(
    /Accepted: mine cost: 4\.\d% more.* for 1 session .* changed: 1 session \(b\)\.$/,
  );
  expect(told(runOf({}, { model: 'openai:m' }))).toContain("the baseline's model is reader");
  expect(told(runOf({}, { filtered: true }))).toContain('what it left out will not be gated');
});

describe("with a model's noise", () => {
  const evidence = (sessions, change, tolerance = 0) =>
    dropEvidence(
      Array.from({ length: sessions * 2 }, (_, index) => ({
        session: `s${index >> 1}`,
        probe: `p${index}`,
        change,
      })),
      tolerance,
    );

  it('is inconclusive where three sessions lose everything, and a regression where seven do, among eight presets', () => {
    expect(judge([evidence(7, -1), ...Array(7).fill(evidence(7, 0))])[0]).toBe('regression');
    expect([3, 8].map((count) => judge([evidence(count, -1)])[0])).toEqual([
      'inconclusive',
      'regression',
    ]);
  });

  it('proves a drop on five sessions, with the cost tested too', () => {
    const steady = riseEvidence([{ session: 'a', before: 1, after: 1 }], 0.1);
    expect(judge([evidence(5, -0.5), steady])).toEqual(['regression', 'pass']);
  });

  it('allows a drop within the tolerance', () => {
    expect(judge([evidence(40, -0.05), evidence(40, -0.05, 0.1)])).toEqual(['regression', 'pass']);
  });

  it.each([
    { sessions: 3, presets: 8, runs: 200 },
    { sessions: 8, presets: 1, runs: 400 },
    { sessions: 32, presets: 4, runs: 60 },
  ])(
    'raises few false alarms, in a seeded simulation of $sessions sessions and $presets presets',
    (design) => {
      const rates = gateRates(design);
      expect(rates['false alarms']).toBeLessThanOrEqual(0.05);
      expect(rates['cost ×8']).toBeGreaterThanOrEqual(0.95);
      if (design.sessions === 32) expect(rates['recall −20']).toBeGreaterThanOrEqual(0.9);
    },
  );
});
