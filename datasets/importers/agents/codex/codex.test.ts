import { describe, expect, test } from 'vitest';
import { billOf, importer, outline } from '../../../../test/fixtures/datasets/client-logs.ts';
import { slim } from './slim.ts';

const read = importer();
const line = (type, payload) => ({ timestamp: '2026-01-01T00:00:00Z', type, payload });
const header = (id, more) => line('session_meta', { id, base_instructions: 'Be brief.', ...more });
const message = (role, text, more) => ({ role, content: [{ type: 'input_text', text }], ...more });
const item = (payload) => line('response_item', payload);
const say = (...given) => item(message(...given));
const event = (type, more) => line('event_msg', { type, ...more });
const tokens = (input_tokens, more) => ({ input_tokens, output_tokens: 5, ...more });
const count = (input, more) =>
  event('token_count', {
    info: { total_token_usage: tokens(input * 2), last_token_usage: tokens(input, more) },
  });
const record = (response_id, input) =>
  line('token_usage_record', { response_id, usage: tokens(input) });
const turn = (ask, input) => [say('user', ask), say('assistant', 'Ok.'), count(input)];
const started = (digit) =>
  event('task_started', { turn_id: `0000000${digit}-0000-7000-8000-000000000000` });
const readOne = (...lines) => read({ 'a.jsonl': [header('a'), ...lines.flat()] });

test('each call keeps its model, its phase and its cache writes', async () => {
  const { messages, recorded } = await readOne(
    line('turn_context', { model: 'big' }),
    say('user', 'One.'),
    say('assistant', 'Looking.', { phase: 'commentary' }),
    count(100, { cached_input_tokens: 10, cache_write_input_tokens: 80 }),
    line('turn_context', { model: 'small' }),
    say('assistant', 'Done.', { phase: 'final_answer' }),
    count(200, { cache_write_input_tokens: 0 }),
  );
  expect(messages.slice(2).map(({ model, phase, usage }) => [model, phase, usage])).toEqual([
    ['big', 'commentary', { input: 100, output: 5, cacheRead: 10, cacheWrite: 80 }],
    ['small', 'final_answer', { input: 200, output: 5 }],
  ]);
  expect(recorded.model).toBe('small');
});

test('a rollback undoes turns, which no injected message starts, and they stay billed', async () => {
  const session = await readOne(
    turn('Kept.', 100),
    turn('Undone.', 200),
    line('compacted', { message: '', replacement_history: [] }),
    turn('Undone too.', 300),
    say('user', '<turn_aborted>Stop.</turn_aborted>'),
    event('thread_rolled_back', { num_turns: 2 }),
    turn('Next.', 400),
  );
  expect(outline(session.messages).join()).not.toMatch(/Undone|Stop/);
  expect(billOf(session)).toEqual([100, 400, 'abandoned 200', 'abandoned 300']);
  expect(session.recorded.compactions).toBe(0);
});

test('a compaction keeps its summary, what was sent after it, and its own call', async () => {
  const summary = 'Summary:\nWe went.';
  const replacement_history = [message('user', 'Go.'), message('user', summary)];
  const session = await readOne(
    turn('Go.', 100),
    say('assistant', 'We went.'),
    count(110),
    line('compacted', { message: summary, replacement_history }),
    turn('More.', 50),
    record('r', 60),
    line('compacted', {
      message: '',
      replacement_history: [{ type: 'compaction', encrypted_content: 'x' }],
    }),
  );
  expect(session.messages).toHaveLength(5);
  expect(billOf(session)).toEqual([100, 50, 'compaction 110', 'compaction 60']);
  expect(session.recorded.edits).toMatchObject([
    { before: 3, summary, sent: [[0, 1], { role: 'user', content: summary }] },
    { before: 5, sent: [[0, 0], { content: '[encrypted]', opaque: { binding: 'compaction' } }] },
  ]);
});

test('a call that is logged twice is billed once, though a gateway gives all one id', async () => {
  const call = (input) => [
    item({ type: 'function_call', name: 'ls', call_id: 'a' }),
    record('same', input),
    item({ type: 'function_call_output', call_id: 'a', output: 'a.py' }),
    count(input),
  ];
  expect(billOf(await readOne(say('user', 'Go.'), call(100), call(200)))).toEqual([100, 200]);
});

test('a notice between a call and its usage does not part them', async () => {
  const lines = [
    say('user', 'Go.'),
    say('assistant', 'Ok.'),
    say('developer', 'Saved.'),
    count(100),
  ];
  expect(billOf(await readOne(lines))).toEqual([100]);
});

test("a sub-agent on inherited history is partial, and another agent's task is a message", async () => {
  const source = { subagent: { thread_spawn: { parent_thread_id: 'p' } } };
  const { sessions } = await read({
    'child.jsonl': [
      header('c', { source, history_base: { thread_id: 'p' } }),
      item({ type: 'agent_message', content: [{ type: 'input_text', text: 'Check.' }] }),
      count(100),
      say('assistant', 'Ok.'),
      count(200),
      line('inter_agent_communication', { content: 'Again.' }),
    ],
    'main.jsonl': [header('p'), ...turn('Go.', 100)],
  });
  expect(outline(sessions[0].messages.slice(1))).toEqual([
    'user|Check.',
    'assistant|Ok.',
    'user|Again.',
  ]);
  expect(sessions[0].recorded).toMatchObject({ partial: true, parent: 'main', forkOf: 'main' });
  expect(sessions.map(billOf)).toEqual([[200], [100]]);
});

describe('forks bill what they inherit once, whatever its new times', async () => {
  const fork = (id, parent, own) => [
    header(id, { forked_from_id: 'p' }),
    ...parent.map((given) => ({ ...given, timestamp: '2026-02-02T00:00:00Z' })),
    ...own,
  ];

  test('siblings that count alike, and threads that are not related', async () => {
    const parent = [header('p'), ...turn('Go.', 100)];
    const { sessions } = await read({
      'a.jsonl': fork('a', parent, [...turn('Plan a.', 200), ...turn('More.', 300)]),
      'b.jsonl': fork('b', parent, [...turn('Plan b.', 200), ...turn('More.', 300)]),
      'p.jsonl': parent,
      'q.jsonl': [header('q'), ...turn('Go.', 100)],
    });
    expect(sessions.map(billOf)).toEqual([[200, 300], [200, 300], [100], [100]]);
    expect(sessions.map(({ recorded }) => recorded.forkOf)).toEqual([
      'p',
      'p',
      undefined,
      undefined,
    ]);
  });

  test('siblings that differ in nothing but the ids of their turns', async () => {
    const parent = [header('p'), started(1), ...turn('Go.', 100)];
    const { sessions } = await read({
      'a.jsonl': fork('a', parent, [started(2), ...turn('More.', 200)]),
      'b.jsonl': fork('b', parent, [started(3), ...turn('More.', 200)]),
    });
    expect(sessions.flatMap(billOf)).toEqual([100, 200, 200]);
  });
});

test('a damaged item costs only itself', async () => {
  const { messages, notes } = await readOne(
    item({ type: 'function_call' }),
    item({ role: 'x' }),
    turn('Go.', 9),
  );
  expect(messages).toHaveLength(3);
  expect(notes).toContain('Damaged records skipped: 2.');
});

test('slim lets go of images and repeated payloads, and of nothing foreign', async () => {
  const bulk = 'x'.repeat(1000);
  const image = () => ({ role: 'user', content: [{ type: 'input_image', image_url: bulk }] });
  const lines = [
    event('exec_command_end', { stdout: bulk }),
    item(image()),
    line('compacted', { replacement_history: [image()] }),
  ];
  expect(JSON.stringify(lines.map(slim))).not.toContain(bulk);
  for (const foreign of [null, 7, image(), line('message', image())]) {
    expect(slim(structuredClone(foreign))).toEqual(foreign);
  }
});
