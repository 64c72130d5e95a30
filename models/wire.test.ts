import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import {
  ALL,
  APIS,
  assistant,
  call,
  inTurn,
  result,
  serve,
  system,
  TEMPLATE_TEXT,
  user,
} from '../test/support/vendor-fixtures.ts';
import { withWireIds } from './wire-tools.ts';

const text = fc
  .array(fc.constantFrom(...TEMPLATE_TEXT, 'plain words'), { minLength: 1, maxLength: 3 })
  .map((parts) => parts.join(''));
const maybeText = fc.oneof(text, fc.constantFrom('', null, ' \n'));
const step = fc.record({
  id: fc.constantFrom('a', 'a', 'call_0', 'call_1', 'functions.bash:0', '', 'x'.repeat(70)),
  name: fc.constantFrom('look', 'functions.bash', 'read file'),
  json: fc.constantFrom('{}', '', '{"path":"{{ env.HOME }}"}', '[1]', 'null', '{"cut', '$&'),
  output: maybeText,
});
const exchange = fc
  .tuple(maybeText, fc.array(step, { minLength: 1, maxLength: 3 }), fc.boolean())
  .map(([content, steps, reversed]) => [
    assistant(content, ...steps.map(({ id, name, json }) => call(id, name, json))),
    ...(reversed ? steps.toReversed() : steps).map(({ id, output }) => result(id, output)),
  ]);
const spoken = fc
  .tuple(fc.constantFrom(user, user, assistant, system), maybeText)
  .map(([say, content]) => [say(content)]);
const history = fc
  .array(fc.oneof(spoken, exchange), { maxLength: 8 })
  .map((groups) => groups.flat());
const OURS = {
  tag: 'preserve',
  at: '2026-03-02T10:00:00Z',
  opaque: {
    vendor: 'anthropic',
    blocks: [{ type: 'thinking', thinking: 'from a log', signature: 'x' }],
  },
};
const TOOLS = [{ type: 'function', function: { name: 'functions.bash', description: 'Runs it.' } }];

test.each(ALL)(
  '%s accepts any valid history, and gets its text byte for byte, in order',
  async (target) => {
    const { ask, requests } = await serve(target);
    const property = fc.asyncProperty(
      history,
      fc.constantFrom(undefined, [], TOOLS),
      async (messages, tools) => {
        await ask(
          messages.map((message) => Object.freeze({ ...message, ...OURS })),
          { tools },
        );
        const seen = requests.at(-1);
        expect(JSON.stringify(seen.body)).not.toMatch(/preserve|2026-03|from a log/);
        let position = 0;
        for (const { content } of messages.filter((message) => message.content?.trim())) {
          position = seen.text.indexOf(content, position);
          expect(position).toBeGreaterThanOrEqual(0);
          position += content.length;
        }
      },
    );
    await fc.assert(property, { seed: 7, numRuns: 100 });
  },
);

test('ids are unique, and do not change as the history grows', () => {
  const property = fc.property(history, history, (head, tail) => {
    const whole = withWireIds([...head, ...tail]);
    expect(whole.slice(0, head.length)).toEqual(withWireIds(head));
    const ids = whole.flatMap((message) => message.tool_calls ?? []).map(({ id }) => id);
    expect(new Set(ids).size).toBe(ids.length);
  });
  fc.assert(property, { seed: 7 });
});

test('calls that share an id are paired by position', () => {
  const [caller, ...results] = withWireIds([
    assistant(null, call('a'), call('b'), call('a')),
    result('b', ''),
    result('a', ''),
    result('a', ''),
  ]);
  expect(caller.tool_calls.map(({ id }) => id)).toEqual(['a', 'b', 'call_2']);
  expect(results.map((message) => message.tool_call_id)).toEqual(['b', 'a', 'call_2']);
});

test('an invalid history is never sent', async () => {
  const { ask, requests } = await serve('chat');
  await expect(ask([user('hi'), result('a', 'x')])).rejects.toMatchObject({ kind: 'failed' });
  expect(requests).toEqual([]);
});

test.each(APIS)('%s keeps broken arguments, and mends half a character', async (target) => {
  const { ask, requests } = await serve(target);
  await ask([user('cut \ud83d'), assistant(null, call('a', 'look', 'ls -la')), result('a', '')]);
  expect(requests[0].text).toContain('cut \ufffd\nlook {"arguments":"ls -la"}');
});

test('a long number in arguments reaches Claude unrounded', async () => {
  const { ask, requests } = await serve('messages');
  const json = '{"order":12345678901234567891}';
  await ask([user('hi'), assistant(null, call('a', 'look', json)), result('a', '')]);
  expect(requests[0].raw).toContain(json);
});

test.each(ALL)("%s returns parallel calls under the caller's tool names", async (target) => {
  const reply = ({ body }) => {
    const { name } = body.tools[0].function ?? body.tools[0];
    return {
      text: 'On it 🙂',
      toolCalls: [
        { id: 'a', name, arguments: { n: 1 } },
        { id: 'b', name },
      ],
    };
  };
  const { ask } = await serve(target, { reply });
  const { message, stop, ttftMs, latencyMs } = await ask([user('go')], { tools: TOOLS });
  expect(message).toEqual(
    assistant('On it 🙂', call('a', 'functions.bash', '{"n":1}'), call('b', 'functions.bash')),
  );
  expect(stop).toBe('done');
  expect(ttftMs).toBeLessThanOrEqual(latencyMs);
});

describe.each([
  ['messages', /"type":"thinking"/g],
  ['responses', /"encrypted_content"/g],
  ['gemini', /"thought_signature":"musing/g],
  ['openrouter', /"text":"musing \d"/g],
])('opaque blocks from %s', (target, pattern) => {
  async function twoSignedTurns() {
    const thought = (n) => ({
      thinking: `musing ${n}`,
      text: 'Looking.',
      toolCalls: [{ name: 'look' }],
    });
    const { ask, lastBody } = await serve(target, {
      reply: inTurn(thought(1), thought(2), 'Done.'),
    });
    const tools = [{ type: 'function', function: { name: 'look' } }];
    const messages = [system('Be brief.'), user('Go.')];
    for (const output of ['first', 'second']) {
      const { message } = await ask(messages, { tools });
      messages.push(JSON.parse(JSON.stringify(message)), result(message.tool_calls[0].id, output));
    }
    const blocksSent = async (sent, rest = {}) => {
      await ask(sent, { tools, ...rest });
      return JSON.stringify(lastBody()).match(pattern)?.length ?? 0;
    };
    return { messages, blocksSent };
  }

  test('go back only while all before them is unchanged', async () => {
    const { messages, blocksSent } = await twoSignedTurns();
    const edited = (index) => messages.with(index, { ...messages[index], content: 'Edited.' });
    expect(await blocksSent(messages)).toBe(2);
    expect(await blocksSent(edited(5))).toBe(2);
    expect(await blocksSent(edited(4))).toBe(1);
    expect(await blocksSent(edited(3))).toBe(1);
    expect(await blocksSent(edited(0))).toBe(0);
    expect(await blocksSent([messages[0], user('A summary.'), ...messages.slice(4)])).toBe(0);
    expect(await blocksSent(messages, { tools: TOOLS })).toBe(0);
    expect(await blocksSent(messages, { scope: 'another' })).toBe(0);
  });
});

describe('prompt caches', () => {
  const talk = [system('Be brief.'), user('Go.'), assistant(null, call('a')), result('a', 'x')];
  const marks = (body) => JSON.stringify(body).match(/cache_control/g)?.length ?? 0;

  test('Claude is marked after the system prompt and the last block', async () => {
    const { ask, lastBody } = await serve('messages');
    await ask(talk);
    expect(lastBody().system.at(-1).cache_control).toEqual({ type: 'ephemeral' });
    expect(lastBody().messages.at(-1).content.at(-1).cache_control).toEqual({ type: 'ephemeral' });
  });

  test.each(['messages', 'openrouter'])(
    '%s is not marked where nothing would read it',
    async (target) => {
      const { ask, requests } = await serve(target);
      await ask(talk);
      await ask(talk, { purpose: 'summary' });
      await ask(talk.slice(0, 2), { purpose: 'summary' });
      await ask(talk.slice(0, 2), { purpose: 'judge' });
      expect(requests.map(({ body }) => marks(body))).toEqual([2, 2, 0, 0]);
    },
  );

  test.each([
    ['messages', undefined, (body) => body.tools[0].description],
    ['messages', undefined, (body) => body.system[0].text.slice(0, 14)],
    ['responses', undefined, (body) => body.prompt_cache_key],
    ['responses', 'openai:gpt-5.4-mini', (body) => body.input[0].content.slice(0, 14)],
    ['deepseek', undefined, (body) => body.user_id],
    ['gemini', undefined, (body) => body.messages[0].content.slice(0, 14)],
  ])('%s separates scopes without naming them', async (target, id, separator) => {
    const { ask, requests } = await serve(target, { id });
    for (const scope of ['sliding_window/0', 'sliding_window/1', 'sliding_window/0'])
      await ask(talk, { scope });
    const [first, second, third] = requests.map(({ body }) => body);
    expect(separator(first)).not.toBe(separator(second));
    expect(third).toEqual(first);
    expect(JSON.stringify(first)).not.toContain('sliding_window');
  });
});

test.each([
  ['messages', 'anthropic:claude-haiku-4-5-20251001', { temperature: 0, max_tokens: 100 }],
  ['messages', 'anthropic:claude-sonnet-4-20250514', { temperature: 0, max_tokens: 100 }],
  ['messages', 'anthropic:claude-opus-4-7', { max_tokens: 100 }],
  ['messages', 'anthropic:claude-haiku-5-5', { thinking: { type: 'disabled' }, max_tokens: 100 }],
  [
    'messages',
    'anthropic:claude-sonnet-5-5',
    { thinking: { type: 'between_tools' }, max_tokens: 12_100 },
  ],
  ['messages', 'anthropic:claude-opus-5-6', { max_tokens: 12_100 }],
  [
    'responses',
    'openai:gpt-6-luna',
    { temperature: 0, reasoning: { effort: 'none' }, max_output_tokens: 100 },
  ],
  ['responses', 'openai:gpt-6.2-sol', { max_output_tokens: 12_100 }],
  [
    'chat',
    'openai:gpt-6-luna',
    { temperature: 0, reasoning_effort: 'none', max_completion_tokens: 100 },
  ],
  ['llama.cpp', 'openai:local', { temperature: 0, max_tokens: 100 }],
  ['deepseek', undefined, { temperature: 0, thinking: { type: 'disabled' }, max_tokens: 100 }],
  ['gemini', undefined, { max_tokens: 12_100 }],
  [
    'openrouter',
    undefined,
    { max_tokens: 12_100, plugins: [{ id: 'context-compression', enabled: false }] },
  ],
  ['ollama', undefined, { temperature: 0, max_tokens: 4196 }],
])('%s sends %s the parameters that it takes', async (target, id, expected) => {
  const { ask, lastBody } = await serve(target, { id });
  await ask([user('hi')], { maxTokens: 100 });
  const sent = Object.entries(lastBody()).filter(([name]) =>
    /^(temp|max_|think|reason|plug)/.test(name),
  );
  expect(Object.fromEntries(sent)).toEqual(expected);
});
