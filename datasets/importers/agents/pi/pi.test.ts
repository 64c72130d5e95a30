import { describe, expect, test } from 'vitest';
import {
  billOf,
  linesOf,
  outline,
  read,
  sentAfter,
} from '../../../../test/fixtures/datasets/agent-logs.ts';
import { fixture } from '../../../../test/fixtures/datasets/scratch.ts';
import { withUniqueIds } from '../../../unique-ids.ts';
import { pi } from './index.ts';

const NONE = '[No result was recorded for this call.]';

describe('pi', () => {
  const path = fixture('pi.jsonl');

  test('follows the last branch, and keeps the history over a compaction', () => {
    const { session, notes } = read(...linesOf(path));
    const { messages, recorded } = session;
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
    expect(messages.flatMap(({ usage }) => usage ?? [])).toEqual([
      { input: 125, output: 7, cacheRead: 100, cacheWrite: 20 },
    ]);
    expect(messages[1].opaque.blocks).toHaveLength(1);
    expect(recorded).toMatchObject({ model: 'claude-opus-4-5', compactions: 1 });
    for (const note of [
      'and the like) skipped',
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
      expect(outline(read(...given).session.messages)[3]).toBe('user|Rewrite it.');
    }
  });
});

const AT = '2026-03-02T10:00:00.000Z';
const usage = (input) => ({ input, output: 1 });
const say = (role, content, rest = {}) => ({
  type: 'message',
  message: { role, content, ...rest },
});
const reply = (text, input, rest = {}) =>
  say('assistant', [{ type: 'text', text }], { model: 'opus', usage: usage(input), ...rest });
const call = (id, input) =>
  say('assistant', [{ type: 'toolCall', id, name: 'read', arguments: {} }], {
    usage: usage(input),
  });
const edit = (targetId, replacement) => ({ type: 'context_edit', targetId, replacement });
/** Numbers the records from "0", each a child of the one before unless it says otherwise. */
const chain = (...records) =>
  records.map((record, at) => ({
    id: `${at}`,
    parentId: at ? `${at - 1}` : null,
    timestamp: AT,
    ...record,
  }));
const readChain = (...records) => read(...chain(...records));

describe('a pi session', () => {
  test('has its prompt, its tools, each reply’s model and the long cache', () => {
    const sections = { preamble: 'You code.', cwd: '/p' };
    const long = { input: 0, output: 1, cacheRead: 0, cacheWrite: 90, cacheWrite1h: 60 };
    const { session } = readChain(
      say('system', '', { sections, toolsAdded: [{ name: 'read', parameters: {} }] }),
      say('user', 'Go.'),
      reply('One.', 0, { usage: long }),
      say('system', '', { sections: { cwd: '/q' }, toolsAdded: [{ name: 'edit' }] }),
      say('user', 'Again.'),
      reply('Two.', 20, { model: 'auto', responseModel: 'haiku' }),
    );
    const { messages, tools } = session;
    expect([0, 3].map((at) => messages[at].content)).toEqual(['You code.\n\n/p', '/q']);
    expect(tools.map((tool) => tool.function.name)).toEqual(['read', 'edit']);
    expect(messages.flatMap(({ model }) => model ?? [])).toEqual(['opus', 'haiku']);
    expect(messages[2].usage).toMatchObject({ input: 90, cacheWriteLong: 60 });
  });

  test('bills what is not in its history', () => {
    const { session } = readChain(
      say('user', 'Go.'),
      reply('Left.', 10),
      { type: 'branch_summary', parentId: '0', summary: 'Tried left.', usage: usage(20) },
      reply('Failed.', 30, { stopReason: 'error' }),
      edit('3', null),
      call('a', 40),
      say('toolResult', 'ok', { toolCallId: 'a', usage: usage(50) }),
      { type: 'usage', kind: 'cache_warm', model: 'opus', usage: usage(60) },
    );
    expect(outline(session.messages).join()).toBe(
      'user|Go.,user|Tried left.,assistant|read,tool|ok',
    );
    expect(billOf(session).join()).toBe(
      'reply 40,abandoned 10,compaction 20,abandoned 30,side 50,side 60',
    );
    expect(session.recorded.compactions).toBe(0);
  });

  test.each([{ firstKeptEntryId: '3' }, { firstKeptEntryIndex: 3 }])(
    'keeps what was sent after a compaction with %j, and after edits',
    (kept) => {
      const { session } = readChain(
        say('system', 'You code.'),
        say('user', 'Old.'),
        reply('Old reply.', 10),
        say('user', 'New.'),
        call('a', 20),
        say('toolResult', 'long', { toolCallId: 'a' }),
        { type: 'compaction', summary: 'So far.', ...kept },
        reply('Done.', 15),
        edit('5', { content: 'short' }),
        edit('3', null),
      );
      expect(session.messages).toHaveLength(7);
      expect(session.recorded.edits).toMatchObject([
        { kind: 'compaction', before: 6, summary: 'So far.' },
        { kind: 'trim', before: 7 },
      ]);
      const head = ['system|You code.', expect.stringContaining('<summary>\nSo far.\n')];
      expect(sentAfter(session).map(outline)).toEqual([
        [...head, 'user|New.', 'assistant|read', 'tool|long'],
        [...head, 'assistant|read', 'tool|short', 'assistant|Done.'],
      ]);
    },
  );

  test('bills a fork’s inherited calls in its parent', () => {
    const shared = [say('user', 'Go.'), reply('Yes.', 10)];
    const parentSession = 'C:\\pi\\2026-03-02T10-00-00-000Z_my_id.jsonl';
    const fork = read(
      { type: 'session', id: 'fork', parentSession },
      ...chain(...shared, say('user', 'More.'), reply('Fine.', 20)),
    );
    const parent = read({ type: 'session', id: 'my_id' }, ...chain(...shared));
    const { sessions } = withUniqueIds([parent.session, fork.session]);
    expect(sessions.map(billOf)).toEqual([['reply 10'], ['reply 20']]);
    expect(sessions[1].recorded.forkOf).toBe('log');
  });

  test('loses only a damaged message', () => {
    const { session, notes } = readChain(say('user', 'Go.'), say('robot', '?'), reply('Yes.', 10));
    expect(outline(session.messages)).toEqual(['user|Go.', 'assistant|Yes.']);
    expect(notes).toMatch(/Damaged records skipped: 1/);
  });

  test('reads the same without its bulk', () => {
    const image = { type: 'image', mimeType: 'image/png', data: 'BULK' };
    const lines = chain(
      call('a', 10),
      say('toolResult', [image], { toolCallId: 'a', details: 'BULK' }),
    );
    const slim = structuredClone(lines).map(pi.slim);
    expect(JSON.stringify(slim)).not.toContain('BULK');
    expect(read(...slim)).toEqual(read(...lines));
  });
});
