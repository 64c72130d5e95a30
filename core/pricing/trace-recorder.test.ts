import { expect, it } from 'vitest';
import { TraceRecorder } from './trace-recorder.ts';

const user = (content) => ({ role: 'user', content });
const reply = (content) => ({ role: 'assistant', content });
const tool = (name) => ({ type: 'function', function: { name } });
const call = { purpose: 'agent', turn: 1, seconds: 0, tools: [], reply: reply('ok') };

function traceOf(...calls) {
  const recorder = new TraceRecorder();
  for (const each of calls) recorder.record({ ...call, ...each });
  return recorder.trace;
}

it('passes through the reply when the next request holds a copy of it', () => {
  const trace = traceOf(
    { messages: [user('a')] },
    { messages: [user('a'), reply('ok'), user('b c')] },
  );
  expect(trace.nodes).toEqual([
    [null, 'tools', 0],
    [0, 'user', 1],
    [1, 'assistant', 1],
    [2, 'user', 2],
    [3, 'assistant', 1],
  ]);
  expect(trace.calls).toMatchObject([
    { prompt: 1, reply: 2 },
    { prompt: 3, reply: 4 },
  ]);
});

it('finds an earlier branch again, whatever the purpose', () => {
  const { calls } = traceOf(
    { messages: [user('a')] },
    { messages: [user('b')] },
    { messages: [user('a')] },
    { messages: [user('b')], purpose: 'summary' },
  );
  expect(calls.map(({ prompt }) => prompt)).toEqual([1, 3, 1, 3]);
});

it('tells apart other tools, roles and call ids, but not tags', () => {
  const result = (id) => ({ role: 'tool', content: 'a', tool_call_id: id });
  const { calls } = traceOf(
    { messages: [user('a')], tools: [tool('read')] },
    { messages: [user('a')], tools: [tool('edit')] },
    { messages: [{ role: 'system', content: 'a' }], tools: [tool('read')] },
    { messages: [result('1')], tools: [tool('read')] },
    { messages: [result('2')], tools: [tool('read')] },
    { messages: [{ ...user('a'), tag: 'preserve' }], tools: [tool('read')] },
  );
  expect(new Set(calls.map(({ prompt }) => prompt)).size).toBe(5);
  expect(calls[5].prompt).toBe(calls[0].prompt);
});

it('stores a session once, though the caller keeps growing one array', () => {
  const recorder = new TraceRecorder();
  const messages = [];
  for (let turn = 1; turn <= 1000; turn++) {
    messages.push(user(`step ${turn}`));
    recorder.record({ ...call, turn, messages });
    messages.push(call.reply);
  }
  expect(recorder.trace.nodes).toHaveLength(2001);
});
