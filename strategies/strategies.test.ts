import { describe, expect, it } from 'vitest';
import { countMessages } from '../core/tokens.ts';
import { filler, probe, smallSession, toolTurns } from '../test/support/conversations.ts';
import { play, scripted } from '../test/support/harness.ts';
import { assistant, call, result, system, user } from '../test/support/vendor-fixtures.ts';
import { loadPreset } from './load-preset.ts';
import { slidingWindow } from './trim/sliding-window.ts';

const next = [probe('p', 'And now?', ['unsaid'])];
const sent = async (preset, messages, run) =>
  (await play(preset, { messages, probes: next }, run)).cells.p.sent.slice(0, -1);
const once = { mode: 'once' };
const summaryRequests = (model) => model.requests.filter(({ purpose }) => purpose === 'summary');

describe('sliding_window', () => {
  it('is unchanged at 21 messages, and keeps 20 after that', () => {
    const messages = [system('S'), ...toolTurns(5)];
    expect(slidingWindow()(messages)).toEqual(messages);
    const longer = [...messages, user('One more.')];
    expect(slidingWindow()(longer)).toEqual([longer[0], ...longer.slice(2)]);
  });

  it('keeps a call with both of its results', () => {
    const messages = [
      user('Go'),
      assistant(null, call('a'), call('b')),
      result('a', '1'),
      result('b', '2'),
    ];
    expect(slidingWindow({ messages: 1 })(messages)).toEqual(messages.slice(1));
  });

  it('keeps results that the model has not read, even behind a newer user message', () => {
    const messages = [user('Go'), assistant(null, call('a')), result('a', '1'), user('Well?')];
    expect(slidingWindow({ messages: 1 })(messages)).toEqual(messages.slice(1));
  });
});

describe('no_history', () => {
  it.each(['replay', 'once'])(
    'sends only the system prompt and the question in mode %s',
    async (mode) => {
      const { messages } = smallSession();
      expect(await sent('no_history', messages, { mode })).toEqual([messages[0]]);
    },
  );
});

describe('selective_deletion', () => {
  it('follows tags, and widens to keep a tagged result with its call', async () => {
    const tagged = [system('S'), ...toolTurns(3)].map((message, index) => ({
      ...message,
      tag: [1, 7].includes(index) ? 'preserve' : 'expirable',
    }));
    const kept = await sent([{ selective_deletion: { keep: 1 } }], tagged, once);
    expect(kept).toEqual([0, 1, 6, 7, 12].map((index) => tagged[index]));
  });

  it('without tags keeps text, even beside a call, and drops tool traffic', async () => {
    const messages = [
      user('Go'),
      assistant('I chose B.', call('a')),
      result('a', 'noise'),
      assistant('Done.'),
    ];
    const kept = await sent([{ selective_deletion: { keep: 1 } }], messages, once);
    expect(kept).toEqual([user('Go'), assistant('I chose B.'), assistant('Done.')]);
  });

  it('promotes about one result in ten, and only those that the next steps used', async () => {
    const messages = Array.from({ length: 60 }, (_, turn) => [
      user('Next.'),
      assistant(null, call('a')),
      result('a', `found src/unit_${turn}.ts`),
      assistant(turn % 2 ? `I will edit src/unit_${turn}.ts` : 'Nothing there.'),
    ]).flat();
    const kept = await sent([{ selective_deletion: { keep: 1 } }], messages, once);
    const turns = kept
      .filter(({ role }) => role === 'tool')
      .map(({ content }) => Number(/\d+/.exec(content)));
    expect(turns).toHaveLength(6);
    expect(turns.every((turn) => turn % 2 === 1)).toBe(true);
  });
});

describe('clear_tool_outputs', () => {
  const intact = (messages) =>
    messages.filter(({ role, content }) => role === 'tool' && !content.includes('cleared')).length;

  it('waits for its trigger, then keeps the last five results', async () => {
    expect(intact(await sent('clear_tool_outputs', toolTurns(8, { resultTokens: 100 })))).toBe(8);
    expect(intact(await sent('clear_tool_outputs', toolTurns(8, { resultTokens: 1200 })))).toBe(5);
  });

  it('spares an exempt tool, pairing a repeated id by position', async () => {
    const messages = [
      user('Go'),
      assistant(null, call('x', 'notes'), call('x', 'look')),
      result('x', 'A'),
      result('x', 'B'),
      assistant('Ok.'),
    ];
    const kept = await sent(
      [{ clear_tool_outputs: { trigger: 1, keep: 0, exempt: ['notes'] } }],
      messages,
    );
    expect([kept[2].content, kept[3].content]).toEqual(['A', expect.stringContaining('cleared')]);
  });

  it('counts tokens, not characters over four', async () => {
    const chinese = '上下文窗口的长度决定模型能记住多少内容和细节'.repeat(19).slice(0, 400 - 20);
    const messages = [
      user('Go'),
      assistant(null, call('a')),
      result('a', chinese),
      assistant('Ok.'),
    ];
    expect(intact(await sent([{ clear_tool_outputs: { trigger: 150, keep: 0 } }], messages))).toBe(
      0,
    );
  });
});

describe('compaction', () => {
  it('gives [system, summary, last 10]', async () => {
    const messages = [system('S'), ...toolTurns(10, { resultTokens: 900 })];
    const kept = await sent('compaction', messages, { ...once, model: scripted(() => 'Notes.') });
    expect(kept).toEqual([
      system('S'),
      user('Summary of prior conversation:\n\nNotes.'),
      ...messages.slice(-11),
    ]);
  });

  it('keeps the system prompt when forced', async () => {
    const messages = [system('S'), user(filler(400)), assistant('Ok.')];
    const kept = await sent([{ compaction: { trigger: 1, keep: 1 } }], messages, once);
    expect(kept.map(({ role }) => role)).toEqual(['system', 'user', 'assistant']);
    expect(kept[1].content).toMatch(/^Summary of prior/);
  });

  it('shows the summariser everything evicted, in several calls that fit a small window', async () => {
    const lines = Array.from({ length: 900 }, (_, line) => `row-${line}-end ${filler(9, line)}`);
    const messages = [
      user('Go'),
      assistant(null, call('a')),
      result('a', lines.join('\n')),
      assistant('Ok.'),
    ];
    const model = scripted(() => 'Notes.');
    await sent([{ compaction: { keep: 1 } }], messages, { ...once, model, window: 4000 });
    const requests = summaryRequests(model);
    expect(requests.length).toBeGreaterThan(3);
    for (const request of requests)
      expect(countMessages(request.messages) + request.maxTokens).toBeLessThan(4000);
    expect(
      requests
        .map(
          (request) => /<transcript>\n(.*)\n<\/transcript>/s.exec(request.messages[1].content)[1],
        )
        .join(''),
    ).toContain(lines.join('\n'));
  });

  it('makes no call that cannot shrink the context', async () => {
    const model = scripted(() => 'Notes.');
    const chat = Array.from({ length: 8 }, () => [user('More?'), assistant('Yes.')]).flat();
    await sent([{ compaction: { keep: 4 } }], [system(filler(9000)), ...chat], { model });
    expect(summaryRequests(model)).toEqual([]);
  });

  it('keeps the history when the summary is no shorter, and backs off', async () => {
    const model = scripted(() => filler(20_000));
    const messages = toolTurns(16, { resultTokens: 900 });
    expect(await sent('compaction', messages, { model })).toEqual(messages);
    expect(summaryRequests(model).length).toBeLessThanOrEqual(2);
  });
});

describe('a preset in a config', () => {
  it.each([
    [{ preset: 'slidng_window' }, 'Did you mean "sliding_window"?'],
    [{ preset: 'constructor' }, 'there is no preset'],
    [{ preset: 'sliding_window', settings: { mesages: 3 } }, 'Did you mean "messages"?'],
    [{ preset: 'sliding_window', settings: { messages: 0 } }, 'messages cannot be 0'],
    [{ preset: 'production', settings: { keep: 3 } }, 'takes no settings'],
    [{ strategies: ['sliding_window', 'compaction'] }, 'Put "compaction" first'],
  ])('refuses %j', async (config, message) => {
    await expect(loadPreset(config)).rejects.toThrow(message);
  });
});
