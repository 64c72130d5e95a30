import { describe, expect, it } from 'vitest';
import { historyFault } from '../../../../core/validity.ts';
import {
  billOf,
  callsOf,
  outline,
  read,
  readAs,
  sentAfter,
} from '../../../../test/fixtures/datasets/agent-logs.ts';
import { withUniqueIds } from '../../../unique-ids.ts';
import { slim } from './slim.ts';

const usage = (input_tokens, rest = {}) => ({ input_tokens, output_tokens: 1, ...rest });
const user = (content, rest = {}) => ({ type: 'user', message: { content }, ...rest });
const reply = (
  content,
  input,
  { id = `m${input}`, model = 'opus', counts = {}, ...rest } = {},
) => ({
  type: 'assistant',
  message: { id, model, content, usage: usage(input, counts) },
  ...rest,
});
const use = (id) => [{ type: 'tool_use', id, name: id, input: {} }];
const result = (id, rest = {}) =>
  user([{ type: 'tool_result', tool_use_id: id, content: id }], rest);
const attach = (attachment, rest = {}) => ({ type: 'attachment', attachment, ...rest });
const boundary = (rest = {}) => ({
  type: 'system',
  subtype: 'compact_boundary',
  parentUuid: null,
  ...rest,
});
const summary = (text) => user(text, { isCompactSummary: true });
const under = (parent) => ({ parentUuid: `${parent}` });
/** Numbers the records from "0", each a child of the one before unless it says otherwise. */
const chain = (...records) =>
  records.map((record, at) => ({
    uuid: `${at}`,
    parentUuid: at ? `${at - 1}` : null,
    sessionId: 's',
    ...record,
  }));
const sessionOf = (...records) => read(...chain(...records)).session;
const said = ({ messages }) => messages.map(({ content }) => content ?? '-').join(' ');

describe('responses', () => {
  it('stay apart where a gateway gives them one id', () => {
    const id = 'relay';
    const session = sessionOf(
      user('A'),
      reply(use('x'), 10, { id }),
      result('x'),
      reply('a', 20, { id }),
      user('B'),
      reply('b', 20, { id, model: 'haiku' }),
    );
    expect(said(session)).toBe('A - x a B b');
    expect(callsOf(session).map(({ model }) => model)).toEqual(['opus', 'opus', 'haiku']);
  });

  it('carry one iteration’s prompt, and bill the others', () => {
    const iterations = [
      usage(100, { type: 'message' }),
      usage(150, { type: 'advisor_message', model: 'sage' }),
      usage(120, { type: 'message' }),
    ];
    const session = sessionOf(user('A'), reply('a', 220, { counts: { iterations } }));
    expect(billOf(session)).toEqual(['reply 100', 'server 150', 'server 120']);
    expect(callsOf(session).map(({ model }) => model)).toEqual(['opus', 'sage', 'opus']);
  });

  it('are billed even where they cannot be read', () => {
    const session = sessionOf(user('A'), reply([{ type: 'tool_use' }], 10), reply('a', 20));
    expect([said(session), billOf(session)]).toEqual(['A a', ['reply 20', 'empty 10']]);
  });
});

describe('a rewind', () => {
  it('drops its branch, but no parallel call nor what came before a compaction', () => {
    const session = sessionOf(
      user('A'),
      reply(use('x'), 10),
      reply(use('y'), 10),
      result('y'),
      result('x', under(1)),
      boundary({ logicalParentUuid: 'unlogged' }),
      summary('S'),
      reply('a', 20),
      { type: 'progress' },
      user('wrong'),
      reply(use('z'), 30),
      result('z'),
      boundary({ logicalParentUuid: '11' }),
      summary('T'),
      user('right', under(8)),
      reply('b', 40),
    );
    expect(said(session)).toBe('A - y x a right b');
    expect(billOf(session)).toEqual(['reply 10', 'reply 20', 'reply 40', 'abandoned 30']);
    expect(session.recorded).toMatchObject({ compactions: 1, otherCalls: [{ before: 5 }] });
  });

  it.each([
    ['to the first prompt', user('C', { parentUuid: null }), 'C c'],
    ['to a prompt that is tried again', reply('again', 25, under(2)), 'A a B again c'],
    ['is not a lost parent', user('C', under('damaged')), 'A a B b C c'],
    ['is not a parent logged late', user('C', under(5)), 'A a B b C c'],
    ['is not another session', user('C', { parentUuid: null, sessionId: 't' }), 'A a B b C c'],
  ])('%s', (_, record, expected) => {
    const start = [user('A'), reply('a', 10), user('B'), reply('b', 20)];
    expect(said(sessionOf(...start, record, reply('c', 30)))).toBe(expected);
  });
});

it.each([
  [0, 'A a C c'],
  [100, 'A a B b C c'],
])('a link through late progress, with %i tokens then read from the cache', (read, expected) => {
  const session = sessionOf(
    user('A'),
    reply('a', 10),
    user('B'),
    reply('b', 1, { counts: { cache_creation_input_tokens: 100 } }),
    { type: 'progress', ...under(1) },
    user('C'),
    reply('c', 30, { counts: { cache_read_input_tokens: read } }),
  );
  expect(said(session)).toBe(expected);
});

describe('what was sent', () => {
  const start = [user('A'), reply('a', 10), user('B'), reply(use('x'), 20), result('x')];
  const sent = (session) => sentAfter(session).map((messages) => said({ messages }));

  it.each([
    [{}, 'S'],
    [{ preservedSegment: { headUuid: '2', tailUuid: '4', anchorUuid: '6' } }, 'S B - x'],
    [{ preservedMessages: { uuids: ['0', '1'], anchorUuid: '5' } }, 'A a S'],
  ])('after a compaction with %j', (compactMetadata, expected) => {
    const session = sessionOf(...start, boundary({ compactMetadata }), summary('S'), reply('b', 5));
    expect(said(session)).toBe('A a B - x b');
    expect(session.recorded.edits).toMatchObject([{ kind: 'compaction', before: 5, summary: 'S' }]);
    expect(sent(session)).toEqual([expected]);
  });

  it('after a clearing is valid, with a note between results and a result missing', () => {
    const session = sessionOf(
      user('A'),
      boundary(),
      summary('S'),
      reply(['x', 'y', 'z'].flatMap(use), 10),
      result('x'),
      attach({ type: 'queued_command', prompt: 'Q' }),
      result('y'),
      { subtype: 'microcompact_boundary', microcompactMetadata: { compactedToolIds: ['y'] } },
    );
    expect(session.recorded.edits[1].kind).toBe('clearing');
    expect(sent(session)[1]).toMatch(/^S - x \[Old tool result content cleared] \[No result.*] Q$/);
    expect(historyFault(sentAfter(session)[1])).toBeUndefined();
  });

  it('after a clearing of a result that was never logged is valid', () => {
    const microcompactMetadata = { compactedToolIds: ['x'] };
    const clearing = { subtype: 'microcompact_boundary', microcompactMetadata };
    const session = sessionOf(user('A'), reply(use('x'), 10), clearing);
    expect(sent(session)).toEqual(['A - [Old tool result content cleared]']);
  });

  it('includes the attachments that have text for the model', () => {
    const { session, notes } = read(
      ...chain(
        user('A'),
        attach({ type: 'edited_text_file', filename: 'a.py', snippet: 'port = 1' }),
        attach({ type: 'unheard_of' }, { rendered: [{ content: 'As sent.' }] }),
        attach({ type: 'hook_success', hookEvent: 'PostToolUse', content: 'For the screen.' }),
      ),
    );
    expect(outline(session.messages).slice(1)).toEqual([
      expect.stringContaining('a.py\nport = 1'),
      'user|As sent.',
    ]);
    expect(notes).toMatch(/Attachments with no logged text.*: 1/);
  });
});

describe('relatives', () => {
  const report = (message) => ({
    type: 'progress',
    data: { type: 'agent_progress', agentId: 'a1', message, normalizedMessages: ['BULK'] },
  });
  const work = [user('Look.'), reply(use('x'), 50), result('x')];
  const main = chain(user('A'), reply(use('t'), 10), ...work.map(report), result('t'));

  it('include a sub-agent that only progress reports tell of', () => {
    const { sessions } = read(...main);
    expect(sessions.map(({ id, recorded }) => [id, recorded.parent])).toEqual([
      ['log', undefined],
      ['log-a1', 'log'],
    ]);
    expect(sessions.map(said)).toEqual(['A - t', 'Look. - x']);
  });

  it("take that sub-agent's last call from the task's result", () => {
    const toolUseResult = { agentId: 'a1', content: 'Seen.', usage: { input_tokens: 60 } };
    const { sessions } = read(
      ...structuredClone(main.with(-1, { ...main.at(-1), toolUseResult })).map(slim),
    );
    expect([said(sessions[1]), billOf(sessions[1])]).toEqual([
      'Look. - x Seen.',
      ['reply 50', 'reply 60'],
    ]);
  });

  it('bill a sub-agent once where it has a file too', () => {
    const own = chain(...work, reply('Seen.', 60)).map((one) => ({
      ...one,
      isSidechain: true,
      agentId: 'a1',
    }));
    const { sessions } = withUniqueIds([
      ...read(...main).sessions,
      readAs('agent-a1', own).session,
    ]);
    expect(sessions.map(billOf)).toEqual([['reply 10'], ['reply 50', 'reply 60']]);
    expect(sessions.at(-1)).toMatchObject({ id: 'agent-a1', recorded: { parent: 'log' } });
  });

  it.each([
    ['a resumed session', (one) => one],
    [
      'a fork',
      (one) => ({ ...one, sessionId: 't', forkedFrom: { sessionId: 's', messageUuid: one.uuid } }),
    ],
  ])('bill what %s repeats in the original', (_, repeat) => {
    const first = chain(user('A'), reply('a', 10));
    const next = chain(...first.map(repeat), reply('b', 20, { sessionId: 't' }));
    const other = chain(user('A'), reply('a', 10, { uuid: 'own', sessionId: 'u' })).slice(1);
    const given = Object.entries({ next, first, other }).map(
      ([name, one]) => readAs(name, one).session,
    );
    const { sessions } = withUniqueIds(given);
    expect(sessions.map(billOf)).toEqual([['reply 20'], ['reply 10'], ['reply 10']]);
    expect(sessions[0].recorded.forkOf).toBe('first');
  });

  it('and all else read the same without the bulk', () => {
    const image = { type: 'image', source: { type: 'base64', data: 'BULK' } };
    const lines = chain(
      ...main,
      { type: 'progress', data: { type: 'bash_progress', fullOutput: 'BULK' } },
      user([image], { toolUseResult: 'BULK' }),
      { type: 'file-history-snapshot', snapshot: 'BULK' },
    );
    const slimmed = structuredClone(lines).map(slim);
    expect(JSON.stringify(slimmed)).not.toContain('BULK');
    expect(read(...slimmed)).toEqual(read(...lines));
    const foreign = { type: 'progress', data: 1, toolUseResult: 2 };
    expect(slim({ ...foreign })).toEqual(foreign);
  });
});
