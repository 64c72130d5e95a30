import { mkdirSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { scratch } from '../../test/fixtures/datasets/scratch.ts';
import { loadDataset } from '../load.ts';

const { folder, save } = scratch();
const CHAT = [{ role: 'user', content: 'Hello.' }];
function make(name, files) {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name, path)), { recursive: true });
    save(join(name, path), content);
  }
  return join(folder, name);
}

test('reads a tree in order, under unique ids, and names what it leaves', async () => {
  const dir = make('logs', {
    'b/chat.json': CHAT,
    'a/chat.json': CHAT,
    'a/chat.meta.json': { agentType: 'x' },
    'dump.txt': CHAT,
    'README.md': '# Logs',
    'tsconfig.json': '{ // comment\n}',
  });
  symlinkSync(make('outside', { 'other.json': CHAT }), join(dir, 'link'));
  const { sessions, notes } = await loadDataset(dir, { plant: 0 });
  expect(sessions.map(({ id }) => id)).toEqual(['chat', 'chat-2', 'dump']);
  expect(notes).toEqual([
    'Read 3 files.',
    expect.stringMatching(/^Conversations read as OpenAI.*: 3\.$/),
    'Skipped as no transcript: 3 (README.md, chat.meta.json, tsconfig.json).',
    'Links not followed: 1 (link).',
    'Renamed a repeated session id "chat" to "chat-2".',
  ]);
});

test('refuses a damaged transcript, and a folder with none', async () => {
  const line = JSON.stringify(CHAT[0]);
  const damaged = make('damaged', { 'a.json': CHAT, 'b.jsonl': `${line}\n{oops}\n${line}` });
  await expect(loadDataset(damaged)).rejects.toThrow(/b\.jsonl:2 .*not valid JSON/);
  await expect(loadDataset(make('none', { 'a.md': 'x' }))).rejects.toThrow(/no transcript.*a\.md/);
});
