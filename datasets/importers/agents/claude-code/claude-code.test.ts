import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, describe, expect, it } from 'vitest';
import { writeDataset } from '../../../files/write.ts';
import { loadDataset } from '../../../load.ts';

const dir = mkdtempSync(join(tmpdir(), 'claude-code-'));
afterAll(() => rmSync(dir, { recursive: true }));

const AT = '2026-03-02T10:00:00.000Z';
const TEXT = '  {{ env.HOME }} $& \r\nsecond line\n';
let serial = 0;
const record = (type, rest) => ({
  type,
  uuid: `u${serial++}`,
  parentUuid: null,
  timestamp: AT,
  ...rest,
});
const user = (content, rest = {}) =>
  record('user', { message: { role: 'user', content }, ...rest });
const usage = (output_tokens) => ({
  input_tokens: 5,
  cache_read_input_tokens: 1000,
  cache_creation_input_tokens: 200,
  cache_creation: { ephemeral_1h_input_tokens: 150 },
  output_tokens,
});
const reply = (id, block, { output = 1, ...rest } = {}) =>
  record('assistant', {
    message: { id, model: 'claude-opus-4-5', content: [block], usage: usage(output) },
    ...rest,
  });
const text = (text) => ({ type: 'text', text });
const use = (id) => ({ type: 'tool_use', id, name: 'Read', input: { path: id } });
const result = (id, content) => [{ type: 'tool_result', tool_use_id: id, content }];
const contents = ({ messages }) => messages.map(({ content }) => content);

async function read(...records) {
  const path = join(dir, `log-${serial++}.jsonl`);
  writeFileSync(path, records.map((line) => JSON.stringify(line)).join('\n'));
  const { sessions, notes } = await loadDataset(path, { plant: 0 });
  return { sessions, session: sessions[0], notes: notes.join('\n') };
}

describe('a Claude Code log', () => {
  it('joins the records of one response, even around a result, with its last usage', async () => {
    const thinking = { type: 'thinking', thinking: '', signature: 'c2ln' };
    const { session, notes } = await read(
      user(TEXT),
      reply('m1', thinking),
      reply('m1', text('Reading both.')),
      reply('m1', use('a'), { uuid: 'fork' }),
      user(result('a', 'first'), { parentUuid: 'fork', toolUseResult: 'repeated' }),
      reply('m1', use('b'), { parentUuid: 'fork', output: 90 }),
      user(result('b', [text('second')])),
    );
    expect(notes).toContain('as Claude Code');
    expect(contents(session)).toEqual([TEXT, 'Reading both.', 'first', 'second']);
    expect(session.messages[1]).toMatchObject({
      at: AT,
      tool_calls: [{ id: 'a' }, { id: 'b' }],
      opaque: { blocks: [thinking] },
      usage: { input: 1205, output: 90, cacheRead: 1000, cacheWrite: 200, cacheWriteLong: 150 },
    });
    expect(session.recorded).toEqual({ model: 'claude-opus-4-5', compactions: 0 });
  });

  it('keeps what the model saw, and counts the rest', async () => {
    const image = { type: 'image', source: { type: 'base64', data: 'AAAA' } };
    const ask = user([text('See this.'), image]);
    const { session, notes } = await read(
      { type: 'summary', summary: 'A title', leafUuid: 'x' },
      { type: 'file-history-snapshot' },
      user('Caveat', { isMeta: true }),
      ask,
      ask,
      record('progress', { data: { message: { role: 'user', content: 'nested' } } }),
      reply('e', text('API Error: 529'), { isApiErrorMessage: true }),
      record('attachment', { attachment: { type: 'queued_command', prompt: 'And hurry.' } }),
      record('assistant', {
        message: { model: '<synthetic>', content: 'No reply.', usage: { input_tokens: 0 } },
      }),
    );
    expect(contents(session)).toEqual(['Caveat', 'See this.\n[image]', 'And hurry.', 'No reply.']);
    expect(session.messages[3].usage).toBeUndefined();
    expect(session.recorded).toEqual({
      compactions: 0,
      otherCalls: [expect.objectContaining({ kind: 'empty' })],
    });
    for (const said of ['Bookkeeping', '[image]', 'API error', 'Repeated', 'client'])
      expect(notes).toContain(said);
  });

  it('stays whole across a compaction', async () => {
    const { session, notes } = await read(
      user('Before.'),
      record('system', { subtype: 'compact_boundary' }),
      user('The summary.', { isCompactSummary: true }),
      record('system', { subtype: 'microcompact_boundary' }),
      reply('m1', text('After.')),
    );
    expect(contents(session)).toEqual(['Before.', 'After.']);
    expect(session.recorded.compactions).toBe(2);
    expect(notes).toMatch(/Compactions recorded[^:]*: 1/);
    expect(notes).toMatch(/Clearings of tool results recorded[^:]*: 1/);
  });

  it('keeps a summary that is all there is of the earlier history', async () => {
    const { session } = await read(
      record('system', { subtype: 'compact_boundary' }),
      user('The summary.', { isCompactSummary: true }),
      reply('m1', text('After.')),
    );
    expect(contents(session)).toEqual(['The summary.', 'After.']);
    expect(session.recorded.compactions).toBe(0);
  });

  it('reads each sub-agent as a session, in its own file or among the main records', async () => {
    const side = { isSidechain: true };
    const own = await read(reply('m1', text('Warm.'), { ...side, agentId: 'a' }));
    expect(own.sessions.map(contents)).toEqual([['Warm.']]);
    const mixed = await read(
      user('Main.'),
      user('One.', { ...side, uuid: 'one' }),
      user('Two.', side),
      reply('m1', text('To one.'), { ...side, parentUuid: 'one' }),
    );
    expect(mixed.sessions.map(contents)).toEqual([['Main.'], ['One.', 'To one.'], ['Two.']]);
  });

  it.each(['yaml', 'json', 'jsonl'])('keeps a midway start and usage through %s', async (type) => {
    const { session } = await read(user(TEXT, { parentUuid: 'gone' }), reply('m1', text('Yes.')));
    expect(session.recorded.partial).toBe(true);
    const path = join(dir, `saved.${type}`);
    writeDataset(path, { sessions: [session] });
    expect((await loadDataset(path, { plant: 0 })).sessions).toEqual([session]);
  });

  it('is refused where it holds no message', async () => {
    await expect(read({ type: 'file-history-snapshot' })).rejects.toThrow(/no conversation/);
  });
});
