import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { fixture, scratch } from '../../../test/fixtures/datasets/scratch.ts';
import { readSourceFile } from '../../files/document.ts';
import { noteText } from '../../notes.ts';
import { importTranscript } from '../index.ts';

const { save } = scratch();
const jsonl = (lines) => save('log.jsonl', lines.map((line) => JSON.stringify(line)).join('\n'));
const linesOf = (path) =>
  readFileSync(path, 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
function read(path) {
  const { sessions, notes } = importTranscript(readSourceFile(path));
  return { ...sessions[0], notes: notes.map(noteText).join('\n') };
}
const outline = (messages) =>
  messages.map(({ role, content, tool_calls = [] }) =>
    [role, content ?? [], tool_calls.map((call) => call.function.name)].flat().join('|'),
  );
const usages = (messages) => messages.flatMap(({ usage }) => usage ?? []);
const NONE = '[No result was recorded for this call.]';

describe('Codex', () => {
  const path = fixture('codex.jsonl');

  test('joins the items of a response, and keeps the history over a compaction', () => {
    const { messages, recorded, notes } = read(path);
    expect(outline(messages)).toEqual([
      'system|Be brief.',
      'system|No network.',
      'user|Fix the port.',
      'assistant|Looking.|shell|apply_patch|web_search',
      'tool| 9431\r\n$& {{ é }}',
      'tool|Done',
      `tool|${NONE}`,
      'user|Thanks.',
      'assistant|Welcome.',
    ]);
    expect(messages[3].tool_calls[1].function.arguments).toBe('{"input":"*** Begin\\n"}');
    expect(messages[3].at).toBe('2026-01-02T03:04:05Z');
    expect(usages(messages)).toEqual([
      { input: 100, output: 9, cacheRead: 40 },
      { input: 60, output: 9, cacheRead: 40 },
    ]);
    expect(recorded).toMatchObject({
      model: 'gpt-5',
      compactions: 1,
      edits: [{ before: 7, summary: 'Summary:\nWe fixed it.' }],
      otherCalls: [{ kind: 'compaction', usage: { input: 150 } }],
    });
    expect(notes).toContain('Empty or repeated usage records skipped: 1.');
  });

  test.each(['before', 'after'])('usage may come %s a call and its output', (order) => {
    const item = (payload) => ({ type: 'response_item', payload });
    const steps = [10, 20].flatMap((input_tokens) => {
      const info = { last_token_usage: { input_tokens, output_tokens: 1 } };
      const count = { type: 'event_msg', payload: { type: 'token_count', info } };
      const pair = ['function_call', 'function_call_output'].map((type) =>
        item({ type, name: 'shell', call_id: 'a', output: 'ok' }),
      );
      return order === 'before' ? [count, ...pair] : [...pair, count];
    });
    const { messages } = read(jsonl([item({ role: 'user', content: 'Go.' }), ...steps]));
    expect(messages.map(({ usage }) => usage?.input ?? 0)).toEqual([0, 10, 0, 20, 0]);
  });

  test('reads the bare items of older versions', () => {
    const session = { id: 'a', timestamp: '2025-05-01T00:00:00Z', instructions: null };
    const items = [
      { type: 'message', role: 'user', content: [{ type: 'input_text', text: 'Go.' }] },
      { type: 'local_shell_call', call_id: 'a', action: { command: ['ls'] } },
      { type: 'function_call_output', call_id: 'a', output: { content: 'a.py', success: true } },
    ];
    const lines = jsonl([session, { record_type: 'state' }, ...items]);
    for (const file of [lines, save('old.json', { session, items })]) {
      expect(outline(read(file).messages)).toEqual([
        'user|Go.',
        'assistant|local_shell',
        'tool|a.py',
      ]);
    }
  });
});

describe('pi', () => {
  const path = fixture('pi.jsonl');

  test('follows the last branch, and keeps the history over a compaction', () => {
    const { messages, recorded, notes } = read(path);
    expect(outline(messages)).toEqual([
      'user|Fix the port.',
      'assistant|read',
      'tool| 9431\r\n$& {{ é }}',
      'user|Tried a rewrite.',
      'assistant|bash',
      'tool|a.py\n',
      'assistant|Next|edit',
      `tool|${NONE}`,
    ]);
    expect(usages(messages)).toEqual([{ input: 125, output: 7, cacheRead: 100, cacheWrite: 20 }]);
    expect(messages[1].opaque.blocks).toHaveLength(1);
    expect(recorded).toEqual({ model: 'claude-opus-4-5', compactions: 1 });
    for (const note of [
      'model_change skipped',
      'branches skipped',
      'model skipped',
      'zero tokens left out',
      'they got',
    ]) {
      expect(notes).toContain(`${note}: 1.`);
    }
  });

  test('reads the linear layout, and a tree with a parent missing, in file order', () => {
    const lines = linesOf(path);
    const linear = lines.map((line) => ({ ...line, id: undefined, parentId: undefined }));
    const broken = lines.map((line) => ({ ...line, parentId: 'gone' }));
    for (const given of [linear, broken]) {
      expect(outline(read(jsonl(given)).messages)[3]).toBe('user|Rewrite it.');
    }
  });
});

test('SWE-agent without function calling: output is a result, and the task is not', () => {
  const { messages, recorded } = read(fixture('swe-agent.json'));
  expect(outline(messages)).toEqual([
    'system|You code.',
    'assistant|```\nsubmit\n```',
    'user|Fix the port.',
    'assistant|```\nls\n```|bash',
    'tool| 9431\r\n$& {{ é }}',
    'assistant|Hmm.',
    'user|Give a command.',
  ]);
  expect(recorded.model).toBe('gpt-4o');
});

test('mini-swe-agent with tool calls: usage, model, time and the submission', () => {
  const usage = {
    prompt_tokens: 50,
    completion_tokens: 5,
    prompt_tokens_details: { cached_tokens: 30 },
  };
  const tool_calls = [{ id: 'a', function: { name: 'bash', arguments: '{}' } }];
  const extra = { response: { model: 'm', created: 1767225600, usage } };
  const given = [
    { role: 'user', content: 'Go.' },
    { role: 'assistant', content: null, tool_calls, extra },
    { role: 'exit', content: 'diff' },
  ];
  const { messages, recorded } = read(
    save('a.json', { trajectory_format: 'mini-swe-agent-1.1', messages: given }),
  );
  expect(outline(messages)).toEqual(['user|Go.', 'assistant|bash', 'tool|diff']);
  expect(messages[1].usage).toEqual({ input: 50, output: 5, cacheRead: 30 });
  expect(messages[1].at).toBe('2026-01-01T00:00:00.000Z');
  expect(recorded.model).toBe('m');
});

test.each([
  [
    { prompt_tokens: '50', completion_tokens: 5 },
    { input: 50, output: 5 },
  ],
  [
    { input_tokens: 2, cache_read_input_tokens: 48, output_tokens: 5 },
    { input: 50, output: 5, cacheRead: 48 },
  ],
  [
    { prompt_tokens: 50, cache_read_input_tokens: 48, completion_tokens: 5 },
    { input: 50, output: 5, cacheRead: 48 },
  ],
  [{ prompt_tokens: -1, completion_tokens: 5 }, undefined],
  [
    { prompt_tokens: 5, completion_tokens: 5, prompt_tokens_details: { cached_tokens: 6 } },
    undefined,
  ],
  [{ total_tokens: 5 }, undefined],
])('a chat message with the usage %j', (usage, expected) => {
  const reply = { role: 'assistant', content: 'Hi.', usage, model: 'm', created: 1767225600000 };
  const { messages, recorded, notes } = read(save('chat.json', [reply]));
  expect(messages[0].usage).toEqual(expected);
  expect(messages[0].at).toBe('2026-01-01T00:00:00.000Z');
  expect(recorded.model).toBe('m');
  expect(notes.includes('impossible counts')).toBe(!expected);
});

const DATA = process.env.CONTEXT_EVALS_TEST_DATA;
describe.skipIf(!DATA)('public logs (skipped without CONTEXT_EVALS_TEST_DATA)', () => {
  const filesOf = (folder) =>
    readdirSync(join(DATA, folder)).map((name) => join(DATA, folder, name));
  function expectWhole(path, { calls, results, prompts }) {
    const { messages } = read(path);
    expect(calls).toBeGreaterThan(0);
    expect(messages.flatMap(({ tool_calls = [] }) => tool_calls)).toHaveLength(calls);
    const kept = messages.filter(({ role, content }) => role === 'tool' && content !== NONE);
    expect(kept.map(({ content }) => content)).toEqual(results);
    expect(usages(messages).map(({ input }) => input)).toEqual(prompts);
  }

  test('Codex loses no call, result or usage', () => {
    for (const path of filesOf('codex')) {
      const items = linesOf(path).map(({ payload }) => payload);
      expectWhole(path, {
        calls: items.filter(({ type }) => type?.endsWith('_call')).length,
        results: items.filter(({ type }) => type?.endsWith('_output')).map(({ output }) => output),
        prompts: items.flatMap(({ info }) => info?.last_token_usage.input_tokens ?? []),
      });
    }
  });

  test('pi loses no call or result, nor the usage of a reply with content', () => {
    for (const path of filesOf('pi')) {
      const given = linesOf(path).flatMap(({ message }) => message ?? []);
      const outputs = given.filter(({ role }) => ['toolResult', 'bashExecution'].includes(role));
      const blocks = given.flatMap(({ content = [] }) => content);
      expectWhole(path, {
        calls:
          blocks.filter(({ type }) => type === 'toolCall').length +
          outputs.filter(({ command }) => command).length,
        results: outputs.map(
          ({ output, content }) => output ?? content.map(({ text }) => text).join('\n'),
        ),
        prompts: given
          .filter(({ usage, content }) => usage && content.some(({ type }) => type !== 'thinking'))
          .map(({ usage }) => usage.input + usage.cacheRead + usage.cacheWrite),
      });
    }
  });

  test('SWE-agent loses no call or result', () => {
    for (const path of filesOf('swe-agent')) {
      const { history } = JSON.parse(readFileSync(path, 'utf8'));
      expectWhole(path, {
        calls: history.flatMap(({ tool_calls }) => tool_calls ?? []).length,
        results: history.filter(({ role }) => role === 'tool').map(({ content }) => content),
        prompts: [],
      });
    }
  });

  test('mini-swe-agent loses no usage', () => {
    for (const path of filesOf('mini-swe-agent')) {
      const { messages } = JSON.parse(readFileSync(path, 'utf8'));
      expect(usages(read(path).messages).map(({ input }) => input)).toEqual(
        messages.flatMap(({ extra }) => extra?.response.usage.prompt_tokens ?? []),
      );
    }
  });
});
