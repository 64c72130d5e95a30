import { expect, test } from 'vitest';
import { billOf, importer, outline } from '../../../../test/fixtures/datasets/client-logs.ts';

const read = importer();
const START = 1767225600000;
const text = (text, more) => ({ type: 'text', text, ...more });
const user = (...parts) => ({ info: { role: 'user' }, parts });
const finish = (input) => ({ type: 'step-finish', tokens: { input, output: 5 } });
const step = (input, ...parts) => [{ type: 'step-start' }, ...parts, finish(input)];
const reply = (parts, info) => ({ info: { role: 'assistant', modelID: 'm', ...info }, parts });
const tool = (callID, state) => ({
  type: 'tool',
  tool: 'read',
  callID,
  state: { status: 'completed', input: { path: 'a' }, ...state },
});
/** Message N has the id `ID-N`, and comes N seconds after the start. */
const exported = (messages, { id = 's', ...info } = {}) => ({
  info: { id, version: '1.14.0', ...info },
  messages: messages.map(({ info, parts }, at) => ({
    info: { id: `${id}-${at}`, time: { created: START + at * 1000 }, ...info },
    parts,
  })),
});
const readOne = (messages, info) => read({ 'a.json': exported(messages, info) });
const OPENING = [user(text('Go.')), reply(step(100, text('Done.')))];

test('each step is a call, with the text that OpenCode sends for it', async () => {
  const session = await readOne([
    user(
      text('Look.'),
      text('For the screen.', { ignored: true }),
      { type: 'file', mime: 'text/plain' },
      { type: 'file', mime: 'image/png', url: 'data:' },
    ),
    reply([
      ...step(
        100,
        { type: 'reasoning', text: 'Hm.' },
        tool('a', { output: ' 9431\r\n$& {{ é }}' }),
      ),
      { type: 'patch' },
      ...step(
        200,
        tool('b', { status: 'error', error: 'No file.' }),
        tool('c', { status: 'running' }),
      ),
    ]),
    reply([text('Done.')], { modelID: 'n', tokens: { input: 300, output: 5 } }),
  ]);
  expect(outline(session.messages)).toEqual([
    'user|Look.\n[image]',
    'assistant|read',
    'tool| 9431\r\n$& {{ é }}',
    'assistant|read|read',
    'tool|No file.',
    'tool|[Tool execution was interrupted]',
    'assistant|Done.',
  ]);
  expect(billOf(session)).toEqual([100, 200, 300]);
  expect(session.messages.flatMap(({ model }) => model ?? [])).toEqual(['m', 'm', 'n']);
  expect(session.messages[1].at).toBe('2026-01-01T00:00:01.000Z');
  expect(session.notes).toContain('Parts that the model is not sent skipped: 2.');
});

test.each([
  ['1.14.0', 'openai', undefined, 180, 50],
  ['0.0.0-dev-1', 'openai', undefined, 180, 50],
  ['1.3.15', 'openai', undefined, 180, 30],
  ['1.3.15', 'google', undefined, 180, 50],
  ['1.3.15', 'openai', 230, 180, 50],
  ['1.14.0', 'openai', 210, 180, 30],
  ['0.15.0', 'openai', undefined, 100, 30],
  ['0.15.0', 'anthropic', undefined, 180, 30],
])('tokens of %s from %s, with the total %s', async (version, providerID, total, input, output) => {
  const tokens = { total, input: 100, output: 30, reasoning: 20, cache: { read: 70, write: 10 } };
  const { messages } = await readOne([reply([text('Hi.')], { tokens, providerID })], { version });
  expect(messages[0].usage).toEqual({ input, output, cacheRead: 70, cacheWrite: 10 });
});

test('pruning and compaction are edits, and the history stays whole', async () => {
  const session = await readOne([
    user(text('Go.')),
    reply(step(100, tool('a', { output: 'port 9431', time: { compacted: START + 2500 } }))),
    reply(step(200, text('Done.'))),
    user(text('More.')),
    reply(step(150, text('Sure.'))),
    user({ type: 'compaction', tail_start_id: 's-3' }),
    reply(step(160, text('We read a.')), { summary: true }),
    user(text('Next.')),
  ]);
  expect(session.messages).toHaveLength(7);
  expect(session.messages[2].content).toBe('port 9431');
  expect(billOf(session)).toEqual([100, 200, 150, 'compaction 160']);
  const cleared = { role: 'tool', content: '[Old tool result content cleared]', tool_call_id: 'a' };
  expect(session.recorded).toMatchObject({
    compactions: 2,
    edits: [
      { kind: 'clearing', before: 4, sent: [[0, 1], cleared, [3, 3]] },
      {
        kind: 'compaction',
        before: 6,
        summary: 'We read a.',
        sent: [{ role: 'user' }, { role: 'assistant', content: 'We read a.' }, [4, 5]],
      },
    ],
  });
});

test('failed and reverted replies are billed, and a stopped one stays', async () => {
  const session = await readOne(
    [
      user(text('Go.')),
      reply(step(90, text('Bro')), { error: { name: 'APIError' } }),
      reply(step(100, text('Half')), { error: { name: 'MessageAbortedError' } }),
      user(text('Undone.')),
      reply(step(200, text('Gone.'))),
    ],
    { revert: { messageID: 's-3' } },
  );
  expect(outline(session.messages)).toEqual(['user|Go.', 'assistant|Half']);
  expect(billOf(session)).toEqual([100, 'abandoned 90', 'abandoned 200']);
});

test("a fork's copied calls are billed once, and a child session has its parent", async () => {
  const fork = (id) =>
    exported([...OPENING, user(text(id)), reply(step(200, text('Ok.')))], { id });
  const child = exported([user(text('Search.')), OPENING[1]], { id: 'c', parentID: 's' });
  const { sessions } = await read({
    'a.json': fork('a'),
    'b.json': fork('b'),
    'c.json': child,
    's.json': exported(OPENING),
  });
  expect(sessions.map(billOf)).toEqual([[200], [200], [100], [100]]);
  expect(sessions.map(({ recorded }) => recorded.forkOf)).toEqual(['s', 's', undefined, undefined]);
  expect(sessions[2].recorded.parent).toBe('s');
});

test('a damaged message costs only itself, in a bare list too', async () => {
  const { messages, notes } = await read({
    'a.json': [OPENING[0], null, { parts: [] }, OPENING[1]],
  });
  expect(outline(messages)).toEqual(['user|Go.', 'assistant|Done.']);
  expect(notes).toContain('Damaged records skipped: 2.');
});
