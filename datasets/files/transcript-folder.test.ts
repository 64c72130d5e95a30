import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { gzipSync, zstdCompressSync } from 'node:zlib';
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
    expect.stringMatching(/^WARNING, sessions that another holds whole/),
  ]);
});

test('names damaged lines and files, and reads the rest', async () => {
  const line = JSON.stringify(CHAT[0]);
  const dir = make('damaged', {
    'a.json': `[${line},`,
    'b.jsonl': `${line}\n{oops}\n${line}`,
    'c.jsonl': '\0'.repeat(99),
    'd.jsonl': '',
    'd.tsv': 'file\tnote\na\tA long prompt, cut',
    'e.jsonl': `{"id":"e","messages":[${line}],"probes":[]}\n{oops}`,
  });
  writeFileSync(join(dir, 'f.jsonl.gz'), gzipSync(line).subarray(0, 11));
  writeFileSync(join(dir, 'g.jsonl.zst'), zstdCompressSync(`\0${line}\n${line}`));
  const { sessions, notes } = await loadDataset(dir, { plant: 0 });
  expect(sessions.map(({ id, messages }) => [id, messages.length])).toEqual([
    ['b', 2],
    ['g', 2],
  ]);
  expect(notes.slice(2)).toEqual([
    expect.stringMatching(/^Damaged lines.*: 2 \(b.jsonl line 2; g.jsonl.zst line 1\)/),
    expect.stringMatching(
      /not be read: 4 \(a.json:1 not valid JSON.*; c.jsonl it holds zero.*; e.jsonl:2 .*; f.jsonl.gz the archive is cut off\)/,
    ),
    'Skipped as no transcript: 2 (d.jsonl, d.tsv).',
    expect.stringMatching(/^WARNING, sessions that another holds whole/),
  ]);
});

test('refuses a folder with no transcript', async () => {
  await expect(loadDataset(make('none', { 'a.md': 'x' }))).rejects.toThrow(/no transcript.*a\.md/);
});
