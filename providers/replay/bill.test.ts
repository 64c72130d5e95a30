import { describe, expect, it } from 'vitest';
import { priceTrace } from '../../core/pricing/ledger.ts';
import { findSheet } from '../../core/pricing/prices.ts';
import { countMessage, countMessages } from '../../core/tokens.ts';
import { billNotes, billSection } from '../../reports/stats/bills.ts';
import { filler, probe } from '../../test/support/conversations.ts';
import { play, scripted } from '../../test/support/harness.ts';
import { billOf } from './bill.ts';

const sheet = findSheet('claude-sonnet-4-5');
const FIRST = { input: 20_000, output: 5, cacheRead: 0, cacheWrite: 20_000 };
const LATER = { input: 21_000, output: 5, cacheRead: 20_000, cacheWrite: 1000 };

function logged({ first = {}, later = {}, minutes = 1, turns = 4, recorded = {} } = {}) {
  const messages = Array.from({ length: turns }, (_, turn) => {
    const at = new Date(turn * minutes * 60_000).toISOString();
    const usage = turn === 0 ? { ...FIRST, ...first } : { ...LATER, ...later };
    return [
      { role: 'user', content: `Port 9431. ${filler(300, turn)}`, at },
      { role: 'assistant', content: `Noted ${turn}.`, at, usage },
    ];
  }).flat();
  const probes = [probe('port', 'Which port?', ['9431'])];
  const own = { model: sheet.id, compactions: 0, ...recorded };
  return { id: 'log', tools: [], messages, probes, recorded: own };
}

describe('a bill', () => {
  it('never takes a size from the usage of later calls', async () => {
    const later = {
      input: 90_000,
      output: 7000,
      cacheRead: 80_000,
      cacheWrite: 9,
      cacheWriteLong: 9,
    };
    const [one, other] = [logged(), logged({ later })];
    expect(billOf(other).modelled).toEqual(billOf(one).modelled);
    expect(billOf(other).recorded.inputTokens).toBe(290_000);
    const [a, b] = [await play('full_history', one), await play('full_history', other)];
    expect(b.record.trace).toEqual(a.record.trace);
  });

  it.each([
    [{}, 0.075],
    [{ cacheWriteLong: 20_000 }, 0.12],
    [{ cacheRead: 12_000, cacheWrite: 8000 }, 0.0336],
  ])('matches a first call with %o', (first, usd) => {
    const { modelled, recorded } = billOf(logged({ first, turns: 1 }));
    expect(modelled).toEqual({ inputTokens: 20_000, inputCostUsd: expect.closeTo(usd, 9) });
    expect(recorded.inputCostUsd).toBeCloseTo(usd, 9);
  });

  it('outlasts a pause only on the 1-hour cache', () => {
    const cost = (first, minutes) => billOf(logged({ first, minutes })).modelled.inputCostUsd;
    expect(cost({ cacheWriteLong: 20_000 }, 30)).toBe(cost({ cacheWriteLong: 20_000 }, 1));
    expect(cost({}, 30)).toBeGreaterThan(2.5 * cost({}, 1));
  });

  it('has no cost for a model without a price, and is absent without usage', () => {
    const { modelled, recorded } = billOf(logged({ recorded: { model: 'our-own' } }));
    expect([modelled.inputCostUsd, recorded.inputCostUsd]).toEqual([null, null]);
    expect(billOf({ ...logged(), messages: [{ role: 'user', content: 'Hi.' }] })).toBeUndefined();
  });

  it('is reported, with an error only where the requests are known', () => {
    const bill = billOf(logged({ turns: 1 }));
    expect(billNotes([bill])[0]).toContain('20,000 modelled, 20,000 recorded (+0.0%)');
    expect(billSection([bill])).toContain('| 20,000 | 20,000 | +0.0% |');
    expect(billNotes([{ ...bill, compactions: 1 }])[0]).toContain('%');
    expect(billNotes([{ ...bill, compactions: 1, followsEdits: undefined }])[0]).not.toContain('%');
    expect(billOf(logged({ recorded: { compactions: 1 } })).followsEdits).toBe(false);
    expect(billNotes([{ ...bill, partial: true }])[1]).toContain('mid-conversation');
  });
});

describe("a client's cache", () => {
  const MISS = { cacheRead: 8000, cacheWrite: 13_000 };
  const missing = (options = {}, miss: object = MISS) => {
    const session = logged(options);
    const reply = session.messages[5];
    const messages = session.messages.with(5, { ...reply, usage: { ...reply.usage, ...miss } });
    return { ...session, messages };
  };
  const priced = async (preset, session, own = sheet) =>
    priceTrace((await play(preset, session)).record.trace, own);

  it.each([['full_history'], [[{ sliding_window: { messages: 1 } }]]])(
    'breaks for %j where the log shows it',
    async (preset) => {
      const reads = async (session) =>
        (await priced(preset, session)).map(({ usage }) => usage.cacheRead);
      expect(await reads(missing())).toEqual((await reads(logged())).with(2, 8000));
    },
  );

  it('counts its breaks in a note, and a warm start as none', () => {
    const bill = billOf(missing({ first: { cacheRead: 12_000, cacheWrite: 8000 } }));
    expect(billNotes([bill]).join()).toContain('broke their cache 1 time,');
    expect(billNotes([billOf(logged())]).join()).not.toMatch(/broke|1-hour/);
  });

  it.each([
    ['a pause', { minutes: 6 }, MISS],
    ['a compaction', { recorded: { edits: [{ kind: 'compaction', before: 4 }] } }, MISS],
    ['a shorter prompt', {}, { input: 15_000, cacheRead: 8000, cacheWrite: 7000 }],
    ['a best-effort cache', { recorded: { model: 'gpt-5.5' } }, MISS],
    ['a log that gives no reads', {}, { cacheRead: undefined }],
  ])('is not blamed for %s', (_, options, miss) => {
    expect(billOf(missing(options, miss)).breaks).toBe(0);
  });

  it('lasts an hour for a preset too, at the price of that', async () => {
    const session = missing({ first: { cacheWriteLong: 20_000 }, minutes: 30 });
    const [first, second, third] = await priced('full_history', session);
    expect(first.costUsd).toBeCloseTo((20_000 * 6 + first.usage.output * 15) / 1e6, 9);
    expect([second.usage.cacheRead, third.usage.cacheRead]).toEqual([20_000, 8000]);
    expect(billNotes([billOf(session)]).join()).toContain('1 log wrote to the 1-hour cache');
    const [, elsewhere] = await priced('full_history', session, findSheet('gpt-5.4-mini'));
    expect(elsewhere.usage.cacheRead).toBe(0);
  });

  it.each([
    [21_000, true],
    [20_000, false],
  ])('with a read of %i at the next turn, keeps thinking: %s', async (cacheRead, isKept) => {
    const session = logged({ turns: 2, later: { cacheRead } });
    const [ask, reply, ...next] = session.messages;
    const opaque = { vendor: 'anthropic', blocks: [{ type: 'thinking', thinking: filler(500) }] };
    const call = { id: 'a', type: 'function', function: { name: 'read', arguments: '{}' } };
    session.messages = [
      ask,
      { ...reply, opaque, tool_calls: [call] },
      { role: 'tool', tool_call_id: 'a', content: 'Read.' },
      { ...reply, usage: LATER },
      ...next,
    ];
    const [, second, third] = await priced('full_history', session);
    expect(third.usage.cacheRead).toBe(isKept ? second.usage.input : 20_000);
  });
});

describe('the prefix that a log omits', () => {
  it('is priced as in the bill, and stays cached when a preset edits the history', async () => {
    const full = await play('full_history', logged());
    const inputs = priceTrace(full.record.trace, sheet).map(({ usage }) => usage.input);
    expect(inputs.reduce((a, b) => a + b)).toBe(billOf(logged()).modelled.inputTokens);
    const { record } = await play([{ sliding_window: { messages: 1 } }], logged());
    expect(priceTrace(record.trace, sheet).at(-1).usage.cacheRead).toBe(
      billOf(logged()).unloggedTokens + sheet.scale.perMessage,
    );
  });

  it('takes room in the window, and is never sent', async () => {
    const { record } = await play('full_history', logged(), { window: 10_000 });
    expect(record).toMatchObject({
      status: 'overflow',
      fault: expect.stringMatching(/what the log omits.*raise --window/),
    });
    const model = scripted(() => '9431');
    await play('full_history', logged(), { model });
    expect(model.requests[0].messages.slice(0, -1)).toMatchObject(logged().messages);
    expect(countMessages(model.requests[0].messages)).toBeLessThan(2000);
  });

  it('counts for no preset where the log starts midway', async () => {
    const session = logged({ recorded: { partial: true } });
    const { record } = await play('full_history', session, { window: 10_000 });
    expect(record.status).toBe('ok');
    expect(billOf(session).modelled).toEqual(billOf(logged()).modelled);
  });
});

it('counts thinking by its text, or else by its signature', () => {
  const count = (block) =>
    countMessage({
      role: 'assistant',
      content: '',
      opaque: { vendor: 'anthropic', blocks: [block] },
    });
  expect(count({ type: 'thinking', thinking: 'one two three', signature: 'A'.repeat(900) })).toBe(
    3,
  );
  expect(count({ type: 'thinking', thinking: '', signature: 'A'.repeat(1900) })).toBe(300);
});

it('drops earlier thinking at a user message, on the models that do', async () => {
  const opaque = { vendor: 'anthropic', blocks: [{ type: 'thinking', thinking: filler(500) }] };
  const plain = logged({ turns: 2 });
  const thought = { ...plain, messages: plain.messages.with(1, { ...plain.messages[1], opaque }) };
  const secondPrompt = async (session, id) =>
    priceTrace((await play('full_history', session)).record.trace, findSheet(id))[1].usage.input;
  const added = async (id) => (await secondPrompt(thought, id)) - (await secondPrompt(plain, id));
  expect(await added('claude-sonnet-4-5')).toBe(0);
  expect(await added('claude-opus-4-5')).toBeGreaterThan(500);
});
