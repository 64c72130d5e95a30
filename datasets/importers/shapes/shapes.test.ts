import { AIMessageChunk } from '@langchain/core/messages';
import { describe, expect, test } from 'vitest';
import { textOf } from '../../../core/message.ts';
import { noteText } from '../../notes.ts';
import { callIds } from '../../origins.ts';
import { importTranscript } from '../index.ts';

function read(given) {
  const value = JSON.parse(JSON.stringify(given));
  const { sessions, notes } = importTranscript({
    path: 'chat.json',
    value,
    placeOf: (path) => `chat.json:${path}`,
  });
  const [{ messages }] = sessions;
  const lines = messages.map((message) => `${message.role}: ${textOf(message)}`);
  return { ...sessions[0], sessions, lines, notes: notes.map(noteText).join('\n') };
}
const text = (value) => ({ type: 'text', text: value });
const NO_RESULT = 'tool: [No result was recorded for this call.]';

describe('AI SDK', () => {
  const tool = (toolCallId, state, rest) => ({
    type: 'tool-f',
    toolCallId,
    state,
    input: {},
    ...rest,
  });

  test('keeps failed, denied and unanswered calls, and counts what no model saw', () => {
    const parts = [
      { type: 'step-start' },
      tool('a', 'output-error', { errorText: 'timed out' }),
      tool('b', 'output-denied', { approval: { approved: false, reason: 'not now' } }),
      tool('c', 'input-available'),
      tool('d', 'input-streaming'),
      { type: 'data-progress', data: 1 },
      { type: 'steering-message', parts: [text('hurry')] },
      { type: 'file', mediaType: 'image/png', url: 'data:image/png;base64,AAAA' },
      { type: 'hologram', depth: 3 },
    ];
    const { lines, notes } = read([{ role: 'assistant', parts }]);
    expect(lines).toEqual([
      'assistant: f {}\nf {}\nf {}',
      'tool: timed out',
      'tool: not now',
      NO_RESULT,
      'user: hurry',
      'assistant: [image]\n{"type":"hologram","depth":3}',
    ]);
    expect(notes).toMatch(/cut off skipped: 1.*no model reads.*: 1.*Failed tool results.*: 2/s);
  });

  test.each([
    [{ type: 'json', value: { a: [1] } }, '{"a":[1]}'],
    [{ type: 'error-text', value: 'no' }, 'no'],
    [{ type: 'execution-denied' }, 'Tool call execution denied.'],
    [{ type: 'content', value: [text('a'), { type: 'image-data', data: 'AAAA' }] }, 'a\n[image]'],
    [{ type: 'invoice', value: 3 }, '{"type":"invoice","value":3}'],
  ])('reads the output %j', (output, expected) => {
    const { messages } = read([
      { role: 'assistant', tool_calls: [{ id: 'a', function: { name: 'f', arguments: '{}' } }] },
      { role: 'tool', content: [{ type: 'tool-result', toolCallId: 'a', output }] },
    ]);
    expect(messages[1].content).toBe(expected);
  });

  test('splits the toolInvocations of version 4 by step, and keeps the time', () => {
    const call = (step) => ({
      state: 'result',
      step,
      toolCallId: `c${step}`,
      toolName: 'f',
      args: {},
      result: step,
    });
    const createdAt = '2026-03-02T10:00:00Z';
    const { lines, messages } = read([
      {
        role: 'user',
        content: 'go',
        createdAt,
        experimental_attachments: [{ contentType: 'image/png' }],
      },
      { role: 'assistant', content: 'done', createdAt, toolInvocations: [call(0), call(1)] },
    ]);
    expect(lines).toEqual([
      'user: go\n[image]',
      'assistant: f {}',
      'tool: 0',
      'assistant: f {}',
      'tool: 1',
      'assistant: done',
    ]);
    expect(messages.map(({ at }) => at)).toEqual(Array(6).fill(createdAt));
  });

  test('keeps text that only `content` has', () => {
    expect(
      read([{ role: 'assistant', content: 'hi', parts: [{ type: 'step-start' }] }]).lines,
    ).toEqual(['assistant: hi']);
  });
});

describe('LangChain', () => {
  test('joins the chunks of each streamed reply', () => {
    const chunk = (id, content, piece, usage_metadata) =>
      new AIMessageChunk({
        id,
        content,
        tool_call_chunks: piece ? [{ index: 0, ...piece }] : [],
        usage_metadata,
      });
    const { lines, messages } = read([
      ['human', 'go'],
      chunk('a', 'Let me ', null, { input_tokens: 50, output_tokens: 0 }),
      chunk('a', 'see.', { id: 'c', name: 'f', args: '{"port":' }),
      chunk('a', '', { args: '9431}' }, { input_tokens: 0, output_tokens: 7 }),
      { type: 'tool', content: 'ok', tool_call_id: 'c' },
      chunk('b', 'One.'),
      chunk('c', 'Two.'),
    ]);
    expect(lines).toEqual([
      'user: go',
      'assistant: Let me see.\nf {"port":9431}',
      'tool: ok',
      'assistant: One.',
      'assistant: Two.',
    ]);
    expect(messages[1].usage).toEqual({ input: 50, output: 7 });
  });

  test("keeps a reply's model and bill, an invalid call, and no thought", () => {
    const reply = {
      type: 'ai',
      id: 'lc_run--0000-1111-2222-3333',
      content: [{ ...text('hm'), thought: true }],
      additional_kwargs: { reasoning_content: 'hm', audio: { id: 'a' } },
      invalid_tool_calls: [{ id: 'c', name: 'f', args: '{"a' }],
      response_metadata: { model_name: 'm' },
      usage_metadata: { input_tokens: 9, output_tokens: 2 },
    };
    const [first, fork] = [read([reply]), read([reply])];
    expect(first.lines).toEqual(['assistant: f {"a', NO_RESULT]);
    expect([first.recorded.model, first.messages[0].model]).toEqual(['m', 'm']);
    expect(first.notes).toContain('"additional_kwargs" left out: 1');
    expect(callIds.get(first.messages[0].usage)).toContain(reply.id);
    expect(callIds.get(fork.messages[0].usage)).toBe(callIds.get(first.messages[0].usage));
  });
});

describe('Gemini', () => {
  const calls = {
    role: 'model',
    parts: ['a', 'b'].map((name) => ({ functionCall: { name }, thoughtSignature: 's' })),
  };
  const answers = (...given) => ({
    parts: given.map((functionResponse) => ({ functionResponse })),
  });

  test('finds a call without an id by its name', () => {
    const { messages } = read([
      calls,
      answers({ id: 'b-17', name: 'b', response: { output: 'B' } }),
    ]);
    const ids = messages[0].tool_calls.map(({ id }) => id);
    expect(messages[1]).toEqual({ role: 'tool', content: 'B', tool_call_id: ids[1] });
    expect(messages[0].opaque.blocks).toEqual(Array(2).fill({ thoughtSignature: 's' }));
  });

  test('keeps a key that is data', () => {
    const given = answers(
      { name: 'a', response: { error: 'gone' } },
      { name: 'b', response: { port_no: 1 } },
    );
    expect(read([calls, given]).lines.slice(1)).toEqual([
      'tool: {"error":"gone"}',
      'tool: {"port_no":1}',
    ]);
  });

  test("reads ADK's events", () => {
    const usage_metadata = { prompt_token_count: 9, candidates_token_count: 2 };
    const { messages } = read({
      events: [
        { author: 'bot', content: { role: 'model', parts: [{ text: 'hi' }] }, usage_metadata },
      ],
    });
    expect(messages).toEqual([
      { role: 'assistant', content: 'hi', usage: { input: 9, output: 2 } },
    ]);
  });
});

describe('Responses', () => {
  const said = (content, phase) => ({ type: 'message', role: 'assistant', content, phase });

  test('a tool that the server ran does not end the reply', () => {
    const { lines, messages, notes } = read([
      said('Looking.', 'commentary'),
      { type: 'tool_search_call', id: 'tsc', call_id: null, execution: 'server', arguments: {} },
      { type: 'tool_search_output', id: 'tso', call_id: null, execution: 'server', tools: ['f'] },
      { type: 'mcp_call', id: 'm', name: 'f', arguments: '{}', output: 'ok' },
      { type: 'hologram' },
      said('Found.', 'final_answer'),
    ]);
    expect(lines).toEqual([
      'assistant: Looking.\nFound.\ntool_search {}\nf {}',
      'tool: f',
      'tool: ok',
    ]);
    expect(messages[0].phase).toBe('final_answer');
    expect(notes).toContain('Items of type hologram skipped: 1.');
  });

  test('says where the server held or compacted the history', () => {
    const input = [
      said('a'),
      { type: 'compaction', encrypted_content: 'x' },
      { role: 'user', content: 'b' },
    ];
    expect(read({ previous_response_id: 'r', input }).recorded).toEqual({
      compactions: 1,
      partial: true,
      edits: [{ kind: 'compaction', before: 1 }],
    });
  });
});

test("Bedrock's data and files are kept without their bytes", () => {
  const image = { image: { format: 'png', source: { bytes: 'AAAA' } } };
  const { lines } = read([
    { role: 'assistant', content: [{ toolUse: { toolUseId: 'a', name: 'f', input: {} } }] },
    {
      role: 'user',
      content: [image, { toolResult: { toolUseId: 'a', content: [{ json: { a: 1 } }, image] } }],
    },
  ]);
  expect(lines).toEqual(['assistant: f {}', 'tool: {"a":1}\n[image]', 'user: [image]']);
});

test('ShareGPT keeps numbers as spelled, and what is no call as text', () => {
  const turns = [
    ['function_call', '{"name": "f", "arguments": {"id": 12345678901234567890}}'],
    ['observation', 'ok'],
    ['function_call', 'f(1)'],
    ['observation', 'late'],
  ];
  const { lines, tools } = read({
    conversations: turns.map(([from, value]) => ({ from, value })),
    tools: '[{"name":"f"}]',
  });
  expect(lines).toEqual([
    'assistant: f {"id":12345678901234567890}',
    'tool: ok',
    'assistant: f(1)',
    'user: late',
  ]);
  expect(tools).toHaveLength(1);
});

describe('a file of conversations', () => {
  const messages = [{ role: 'user', content: 'a' }];

  test('loses only the one that cannot be read, and names it', () => {
    const { sessions, notes } = read([
      { messages },
      { messages: [{ role: 'narrator', content: 'b' }] },
    ]);
    expect(sessions).toHaveLength(1);
    expect(notes).toMatch(/cannot be read skipped: 1 \(chat.json:1,messages,0,role .*"narrator"\)/);
  });

  test("takes neither a record for a message nor a data set's instructions for a prompt", () => {
    const { lines, notes } = read([
      { type: 'llm_call', id: 'a', instructions: 'Rate this.', messages },
    ]);
    expect(lines).toEqual(['user: a']);
    expect(notes).toContain('left out (instructions, type)');
  });

  test("keeps a tool's data that looks like parts", () => {
    const content = [{ type: 'reasoning', text: 'a' }, { image: { id: 1 } }];
    const { lines } = read([
      { role: 'assistant', function_call: { name: 'f' } },
      { role: 'tool', content },
    ]);
    expect(lines[1]).toBe(`tool: ${JSON.stringify(content)}`);
  });
});
