import { expect, onTestFinished, test } from 'vitest';
import { assistant, call, result, system, user } from './vendor-fixtures.ts';
import { startVendorServer } from './vendor-server.ts';

async function post(path, body, flavour = 'openai') {
  const server = await startVendorServer({ flavour });
  onTestFinished(server.close);
  const response = await fetch(server.url + path, {
    method: 'POST',
    body: JSON.stringify({ model: 'm', stream: true, ...body }),
  });
  return { status: response.status, text: await response.text() };
}
const refusal = (words) => ({ status: 400, text: expect.stringContaining(words) });

const hi = user('hi');
const use = (id, input = {}) => assistant([{ type: 'tool_use', id, name: 'look', input }]);
const answer = (...ids) =>
  user(ids.map((id) => ({ type: 'tool_result', tool_use_id: id, content: '' })));
const claude = {
  max_tokens: 9,
  tools: [{ name: 'look', input_schema: { type: 'object' } }],
  messages: [hi, use('a'), answer('a')],
};
const marked = { type: 'text', text: 'x', cache_control: { type: 'ephemeral' } };

test.each([
  ['immediately after', { messages: [hi, use('a'), hi] }],
  ['immediately after', { messages: [hi, use('a'), hi, answer('a')] }],
  ['unexpected `tool_use_id`', { messages: [answer('a')] }],
  ['single result', { messages: [hi, use('a'), answer('a', 'a')] }],
  ['must be unique', { messages: [hi, use('a'), answer('a'), use('a'), answer('a')] }],
  ['match pattern', { messages: [hi, use('a.b'), answer('a.b')] }],
  ['be an object', { messages: [hi, use('a', '{}'), answer('a')] }],
  ['non-empty', { messages: [user(' ')] }],
  ['first message', { messages: [assistant('x'), hi] }],
  ['prefill', { messages: [hi, assistant('x')] }],
  ['Unexpected role', { messages: [hi, system('x'), hi] }],
  ['must define tools', { tools: undefined }],
  ['Extra inputs', { messages: [{ ...hi, tag: 'preserve' }] }],
  [
    'different conversation',
    { messages: [hi, assistant([{ type: 'thinking', thinking: 'x', signature: 'y' }]), hi] },
  ],
  ['maximum of 4', { messages: [user(Array(5).fill(marked))] }],
  ['temperature', { model: 'claude-haiku-5-5', temperature: 0 }],
  ['not supported', { model: 'claude-opus-5-6', thinking: { type: 'disabled' } }],
  ['max_tokens', { max_tokens: undefined }],
  ['surrogate', { messages: [user('\ud83d')] }],
])('Messages refuses with "%s"', async (words, change) => {
  expect((await post('/messages', claude)).status).toBe(200);
  expect(await post('/messages', { ...claude, ...change })).toEqual(refusal(words));
});

const asked = { type: 'function_call', call_id: 'a', name: 'look', arguments: '{}' };
const told = { type: 'function_call_output', call_id: 'a', output: '' };

test.each([
  ['No tool output', { input: [hi, asked] }],
  ['No tool call', { input: [hi, told] }],
  ['Duplicate', { input: [asked, told, asked, told] }],
  ['following item', { input: [{ type: 'reasoning', id: 'rs_1_' }, hi] }],
  ["'reasoning' item", { input: [{ ...asked, id: 'fc_rs_1_0' }, told] }],
  ['temperature', { input: [hi], model: 'gpt-6.2-sol', temperature: 0 }],
])('Responses refuses with "%s"', async (words, body) => {
  expect((await post('/responses', { input: [hi, asked, told] })).status).toBe(200);
  expect(await post('/responses', body)).toEqual(refusal(words));
});

const exchange = (id, json = '{}') => [assistant(null, call(id, 'look', json)), result(id, '')];
const tools = [{ type: 'function', function: { name: 'look', parameters: { type: 'object' } } }];

test.each([
  ['openai', 'preceeding', { messages: [hi, result('a', '')] }],
  ['openai', 'must be followed', { messages: [hi, assistant(null, call('a')), hi] }],
  ['openai', 'string_above_max_length', { messages: [hi, ...exchange('a'.repeat(41))] }],
  ['openai', 'non-empty', { messages: [hi, assistant(null), hi] }],
  ['openai', 'max_tokens', { messages: [hi], model: 'gpt-6-luna', max_tokens: 9 }],
  ['deepseek', 'passed back', { messages: [hi, ...exchange('a')], tools }],
  ['gemini', 'thought_signature', { messages: [hi, ...exchange('a')] }],
  ['gemini', 'immediately after', { messages: exchange('a') }],
  ['ollama', 'invalid tool call arguments', { messages: [hi, ...exchange('a', '{')] }],
  ['llama.cpp', 'alternate', { messages: [hi, hi] }],
  ['llama.cpp', 'alternate', { messages: [hi, system('x')] }],
])('Chat as %s refuses with "%s"', async (flavour, words, body) => {
  expect((await post('/chat/completions', { messages: [hi] }, flavour)).status).toBe(200);
  expect(await post('/chat/completions', body, flavour)).toEqual(refusal(words));
});
