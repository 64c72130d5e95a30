import { expect, test } from 'vitest';
import { createLog } from '../importer.ts';
import { readRequest, readResponse, readUsage } from './bodies.ts';

const log = () => createLog(String);
const messagesOf = ({ entries }) => entries.map(({ message }) => message);
const system = { role: 'system', content: 's' };
const user = { role: 'user', content: 'u' };
const parameters = { type: 'object', properties: { type: { type: 'string' } } };
const flat = { name: 'f', parameters };
const capitals = {
  name: 'f',
  parameters: { type: 'OBJECT', enum: null, properties: { type: { type: 'STRING' } } },
};

test.each([
  { model: 'm', messages: [system, user], tools: [{ type: 'function', function: flat }] },
  {
    model: 'm',
    system: [{ type: 'text', text: 's' }],
    messages: [user],
    tools: [{ name: 'f', input_schema: parameters }],
  },
  {
    model: 'm',
    instructions: 's',
    input: 'u',
    tools: [{ type: 'namespace', name: 'n', tools: [flat] }],
  },
  {
    model: 'm',
    contents: 'u',
    config: { system_instruction: 's', tools: [{ function_declarations: [capitals] }] },
  },
  {
    modelId: 'm',
    system: [{ text: 's' }],
    messages: [{ role: 'user', content: [{ text: 'u' }] }],
    toolConfig: { tools: [{ toolSpec: { name: 'f', inputSchema: { json: parameters } } }] },
  },
  {
    model: 'm',
    messages: [
      [
        { type: 'system', content: 's' },
        { type: 'human', content: 'u' },
      ],
    ],
    functions: [flat],
  },
  {
    model: { modelId: 'm' },
    system: 's',
    prompt: [user],
    tools: { f: { inputSchema: { jsonSchema: parameters } } },
  },
  JSON.stringify({ model: 'm', system: 's', prompt: 'u', tools: [JSON.stringify(flat)] }),
])('reads the request %j', (body) => {
  const request = readRequest(body, [], log());
  expect(messagesOf(request)).toEqual([system, user]);
  expect(request).toMatchObject({ model: 'm', tools: [{ type: 'function' }] });
  expect(request.tools[0].function).toEqual(flat);
});

test('a request names the response that it goes on from', () => {
  expect(readRequest({ input: [user], previous_response_id: 'r' }, [], log()).previous).toBe('r');
});

test.each([[null], [3], [{ query: 'a' }], [[1, 2]], [{ input: { a: 1 } }]])(
  '%j is no body',
  (body) => {
    expect([readRequest(body, [], log()), readResponse(body, [], log())]).toEqual([
      undefined,
      undefined,
    ]);
  },
);

const reply = { role: 'assistant', content: 'a' };
const usage = { input_tokens: 9, output_tokens: 2 };
const blocks = [{ type: 'text', text: 'a' }];

test.each([
  { model: 'm', choices: [{ message: reply }, { message: user }], usage },
  { model: 'm', object: 'response', output: [{ type: 'reasoning', summary: [] }, reply], usage },
  { model: 'm', type: 'message', role: 'assistant', content: blocks, usage },
  {
    modelVersion: 'm',
    candidates: [{ content: { parts: [{ text: 'a' }] } }],
    usageMetadata: { promptTokenCount: 9, candidatesTokenCount: 2 },
  },
  {
    model: 'm',
    output: { message: { role: 'assistant', content: [{ text: 'a' }] } },
    usage: { inputTokens: 9, outputTokens: 2 },
  },
  {
    generations: [[{ message: { type: 'ai', content: 'a', usage_metadata: usage } }]],
    llm_output: { model_name: 'm', token_usage: usage },
  },
  {
    generations: [[{ text: 'a' }]],
    llmOutput: { model: 'm', tokenUsage: { promptTokens: 9, completionTokens: 2 } },
  },
  { model: 'm', message: reply, prompt_eval_count: 9, eval_count: 2 },
])('reads the response %j, and bills it once', (body) => {
  const response = readResponse(body, [], log());
  expect(messagesOf(response)).toMatchObject([reply]);
  expect(messagesOf(response)[0].usage).toBeUndefined();
  expect([response.usage, response.model]).toEqual([{ input: 9, output: 2 }, 'm']);
});

test.each([['a'], [reply], [[reply]], [blocks], [{ text: 'a' }], [[{ message: reply }]]])(
  'reads the reply %j',
  (body) => {
    expect(messagesOf(readResponse(body, [], log()))).toEqual([reply]);
  },
);

const READ = { input: 100, output: 30, cacheRead: 60 };
const BOTH = { ...READ, cacheWrite: 25 };
const LONG = { ...BOTH, cacheWriteLong: 20 };

test.each([
  [
    'Gemini',
    {
      promptTokenCount: 90,
      toolUsePromptTokenCount: 10,
      cachedContentTokenCount: 60,
      candidatesTokenCount: 10,
      thoughtsTokenCount: 20,
      totalTokenCount: 130,
    },
    READ,
  ],
  [
    'Gemini, all thought',
    {
      prompt_token_count: 100,
      cached_content_token_count: 60,
      candidates_token_count: null,
      thoughts_token_count: 30,
    },
    READ,
  ],
  [
    'Bedrock',
    {
      inputTokens: 15,
      outputTokens: 30,
      cacheReadInputTokens: 60,
      cacheWriteInputTokens: 25,
      cacheDetails: [{ ttl: '1h', inputTokens: 20 }],
    },
    LONG,
  ],
  [
    'LangChain',
    {
      input_tokens: 100,
      output_tokens: 30,
      input_token_details: { cache_read: 60, cache_creation: 25 },
    },
    BOTH,
  ],
  [
    'LangChain, by lifetime',
    {
      input_tokens: 100,
      output_tokens: 30,
      input_token_details: {
        cache_read: 60,
        cache_creation: 0,
        ephemeral_5m_input_tokens: 5,
        ephemeral_1h_input_tokens: 20,
      },
    },
    LONG,
  ],
  ['AI SDK 5, on Claude', { inputTokens: 40, outputTokens: 30, cachedInputTokens: 60 }, READ],
  [
    'AI SDK 5, on Gemini',
    {
      inputTokens: 100,
      outputTokens: 10,
      reasoningTokens: 20,
      totalTokens: 130,
      cachedInputTokens: 60,
    },
    READ,
  ],
  [
    'AI SDK 6',
    {
      inputTokens: 100,
      outputTokens: 30,
      reasoningTokens: 20,
      totalTokens: 130,
      inputTokenDetails: { cacheReadTokens: 60, cacheWriteTokens: 25 },
    },
    BOTH,
  ],
  [
    'an AI SDK provider',
    { inputTokens: { total: 100, cacheRead: 60, cacheWrite: 25 }, outputTokens: { total: 30 } },
    BOTH,
  ],
  ['no one', { promptTokenCount: 'many' }, undefined],
])('reads the counts of %s', (_, raw, expected) => {
  expect(readUsage(raw, log())).toEqual(expected);
});
