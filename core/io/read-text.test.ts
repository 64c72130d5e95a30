import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { afterAll, expect, test } from 'vitest';
import { InputError } from '../errors.ts';
import { readText } from './read-text.ts';

const folder = mkdtempSync(join(tmpdir(), 'read-text-'));
afterAll(() => rmSync(folder, { recursive: true }));
const read = (bytes) => {
  const path = join(folder, 'file.txt');
  writeFileSync(path, bytes);
  return readText(path);
};
const TEXT = 'name: café 東京 🙂\r\nport: 8117\n';

test.each([
  ['UTF-8', Buffer.from(TEXT)],
  ['UTF-8 with a mark', Buffer.from(`\uFEFF${TEXT}`)],
  ['UTF-16 LE with a mark', Buffer.from(`\uFEFF${TEXT}`, 'utf16le')],
  ['UTF-16 BE with a mark', Buffer.from(`\uFEFF${TEXT}`, 'utf16le').swap16()],
])('reads %s', (_, bytes) => expect(read(bytes)).toBe(TEXT));

test.each([
  ['an empty file', '', /is empty/],
  ['a blank file', '\uFEFF \n', /is empty/],
  ['an archive', gzipSync(TEXT), /zero bytes/],
  ['UTF-16 with no mark', Buffer.from(TEXT, 'utf16le'), /without a byte-order mark/],
  ['Latin-1', Buffer.from('a: 1\nb: café\n', 'latin1'), /file\.txt:2 .*not valid UTF-8/],
  ['cut UTF-16', Buffer.from(`\uFEFF${TEXT}`, 'utf16le').subarray(0, -1), /middle of a character/],
])('refuses %s', (_, bytes, message) => {
  expect(() => read(bytes)).toThrow(InputError);
  expect(() => read(bytes)).toThrow(message);
});

test('tells a missing file from a folder', () => {
  expect(() => readText(join(folder, 'none'))).toThrow(/no such file/);
  expect(() => readText(folder)).toThrow(/a folder/);
});
