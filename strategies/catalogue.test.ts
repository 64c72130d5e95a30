import { describe, expect, it } from 'vitest';
import { lostBy } from '../assertions/score.ts';
import { priceTrace } from '../core/pricing/ledger.ts';
import { findSheet } from '../core/pricing/prices.ts';
import { countMessage, countText } from '../core/tokens.ts';
import { filler, probe, smallSession, toolTurns } from '../test/support/conversations.ts';
import { play, scripted } from '../test/support/harness.ts';
import { assistant, call, result, system, user } from '../test/support/vendor-fixtures.ts';

const ask = async (preset, messages, question = 'And now?', run = {}) =>
  (await play(preset, { messages, probes: [probe('p', question, ['9431'])] }, run)).cells.p;
const oneResult = (text) => [
  user('Go'),
  assistant(null, call('a')),
  result('a', text),
  assistant('Ok.'),
];
const summaryTexts = (model) =>
  model.requests
    .filter(({ purpose }) => purpose === 'summary')
    .map(({ messages }) => messages.at(-1).content);
const long = smallSession('long', { turns: 14, resultTokens: 3000 });

it('turn_window keeps six whole turns, the current one among them', async () => {
  const messages = [system('S'), ...toolTurns(9)];
  expect((await ask('turn_window', messages)).sent.slice(0, -1)).toEqual([
    messages[0],
    ...messages.slice(-20),
  ]);
});

it('observation_truncation shows the first 2,000 and last 500 characters', async () => {
  const text = `${'h'.repeat(2000)}${'m'.repeat(1501)}${'t'.repeat(500)}`;
  expect((await ask('observation_truncation', oneResult(text))).sent[2].content).toBe(
    `${'h'.repeat(2000)}\n[… 1501 characters cut …]\n${'t'.repeat(500)}`,
  );
  expect((await ask('observation_truncation', oneResult(text.slice(1)))).fired).toBe(false);
});

it('stable_cap caps a result as it enters, and never rewrites the prefix', async () => {
  const { record, cells } = await play(
    'stable_cap',
    smallSession('s', { turns: 3, resultTokens: 15_000 }),
  );
  const sizes = cells.port.sent.map(countMessage).filter((size) => size > 1000);
  expect(sizes.map((size) => size > 9900 && size <= 10_000)).toEqual([true, true, true]);
  expect(record).toMatchObject({ fired: true, rewrites: 0 });
});

it('prompt_compression shortens prose, and keeps code, numbers, quotations and negations', async () => {
  const exact = '\n```\nif a in the list:\n```\nrun `the a b` or "the old one"\nx = the a;';
  const { sent } = await ask('prompt_compression', [
    user(`Could you please use the port 9431 in order to not break a build?${exact}`),
    assistant('Ok.'),
  ]);
  expect(sent[0].content).toBe(`Could you use port 9431 to not break build?${exact}`);
});

describe('the summarisers', () => {
  const run = async (preset, session = long) => {
    const model = scripted(() => `Note ${model.requests.length}.`);
    return { model, ...(await play(preset, session, { model })) };
  };

  it('production_trimmed is blind to an early fact that production shows its summariser', async () => {
    const chat = Array.from({ length: 40 }, (_, turn) => [
      user(filler(500, turn)),
      assistant(filler(500, -turn)),
    ]).flat();
    const session = {
      ...long,
      messages: [...long.messages.slice(0, 5), ...chat],
      probes: long.probes.slice(0, 1),
    };
    expect(lostBy((await run('production_trimmed', session)).cells.port, null)).toMatch(
      /never shown to the summariser/,
    );
    expect(lostBy((await run('production', session)).cells.port, null)).toMatch(
      /left out of the summary/,
    );
  });

  it('aggressive keeps two results', async () => {
    const { sent } = (await run('aggressive')).cells.port;
    expect(sent.filter((message) => countMessage(message) > 1000)).toHaveLength(2);
  });

  it('selective_retention tells the model where the conversation is going', async () => {
    const [request] = summaryTexts((await run('selective_retention')).model);
    expect(request).toMatch(/9431.*<latest>.*Look at part 8/s);
  });

  it('context_reset keeps four messages after its snapshot', async () => {
    const { cells } = await play('context_reset', long, { mode: 'once' });
    expect(cells.port.sent.slice(2, -1)).toEqual(long.messages.slice(-5));
  });

  it('delta_summary reads only what is new, and keeps its earlier notes as they were', async () => {
    const { model, cells } = await run([{ delta_summary: { trigger: 12_000, keep: 4 } }]);
    expect(summaryTexts(model)[1]).not.toMatch(/Note 1|9431/);
    expect(cells.port.sent[1].content).toMatch(/Note 1\.\s+Later:\s+Note 2\./);
  });

  it('hierarchical_summary summarises groups, and then their summaries', async () => {
    const model = scripted(() => `Note ${model.requests.length}.`);
    await ask(
      [{ hierarchical_summary: { trigger: 100, keep: 1 } }],
      Array.from({ length: 16 }, (_, n) => user(filler(99, n))),
      'Well?',
      { model, mode: 'once' },
    );
    expect(summaryTexts(model)).toHaveLength(4);
    expect(summaryTexts(model)[3]).toContain('Note 1.\n\nNote 2.\n\nNote 3.');
  });

  it("prefix_compaction's summary call reads the cache, and summarization's does not", async () => {
    const tools = [{ type: 'function', function: { name: 'look' } }];
    const cached = async (preset) => {
      const { trace } = (await run(preset, { ...long, tools })).record;
      const { usage } = priceTrace(trace, findSheet('claude-sonnet-5-5'))[
        trace.calls.findIndex(({ purpose }) => purpose === 'summary')
      ];
      return usage.cacheRead / usage.input;
    };
    expect(await cached('prefix_compaction')).toBeGreaterThan(0.85);
    expect(await cached('summarization')).toBe(0);
  });

  it('profile_memory writes its store after each turn, and puts it back in each request', async () => {
    const model = scripted(({ messages }) =>
      messages.at(-1).content.includes('listens on port') ? 'Their port is 9431.' : 'NONE',
    );
    const { cells, record } = await play('profile_memory', smallSession(), { model });
    expect(record.summaries).toHaveLength(11);
    expect(cells.port.sent[1].content).toMatch(/known about the user.*:\nTheir port is 9431\.$/);
  });
});

it('history_retrieval brings back the matching turn, in order, and reports its tokens', async () => {
  const { messages, probes } = smallSession('s', { turns: 30 });
  const cell = await ask('history_retrieval', messages, probes[0].question);
  expect(cell.sent.slice(0, -1)).toEqual([...messages.slice(0, 5), ...messages.slice(-2)]);
  expect(cell.retrievedTokens).toBeGreaterThan(30);
});

it('offload shows a short index, from which its tool reaches the raw text', async () => {
  const session = smallSession('s', { turns: 60, resultTokens: 1500 });
  const model = scripted(({ messages }) => {
    const page = messages.at(-1).role === 'tool' ? messages.at(-1).content : messages[1].content;
    const [, id] = /\[(1\/raw)\]/.exec(page) ?? /\[(1(?:-\d+)?)\]/.exec(page) ?? [];
    return id
      ? { message: assistant(null, call('r', 'read_chunk', JSON.stringify({ id }))) }
      : page;
  });
  const { checksum } = (await play('offload', session, { model })).cells;
  expect(countText(checksum.sent[1].content)).toBeLessThanOrEqual(450);
  expect(checksum).toMatchObject({ kept: false, retrieved: true, answer: { toolCalls: 3 } });
  expect(checksum.retrievedTokens).toBeGreaterThan(100);
});

it("topic_reset clears on a new topic, keeps the user's standing facts, and stays on an old one", async () => {
  const messages = [
    user('I always use metric units. Why does the sourdough starter smell sour?'),
    assistant('The starter makes acetic acid when it is hungry.'),
  ];
  const { sent } = await ask(
    'topic_reset',
    messages,
    'Plan a cycling route across northern Portugal.',
  );
  expect(sent.map(({ content }) => content.split('\n').at(-1))).toEqual([
    'I always use metric units.',
    'Plan a cycling route across northern Portugal.',
  ]);
  expect(
    (
      await ask(
        'topic_reset',
        messages,
        'How often should a hungry sourdough starter be fed flour?',
      )
    ).fired,
  ).toBe(false);
});

it('document_retrieval replaces a pasted document with the chunks that match the question', async () => {
  const messages = [
    user(`Read this.\n${filler(5000, 1)}\nThe gateway listens on 9431.\n${filler(5000, 2)}`),
    assistant('Done.'),
  ];
  const cell = await ask('document_retrieval', messages, 'Where does the gateway listen?');
  expect([cell.kept, cell.peakContext < 1000]).toEqual([true, true]);
  expect((await ask('document_retrieval', messages, 'Who wrote it?')).kept).toBe(false);
});
