import { spawnSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync, zstdCompressSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { scratch } from '../../test/fixtures/datasets/scratch.ts';
import { importTranscript } from '../importers/index.ts';
import { noteText } from '../notes.ts';
import { readAnyFile } from './any-file.ts';
import { Bulk } from './bulk.ts';
import { readSourceFile } from './document.ts';

const { folder } = scratch();
const said = (content) =>
  JSON.stringify({ role: 'user', content, meta: { role: 'user', content: '"}' } });
const [A, B, C] = ['a', 'b', 'c'].map(said);
const raw = (text) => Buffer.from(text, 'latin1');
function save(name, ...parts) {
  writeFileSync(join(folder, name), Buffer.concat(parts.map((part) => Buffer.from(part))));
  return join(folder, name);
}
async function read(name, ...parts) {
  const { sessions, notes } = await readAnyFile(save(name, ...parts));
  const [{ id, messages }] = sessions;
  return {
    id,
    text: messages.map(({ content }) => content).join(''),
    notes: notes.map(noteText).join(' '),
  };
}

test.each([
  ['NULs', `${A}\n\0\0\n${B}\n${C}`, 'abc', '1 (line 2)'],
  ['NULs at the end', `${A}\n${B}\n\0\0`, 'ab', '1 (line 3)'],
  ['a record after NULs', `${A}\n\n{"ro\xC3\0\0${B}\n${C}`, 'abc', '1 (line 3)'],
  ['a record after half of one', `${A}\n${A.slice(0, 12)}${B}\n${C}`, 'abc', '1 (line 2)'],
  ['a comma after a record', `${A}\n${B}, \n${C}`, 'abc', '1 (line 2)'],
  ['two records on a line', `${A}\n${B}${C}`, 'abc', '1 (line 2)'],
  ['a cut after a nested object', `${A}\n${B.slice(0, -1)}\n${C}`, 'ac', '1 (line 2)'],
  ['invalid UTF-8', `${A}\n${said('\xFF')}\n${C}\n{"ro`, 'ac', '2 (lines 2, 4)'],
  ['deep nesting', `${A}\n${'['.repeat(999)}\n${C}`, 'ac', '1 (line 2)'],
  ['a first line without its start', `${A.slice(5)}\n${B}\n${C}`, 'bc', '1 (line 1)'],
  ['a first line without its end', `${A.slice(0, 8)}\n${B}`, 'b', '1 (line 1)'],
  ['a first line that ends at a list', `{"content":[\n${B}\n${C}`, 'bc', '1 (line 1)'],
  ['many damaged lines first', `${'x\n'.repeat(30)}${B}\n${C}`, 'bc', '9, 10 and 20 more)'],
])('in a log, damage costs only its line: %s', async (_, text, kept, note) => {
  expect(await read('log.jsonl', raw(text))).toMatchObject({
    text: kept,
    notes: expect.stringContaining(note),
  });
});

test('keeps a replacement character that the log itself holds', async () => {
  expect((await read('log.jsonl', `${A}\n${said('\uFFFD')}`)).text).toBe('a\uFFFD');
});

test('reads one value on many lines, whatever its name', async () => {
  const { text, notes } = await read('log.jsonl', `[\n${A},\n${B}\n]`);
  expect([text, notes.includes('Damaged')]).toEqual(['ab', false]);
});

test('reads archives, and names a session after what they hold', async () => {
  expect(await read('s.jsonl.gz', gzipSync(`${A}\n${B}`))).toMatchObject({ id: 's', text: 'ab' });
  expect(await read('s.json.zst', zstdCompressSync(`[\n${A}]`))).toMatchObject({
    id: 's',
    text: 'a',
  });
  const cut = await read('s.jsonl.gz', gzipSync(`${A}\n${B}\n${C}`, { level: 0 }).subarray(0, -20));
  expect(cut).toMatchObject({
    text: 'ab',
    notes: expect.stringMatching(/archive is cut off.*Line 3/),
  });
});

test('refuses a dataset whose archive is cut, even between lines', async () => {
  const line = `{"id":"a","messages":[{"role":"user","content":"a"}],"probes":[]}\n`;
  await expect(read('d.jsonl.gz', gzipSync(line).subarray(0, -4))).rejects.toThrow(
    /archive is cut off/,
  );
});

test('refuses a bomb by its unpacked size', async () => {
  const spaces = Array(257).fill(zstdCompressSync(Buffer.alloc(2 ** 20, ' ')));
  const opening = zstdCompressSync(`[${'\n1,'.repeat(1001)}`);
  await expect(read('b.json.zst', opening, ...spaces)).rejects.toThrow(/holds over 256 MB/);
  await expect(read('b.jsonl.gz', gzipSync(`${A}\n${'x\n'.repeat(10_001)}`))).rejects.toThrow(
    /:2 .*10,000 more/,
  );
});

const DATA = 'iVBORw0K'.repeat(200);
const ATTACHMENTS = [
  { type: 'image', source: { type: 'base64', data: DATA } },
  { type: 'image_url', image_url: { url: `data:image/png;base64,${DATA}==` } },
  { type: 'input_file', file_data: DATA },
  { type: 'image', image: DATA },
  { inlineData: { data: DATA } },
  { image: { source: { bytes: DATA } } },
  { stringValue: JSON.stringify([{ type: 'blob', content: DATA }]) },
];

test.each(ATTACHMENTS)('lets go of attachment %#', (part) => {
  expect(JSON.stringify(new Bulk(() => false).lighten(structuredClone(part))).length).toBeLessThan(
    150,
  );
});

test('gives the same sessions and notes as if nothing were let go', async () => {
  const call = { type: 'tool_use', id: 't', name: 'upload', input: { data: `${DATA}AAAA` } };
  const messages = [
    { role: 'user', content: ATTACHMENTS.slice(0, 4) },
    { role: 'assistant', content: [call] },
    { role: 'user', content: `Why is data:image/png;base64,${DATA}BB= blank?` },
  ];
  const path = save('media.jsonl', messages.map((message) => JSON.stringify(message)).join('\n'));
  expect(await readAnyFile(path)).toEqual({ ...importTranscript(readSourceFile(path)), raw: true });
});

test('shares repeated text, however long', () => {
  const bulk = new Bulk(() => false);
  const texts = ['a '.repeat(50), 'a '.repeat(10_000), 'b '.repeat(10_000), '→ '.repeat(50)];
  expect(bulk.lighten([...texts, ...texts])).toEqual([...texts, ...texts]);
  expect(bulk.saved).toBe(40_300);
});

test('in a small heap, refuses a folder that cannot fit', () => {
  const run = (path) =>
    spawnSync(
      process.execPath,
      ['--max-old-space-size=100', join(import.meta.dirname, '../../cli/main.ts'), 'check', path],
      { encoding: 'utf8' },
    );
  const text = 'word '.repeat(100_000);
  mkdirSync(join(folder, 'many'));
  const packed = zstdCompressSync(`[${said(text.repeat(10))}]`);
  for (let file = 0; file < 30; file++) save(`many/${file}.jsonl.zst`, packed);
  expect(run(join(folder, 'many'))).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/needs over \d+ MB of memory.*\n.*max-old-space-size/),
  });
}, 60_000);
