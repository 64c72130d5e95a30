import { describe, expect, it } from 'vitest';
import { lostBy, scoreOf } from '../../assertions/score.ts';
import { priceTrace } from '../../core/pricing/ledger.ts';
import { findSheet } from '../../core/pricing/prices.ts';
import { persisting } from '../../strategies/strategy.ts';
import { filler, probe, smallSession, toolTurns } from '../../test/support/conversations.ts';
import { play, scripted } from '../../test/support/harness.ts';
import { assistant, call, result, system, user } from '../../test/support/vendor-fixtures.ts';

const cause = (cell) => lostBy(cell, scoreOf(cell).recall);
const cost = ({ trace }, sheet) =>
  priceTrace(trace, findSheet(sheet)).reduce((sum, { costUsd }) => sum + costUsd, 0);
const summariser = (reply) =>
  scripted((request) => (request.purpose === 'summary' ? reply(request) : 'No idea.'));

describe('the cause of a loss', () => {
  it('is the strategy and the first call that dropped the fact', async () => {
    const { cells } = await play([{ sliding_window: { messages: 4 } }], smallSession());
    // Call 3 is the first with five messages after the system prompt.
    expect(cause(cells.port)).toBe('sliding_window at call 3: dropped');
    expect([cells.port.kept, cells.checksum.kept, cells.owner.kept]).toEqual([false, false, true]);
  });

  it('tells a summary that left the fact out from one that holds it', async () => {
    const { cells } = await play('compaction', smallSession(), {
      model: summariser(() => 'Port 9431.'),
    });
    expect(cause(cells.checksum)).toMatch(/^compaction at call \d+: left out of the summary$/);
    expect(cause(cells.port)).toBe('present, but the model missed it');
  });

  it('says when the summariser never saw the fact', async () => {
    const blind = persisting(async (messages, { model }) =>
      messages.length < 12
        ? messages
        : [messages[0], user(await model.complete([user('Summarise.')]))],
    );
    const { cells } = await play(blind, smallSession(), { model: summariser(() => 'Notes.') });
    expect(cause(cells.port)).toMatch(/never shown to the summariser$/);
  });

  it('names the step of a preset that took it', async () => {
    const { cells } = await play('production', smallSession());
    expect(cause(cells.checksum)).toMatch(/^clear_tool_outputs at call/);
  });

  it('is unknown for an inferred answer whose evidence was summarised, and known where it was dropped', async () => {
    const session = {
      ...smallSession(),
      probes: [probe('p', 'Is it privileged?', ['no'], { inferred: true, evidence: [1] })],
    };
    const kept = async (preset) =>
      (await play(preset, session, { model: summariser(() => 'Notes.') })).cells.p.kept;
    expect([
      await kept('full_history'),
      await kept('compaction'),
      await kept('sliding_window'),
    ]).toEqual([true, null, false]);
  });

  it('does not count the question as holding the fact', async () => {
    const session = { ...smallSession(), probes: [probe('p', 'Is it 9431?', ['9431'])] };
    expect((await play('no_history', session)).cells.p.kept).toBe(false);
  });
});

describe('probes', () => {
  it('see neither each other nor later messages, and leave the session alone', async () => {
    const session = smallSession();
    session.probes[0].after = 4;
    const model = scripted(() => 'ANSWER');
    const { record, cells } = await play('full_history', session, { model });
    expect(cells.port.sent).toEqual([
      ...session.messages.slice(0, 5),
      user(session.probes[0].question),
    ]);
    expect(cells.owner.sent).toEqual([...session.messages, user(session.probes[2].question)]);
    expect(record.trace).toEqual(
      (await play('full_history', { ...session, probes: [] })).record.trace,
    );
    expect([record.spentUsd, cells.port.spentUsd]).toEqual([0, 0.01]);
  });

  it("each get their own copy of a strategy's state", async () => {
    const counting = (messages, { state }) => {
      state.seen ??= { calls: [] };
      return [...messages, user(`call ${state.seen.calls.push(1)}`)];
    };
    const { cells } = await play(counting, smallSession('s', { turns: 1 }));
    expect(Object.values(cells).map(({ sent }) => sent.at(-1).content)).toEqual([
      'call 6',
      'call 6',
      'call 6',
    ]);
  });

  it('share one summary in mode once', async () => {
    const model = summariser(() => 'Notes.');
    const { record } = await play('compaction', smallSession(), { model, mode: 'once' });
    expect(model.requests.filter(({ purpose }) => purpose === 'summary')).toHaveLength(1);
    expect(record.summaries).toHaveLength(1);
  });

  it('are answered by the last reply alone', async () => {
    const model = scripted(({ messages }) =>
      messages.at(-1).role === 'tool'
        ? 'It is 9431.'
        : { message: assistant("I don't have that, so I will look.", call('t')) },
    );
    expect(
      scoreOf((await play('full_history', smallSession(), { model })).cells.port).outcome,
    ).toBe('correct');
  });

  it('decline a recorded tool and ask again, twice at most', async () => {
    const model = scripted(() => ({ message: assistant(null, call('t')) }));
    const { cells } = await play(
      'no_history',
      { ...smallSession(), probes: smallSession().probes.slice(0, 1) },
      { model },
    );
    expect(model.requests).toHaveLength(3);
    expect(model.requests[1].messages.at(-1).content).toContain('unavailable');
    expect(cells.port.answer).toMatchObject({ toolCalls: 3, usage: { input: 30 } });
    expect(scoreOf(cells.port)).toMatchObject({ recall: false, outcome: 'refused' });
  });
});

describe('faults', () => {
  it('an overflow is a miss for every later probe, and for no earlier one', async () => {
    const session = smallSession();
    session.probes[0].after = 4;
    const { record, cells } = await play('full_history', session, { window: 3000 });
    expect([record.status, cells.port.status, cells.owner.status]).toEqual([
      'overflow',
      'ok',
      'overflow',
    ]);
    expect([cells.port.kept, cells.owner.kept, scoreOf(cells.owner).recall]).toEqual([
      true,
      false,
      false,
    ]);
  });

  it('an orphaned result is invalid, names the call and the message, and is never sent', async () => {
    const model = scripted(() => 'Ok.');
    const messages = [
      user('Go'),
      assistant(null, call('a'), call('b')),
      result('a', '1'),
      result('b', '2'),
      assistant('Ok.'),
    ];
    const { cells } = await play(
      (all) => all.slice(-1),
      { messages, probes: [probe('p', 'Well?', ['1'])] },
      { model },
    );
    expect(cells.p).toMatchObject({ status: 'invalid', kept: null });
    expect(cells.p.fault).toMatch(
      /at call 2: tool result "b" does not follow a call with that id \(message 0/,
    );
    expect(model.requests).toEqual([]);
  });

  it('an assistant message left empty is invalid', async () => {
    const prune = (all) =>
      all.filter(({ role }) => role !== 'tool').map(({ tool_calls: _, ...rest }) => rest);
    expect((await play(prune, smallSession())).cells.port.fault).toContain(
      'the assistant message is empty',
    );
  });

  it('a lost system prompt is a warning', async () => {
    const { record } = await play((all) => all.slice(1), smallSession());
    expect(record).toMatchObject({ status: 'ok', warnings: ['mine dropped the system prompt.'] });
  });

  it.each([
    ['throws', () => Promise.reject(new Error('server fell over'))],
    ['returns no text', () => ' '],
    ['is cut off', () => ({ message: assistant('Half a sum'), stop: 'cut_off' })],
  ])('a summariser that %s gives an error, never a summary or a zero', async (_, reply) => {
    const { record, cells } = await play('compaction', smallSession(), {
      model: summariser(reply),
    });
    expect(record).toMatchObject({ status: 'error', summaries: [] });
    expect(cells.port).toMatchObject({ status: 'error', kept: null });
    expect(scoreOf(cells.port).recall).toBeNull();
  });

  it('a strategy cannot turn a failed call into a summary', async () => {
    const swallow = async (_, { model }) => [
      user(await model.complete([user('Go')]).catch(String)),
    ];
    const model = summariser(() => Promise.reject(new Error('boom')));
    expect((await play(swallow, smallSession(), { model })).cells.port.status).toBe('error');
  });

  it('a cut-off answer is an error, even with the fact in it', async () => {
    const model = scripted(() => ({ message: assistant('9431'), stop: 'cut_off' }));
    expect((await play('full_history', smallSession(), { model })).cells.port.status).toBe('error');
  });
});

describe('session cost', () => {
  it('shows that last-20 is dearer than full history over 150 calls, though its last request is smaller', async () => {
    const messages = [system(filler(1500)), ...toolTurns(75)];
    const [full, window] = [
      await play('full_history', { messages }),
      await play('sliding_window', { messages }),
    ];
    expect(full.record.trace.calls).toHaveLength(150);
    expect(window.record.peakContext).toBeLessThan(full.record.peakContext / 5);
    expect(cost(window.record, 'deepseek-flash')).toBeGreaterThan(
      2 * cost(full.record, 'deepseek-flash'),
    );
  });

  it('counts a rewrite each time a moving edit breaks the cache', async () => {
    const messages = [
      user('Go'),
      ...toolTurns(6).flatMap((message) =>
        message.tool_calls || message.role === 'tool' ? [message] : [],
      ),
      assistant('Ok.'),
    ];
    expect(
      (await play([{ clear_tool_outputs: { trigger: 1, keep: 2 } }], { messages })).record.rewrites,
    ).toBe(4);
    expect((await play('full_history', { messages })).record).toMatchObject({
      rewrites: 0,
      fired: false,
    });
  });

  it('includes summary calls', async () => {
    const { record } = await play('compaction', smallSession());
    expect(record.trace.calls.filter(({ purpose }) => purpose === 'summary').length).toBe(
      record.summaries.length,
    );
    expect(record.summaries.length).toBeGreaterThan(0);
  });

  it('takes time from timestamps, and otherwise a minute a turn', async () => {
    const seconds = async (messages) =>
      (await play('full_history', { messages })).record.trace.calls.map((made) => made.seconds);
    expect(await seconds(toolTurns(2))).toEqual([0, 0, 60, 60]);
    const stamped = toolTurns(2).map((message, index) => ({
      ...message,
      at: new Date(index * 200_000).toISOString(),
    }));
    expect(await seconds(stamped)).toEqual([0, 400, 800, 1200]);
  });
});
