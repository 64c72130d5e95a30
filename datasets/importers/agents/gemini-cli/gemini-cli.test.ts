import { expect, test } from 'vitest';
import { billOf, importer, outline } from '../../../../test/fixtures/datasets/client-logs.ts';
import { slim } from './slim.ts';

const read = importer();
const HEADER = { sessionId: 's', projectHash: 'h' };
const user = (id, text) => ({ id, type: 'user', content: [{ text }] });
const reply = (id, content, input, more) => ({
  id,
  type: 'gemini',
  content,
  ...(input && { model: 'm', tokens: { input, output: 5 } }),
  ...more,
});
const CALL = { id: 'c', name: 'read', args: { path: 'a' } };
const result = (output) => [{ functionResponse: { id: 'c', name: 'read', response: { output } } }];
const toolCalls = [{ ...CALL, result: result('port 9431') }];
const set = (...messages) => ({ $set: { messages } });
const readLines = (...lines) => read({ 'a.jsonl': [HEADER, ...lines] });
const OPENING = user('0', '<session_context>Monday</session_context>');
/** A turn as newer versions write it: the reply again once it has results, and those as a message. */
const TURN = [
  set(OPENING),
  user('1', 'Go.'),
  reply('2', '', 100),
  { $set: { lastUpdated: '2026-01-01T00:00:00Z' } },
  reply('2', '', 100, { toolCalls }),
  { id: '3', type: 'user', content: result('port 9431') },
  reply('4', 'Done.', 200),
];
const WHOLE = ['user|Go.', 'assistant|read', 'tool|port 9431', 'assistant|Done.'];

test('a JSON record: thoughts are output, and a notice does not split a reply', async () => {
  const tokens = { input: 100, output: 5, cached: 60, thoughts: 20, tool: 3 };
  const thoughts = [{ subject: 'Plan', description: 'Read it.' }];
  const messages = [
    user('0', '/stats'),
    { id: '1', type: 'user', content: ' Go.\r\n$& {{ é }}' },
    reply('2', 'Looking.', 1, { tokens, thoughts }),
    { id: '3', type: 'info', content: 'Update available.' },
    reply('4', '', 0, { toolCalls }),
    null,
    reply('5', 'Done.', 200, { model: 'n' }),
  ];
  const session = await read({ 'a.json': { ...HEADER, messages } });
  expect(outline(session.messages)).toEqual([
    'user| Go.\r\n$& {{ é }}',
    'assistant|Looking.|read',
    'tool|port 9431',
    'assistant|Done.',
  ]);
  expect(session.messages[1].usage).toEqual({ input: 103, output: 25, cacheRead: 60 });
  expect(session.messages[1].opaque.blocks).toHaveLength(1);
  expect(session.messages.flatMap(({ model }) => model ?? [])).toEqual(['m', 'n']);
  expect(session.notes).toContain('Damaged records skipped: 1.');
});

test.each([
  ['a rewind', { $rewindTo: '5' }],
  ['a shorter checkpoint', set(OPENING, ...TURN.slice(1, 2), ...TURN.slice(4))],
])('%s undoes a turn, which stays billed', async (_name, undo) => {
  const session = await readLines(...TURN, user('5', 'Undone.'), reply('6', 'Gone.', 300), undo);
  expect(outline(session.messages.slice(1))).toEqual(WHOLE);
  expect(billOf(session)).toEqual([100, 200, 'abandoned 300']);
  expect(session.recorded.compactions).toBe(0);
});

test('masking and compression are edits, and the copies that they write are not history', async () => {
  const copies = [
    { ...OPENING, id: 'a' },
    user('b', 'Go.'),
    reply('c', [{ functionCall: CALL }]),
    { id: 'd', type: 'user', content: result('masked') },
    reply('e', [{ text: 'Done.\n' }]),
  ];
  const summary = '<state_snapshot>We went.</state_snapshot>';
  const thanks = reply('h', 'Got it. Thanks for the additional context!');
  const session = await readLines(
    ...TURN,
    ...copies,
    set(...copies),
    user('5', 'More.'),
    reply('6', 'Sure.', 150),
    set(OPENING, user('g', summary), thanks, user('i', 'More.'), reply('j', 'Sure.')),
  );
  expect(outline(session.messages.slice(1))).toEqual([...WHOLE, 'user|More.', 'assistant|Sure.']);
  expect(billOf(session)).toEqual([100, 200, 150]);
  expect(session.recorded.edits).toMatchObject([
    { kind: 'clearing', before: 5, sent: [[0, 2], { role: 'tool', content: 'masked' }, [4, 4]] },
    { kind: 'compaction', before: 7, summary, sent: [[0, 0], { content: summary }, {}, [5, 6]] },
  ]);
});

test('a checkpoint between a call and its result undoes nothing', async () => {
  const checkpoint = set(OPENING, user('a', 'Go.'), reply('b', [{ functionCall: CALL }]));
  const { messages, recorded, notes } = await readLines(...TURN.toSpliced(5, 0, checkpoint));
  expect(outline(messages.slice(1))).toEqual(WHOLE);
  expect(recorded.edits).toBeUndefined();
  expect(notes).not.toContain('Undone');
});

test('resuming a JSON record cuts nothing, and bills its calls once', async () => {
  const messages = [user('1', 'Go.'), reply('2', 'Done.', 100)];
  const { sessions } = await read({
    'a.json': { ...HEADER, messages },
    'a.jsonl': [
      HEADER,
      ...messages,
      set(OPENING, ...messages),
      user('3', 'More.'),
      reply('4', 'Ok.', 200),
    ],
  });
  expect(sessions.map(billOf)).toEqual([[100], [200]]);
  expect(sessions[1].recorded).toMatchObject({ compactions: 0, edits: [{ kind: 'prompt' }] });
});

test('a saved chat and a restore point are plain Gemini contents', async () => {
  const history = [
    { role: 'user', parts: [{ text: 'Go.' }] },
    { role: 'model', parts: [{ text: 'Done.' }] },
  ];
  const { sessions } = await read({
    'checkpoint-a.json': { history, authType: 'oauth-personal' },
    'restore.json': { history: [{ id: 1, type: 'gemini', text: 'Done.' }], clientHistory: history },
  });
  expect(sessions.map(({ messages }) => outline(messages).join())).toEqual(
    Array(2).fill('user|Go.,assistant|Done.'),
  );
});

test('slim lets go of images and of what was drawn on the screen', () => {
  const data = 'x'.repeat(1000);
  const content = () => [{ inlineData: { mimeType: 'image/png', data } }];
  const lines = [
    set({ id: '1', type: 'user', content: content() }),
    reply('2', '', 100, { toolCalls: [{ ...CALL, resultDisplay: data, result: content() }] }),
  ];
  expect(JSON.stringify(lines.map(slim))).not.toContain(data);
  expect(slim({ role: 'user', content: content() })).toEqual({ role: 'user', content: content() });
});
