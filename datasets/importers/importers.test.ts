import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { historyFault } from '../../core/validity.ts';
import { fixture, scratch } from '../../test/fixtures/datasets/scratch.ts';
import { checkDataset } from '../check/check.ts';
import { loadDataset } from '../load.ts';
import { createLog } from './importer.ts';
import { fromAnthropic } from './shapes/anthropic-messages.ts';

const { save } = scratch();
const load = (content) => loadDataset(save('chat.json', content), { plant: 0 });
const json = (path) => JSON.parse(readFileSync(path, 'utf8'));
const lines = (records) => records.map((record) => JSON.stringify(record)).join('\n');
const user = (content) => ({ role: 'user', content });
const calling = (...ids) => ({
  role: 'assistant',
  content: null,
  tool_calls: ids.map((id) => ({ id, type: 'function', function: { name: 'f', arguments: '{}' } })),
});
const result = (id, content = 'ok') => ({ role: 'tool', content, tool_call_id: id });
const CHAT = [user(' a\r\n{{ b }} $& '), calling('x'), result('x')];

test.each([
  ['a bare array', CHAT, 1],
  ['a request body', { model: 'm', messages: CHAT }, 1],
  ['a logged request', { custom_id: 'r', body: { messages: CHAT } }, 1],
  ['lines of messages', lines(CHAT), 1],
  [
    'lines of conversations',
    lines([{ id: 'c', messages: CHAT }, { id: 'c', messages: CHAT }, CHAT]),
    3,
  ],
  ['an array of conversations', [CHAT, CHAT], 2],
  ['a wrapped array', { conversations: [{ traj: CHAT }, { turns: CHAT }] }, 2],
])('reads %s', async (_, content, count) => {
  const { sessions } = await load(content);
  expect(sessions.map(({ messages }) => messages)).toEqual(Array(count).fill(CHAT));
  expect(new Set(sessions.map(({ id }) => id)).size).toBe(count);
});

test('keeps repeated ids and empty results, and leaves labels out', async () => {
  const { sessions } = await loadDataset(fixture('openai-wrapped.json'), { plant: 0 });
  expect(sessions[0].messages.map(({ role, content }) => [role, content])).toEqual([
    ['system', 'You book trains.'],
    ['user', 'Is the 08:15 to Zürich on time? {{ env.HOME }} $&'],
    ['assistant', null],
    ['tool', ''],
    ['assistant', 'Trying again.'],
    ['tool', '  on time\r\n'],
  ]);
  expect(JSON.stringify(sessions)).not.toContain('SECRET');
});

test('splits Anthropic messages, with results first and the tag on every part', async () => {
  const { sessions, notes } = await loadDataset(fixture('anthropic-request.json'), { plant: 0 });
  const [{ messages, tools }] = sessions;
  expect(tools[0].function).toEqual({
    name: 'meter',
    description: 'Reads one.',
    parameters: { type: 'object' },
  });
  expect(messages[0]).toEqual({ role: 'system', content: 'You read meters.' });
  expect(messages[2].opaque).toEqual({
    vendor: 'anthropic',
    blocks: [{ type: 'thinking', thinking: 'Two calls.', signature: 'c2ln' }],
  });
  expect(messages[2].tool_calls[0].function.arguments).toBe('{"id":12345678901234567890}');
  expect(messages.slice(3)).toEqual(
    [result('a', '41 kWh'), result('b', 'see photo\n[image]'), user('Be quick.')].map((part) => ({
      ...part,
      tag: 'expirable',
    })),
  );
  expect(notes).toContain('Attachments replaced by the text "[image]": 1.');
  const { system, messages: given } = json(fixture('anthropic-request.json'));
  expect(fromAnthropic(system, given, createLog(String)).map(({ source }) => source)).toEqual([
    null,
    0,
    1,
    2,
    2,
    2,
  ]);
});

test('pairs legacy function calls, and keeps data that a tool returned', async () => {
  const { sessions } = await load([
    user([
      { type: 'text', text: 'a' },
      { type: 'text', text: 'b' },
    ]),
    { role: 'assistant', function_call: { name: 'f', arguments: '{}' } },
    { role: 'function', name: 'f', content: [{ type: 'file', text: 'hi', size: 3 }] },
  ]);
  expect(sessions[0].messages).toEqual([
    user('a\nb'),
    calling('call_1_0'),
    result('call_1_0', '[{"type":"file","text":"hi","size":3}]'),
  ]);
});

test('counts every repair', async () => {
  const broken = [
    result('z'),
    user('go'),
    user([{ type: 'text', text: null }]),
    calling('a', 'b'),
    user('wait'),
    result('b'),
  ];
  const { sessions, notes } = await load(`${lines(broken)}\n{"role":"assistant","content":"cu`);
  expect(sessions[0].messages).toEqual([
    user('go'),
    calling('a', 'b'),
    result('b'),
    result('a', '[No result was recorded for this call.]'),
    user('wait'),
  ]);
  expect(notes.slice(1)).toEqual([
    'Text parts without any text left out: 1.',
    'Tool results without a call skipped: 1.',
    'Empty messages skipped: 1.',
    'Late tool results moved up to their call: 1.',
    'Unanswered tool calls given a placeholder result: 1.',
    'Line 7, the last, is cut off and was skipped.',
  ]);
});

test.each([
  [{ role: 'asistant', content: 'b' }, /:2 .*\nDid you mean "assistant"/],
  [{ type: 'function_call' }, /:2 .*has no role/],
  [{ role: 'user', text: 'b' }, /:2 .*no `content`, only `text`/],
  [{ role: 'assistant', tool_calls: [{ id: 'a' }] }, /:2 .*call without a name/],
])('refuses %j', async (message, error) => {
  await expect(load(lines([user('a'), message]))).rejects.toThrow(error);
});

test('any order of messages and blocks gives a valid history with every call', () => {
  const id = fc.constantFrom('a', 'b', '');
  const text = fc.constantFrom('', ' ', 'hi').map((value) => ({ type: 'text', text: value }));
  const use = id.map((value) => ({ type: 'tool_use', id: value, name: 'f', input: {} }));
  const answer = id.map((value) => ({ type: 'tool_result', tool_use_id: value }));
  const message = fc.oneof(
    fc.array(fc.oneof(text, answer), { maxLength: 3 }).map(user),
    fc
      .array(fc.oneof(text, use, answer), { maxLength: 3 })
      .map((content) => ({ role: 'assistant', content })),
  );
  const property = fc.property(fc.array(message), (given) => {
    const messages = fromAnthropic(null, given, createLog(String)).map(({ message }) => message);
    expect(historyFault(messages)).toBeUndefined();
    const uses = given.flatMap(({ content }) => content).filter(({ type }) => type === 'tool_use');
    expect(messages.flatMap(({ tool_calls }) => tool_calls ?? [])).toHaveLength(uses.length);
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});

const DATA = process.env.CONTEXT_EVALS_TEST_DATA;
describe.skipIf(!DATA)('public transcripts (skipped without CONTEXT_EVALS_TEST_DATA)', () => {
  const filesIn = (name) => readdirSync(join(DATA, name)).map((file) => join(DATA, name, file));

  test('OpenAI chat comes through unchanged', async () => {
    for (const path of filesIn('openai-chat')) {
      const { sessions } = await loadDataset(path, { plant: 0 });
      const given = json(path).map(({ traj }) => traj.map(({ name: _, ...message }) => message));
      expect(sessions.map(({ messages }) => messages)).toEqual(given);
    }
  });

  test('Anthropic Messages loses no call or result', async () => {
    for (const path of filesIn('anthropic-messages')) {
      const [{ messages }] = (await loadDataset(path, { plant: 0 })).sessions;
      const blocks = (json(path).messages ?? json(path)).flatMap(({ content }) => content);
      const ofType = (wanted) => blocks.filter(({ type }) => type === wanted);
      const calls = messages.flatMap(({ tool_calls }) => tool_calls ?? []);
      expect(calls.map((call) => [call.id, JSON.parse(call.function.arguments)])).toEqual(
        ofType('tool_use').map(({ id, input }) => [id, input]),
      );
      expect(messages.filter(({ role }) => role === 'tool')).toEqual(
        ofType('tool_result').map(({ tool_use_id, content }) =>
          result(
            tool_use_id,
            [content]
              .flat()
              .map((part) => part.text ?? part)
              .join('\n'),
          ),
        ),
      );
    }
  });

  test('100 facts planted in each conversation pass the check', async () => {
    for (const path of ['openai-chat', 'anthropic-messages'].flatMap(filesIn)) {
      expect(checkDataset(await loadDataset(path, { plant: 100 }))).toEqual([]);
    }
  });
});
