import { expect, it } from 'vitest';
import { priceTrace } from '../../core/pricing/ledger.ts';
import { findSheet } from '../../core/pricing/prices.ts';
import { countMessages, countText } from '../../core/tokens.ts';
import { createContext } from '../../runtime/index.ts';
import { filler, smallSession } from '../../test/support/conversations.ts';
import { play, scripted } from '../../test/support/harness.ts';
import { assistant, TEMPLATE_TEXT, user } from '../../test/support/vendor-fixtures.ts';
import { PORTABLE } from '../portable.ts';

const HAIKU = 'anthropic:claude-haiku-4-5';
const prompt = TEMPLATE_TEXT.join(' ');
const { messages } = smallSession('s', { turns: 5, resultTokens: 400 });
const summarising = Object.keys(PORTABLE).filter((name) =>
  [PORTABLE[name].create({}, '.')].flat().some(({ summarises }) => summarises),
);
const early = (name, more) => [
  {
    [name]: {
      ...('trigger' in PORTABLE[name].settings.shape && { trigger: 900, keep: 2 }),
      ...more,
    },
  },
];

it.each(summarising)('%s sends the prompt as written, to the named model', async (name) => {
  const [model, cheap] = [scripted(() => 'Notes.'), scripted(() => 'Notes.')];
  const run = { model, summarisers: new Map([[HAIKU, cheap]]) };
  const named = await play(early(name, { prompt, model: HAIKU }), { messages }, run);
  expect(model.requests).toEqual([]);
  expect(named.record.spentUsd).toBeCloseTo(0.01 * cheap.requests.length);
  await play(early(name, { prompt }), { messages }, run);
  for (const { requests } of [model, cheap]) {
    expect(requests.length).toBeGreaterThan(0);
    for (const request of requests) {
      expect(request.messages.at(-1).content).toContain(prompt);
      expect(request.messages.at(-1).content).not.toContain('Copy names');
    }
  }

  const asked = new Set();
  const complete = async (_, options) => asked.add(options.model) && 'Notes.';
  await createContext(early(name, { model: HAIKU }), { model: { complete } }).prepare(
    messages.slice(0, -1),
  );
  expect([...asked]).toEqual([HAIKU]);
});

it.each(['summarization', 'prefix_compaction', 'sub_agent', 'langchain_summarization'])(
  "%s is billed in the named model's tokens and rates, whatever the agent's are",
  async (name) => {
    const cheap = scripted(() => 'Notes.');
    const run = { model: scripted(() => 'OK'), summarisers: new Map([[HAIKU, cheap]]) };
    const preset =
      name in PORTABLE
        ? early(name, { model: HAIKU })
        : [{ [name]: { trigger: { tokens: 900 }, keep: { messages: 2 }, model: HAIKU } }];
    const { trace } = (await play(preset, { messages }, run)).record;
    const output = Math.round(countText('Notes.') * 1.19);
    const expected = cheap.requests.map((request) => {
      const input = countMessages(request.messages, findSheet(HAIKU).scale);
      const usage = { input, output, cacheRead: 0, cacheWrite: 0 };
      return { usage, costUsd: expect.closeTo((input + 5 * output) / 1e6, 12) };
    });
    expect(expected.length).toBeGreaterThan(1);
    for (const agent of ['deepseek-flash', 'claude-opus-5-6']) {
      const priced = priceTrace(trace, findSheet(agent));
      expect(priced.filter((_, index) => trace.calls[index].model)).toEqual(expected);
    }
  },
);

it("splits a transcript that the agent's window holds and the named model's does not", async () => {
  const cheap = scripted(() => 'Notes.');
  const long = [user(filler(190_000)), assistant('OK'), user('Go on.'), assistant('OK')];
  const run = { model: scripted(() => 'OK'), summarisers: new Map([[HAIKU, cheap]]) };
  await play([{ summarization: { keep: 1, model: HAIKU } }], { messages: long }, run);
  const { scale, window } = findSheet(HAIKU);
  expect(countMessages(long, scale)).toBeGreaterThan(window);
  expect(cheap.requests.map((sent) => countMessages(sent.messages, scale) < window)).toEqual([
    true,
    true,
  ]);
});
