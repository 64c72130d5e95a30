import { mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { InputError } from '../../core/errors.ts';
import { readCorpus } from './corpus-folder.ts';

function folder(files) {
  const dir = mkdtempSync(join(tmpdir(), 'corpus-'));
  onTestFinished(() => rmSync(dir, { recursive: true }));
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(dir, path)), { recursive: true });
    writeFileSync(join(dir, path), content);
  }
  return dir;
}

const pathsOf = ({ corpus }) => corpus.documents.map(({ path }) => path);

test('reads text at any depth in order of path, without hidden files or node_modules', () => {
  const read = readCorpus(
    folder({
      'z.txt': 'last',
      'a/b/deep.md': '# Deep',
      'B.MD': 'upper',
      '.draft.md': 'x',
      '.git/a.md': 'x',
      'a/node_modules/p/README.md': 'x',
    }),
  );
  expect(pathsOf(read)).toEqual(['B.MD', 'a/b/deep.md', 'z.txt']);
  expect(read.corpus.documents[1]).toMatchObject({ collection: 'a', title: 'Deep' });
  expect(read.notes).toEqual([]);
});

test('encodings and line ends give the same corpus', () => {
  const text = '# Café\n\nnaïve 缓存 text\n';
  const windows = `\uFEFF${text.replaceAll('\n', '\r\n')}`;
  const utf16 = () => Buffer.from(windows, 'utf16le');
  for (const content of [text, windows, utf16(), utf16().swap16(), text.replaceAll('\n', '\r')]) {
    expect(readCorpus(folder({ 'a.md': content })).corpus.documents).toEqual([
      { path: 'a.md', id: 'a', collection: '', title: 'Café', text },
    ]);
  }
});

test('counts other files and empty files', () => {
  const binary = Buffer.from([0, 255, 0, 0]);
  const dir = folder({
    'a.md': 'text',
    'empty.md': '',
    'mark.md': Buffer.from('\uFEFF \r\n', 'utf16le'),
    ...Object.fromEntries([1, 2, 3, 4].map((n) => [`${n}.png`, binary])),
  });
  expect(readCorpus(dir).notes).toEqual([
    `${dir}  Skipped 4 files that are not Markdown or text: 1.png, 2.png, 3.png and 1 more.`,
    `${dir}  Skipped 2 empty files: empty.md, mark.md.`,
  ]);
});

test('follows no link, out of the folder or round a loop, but the folder may be one', () => {
  const top = folder({ 'docs/a.md': 'in', 'docs/.env': 'hidden', 'docs-private/b.md': 'out' });
  const links = {
    'docs/out.md': '../docs-private/b.md',
    'docs/out': '../docs-private',
    'docs/loop': '.',
    'docs/env.md': '.env',
    'docs/self.md': 'self.md',
    alias: 'docs',
  };
  for (const [path, target] of Object.entries(links)) symlinkSync(target, join(top, path));
  const dir = join(top, 'alias');
  const read = readCorpus(dir);
  expect(pathsOf(read)).toEqual(['a.md']);
  expect(read.notes).toEqual([
    `${dir}  Skipped 2 links that lead outside the folder: out, out.md.`,
    `${dir}  Skipped 2 links to other places in the folder: env.md, loop.`,
    `${dir}  Skipped 1 link that leads nowhere: self.md.`,
  ]);
});

test.each([
  [{}, 'missing', /missing {2}no such folder/],
  [{ 'a.md': 'x' }, 'a.md', /not a folder/],
  [{}, '.', /holds no documents/],
  [{ 'a.pdf': 'x' }, '.', /holds no documents.*a\.pdf/],
  [{ 'a.md': Buffer.from('ok\ncafé!', 'latin1') }, '.', /a\.md:2 .*UTF-8/],
])('bad input %#', (files, path, message) => {
  const read = () => readCorpus(join(folder(files), path));
  expect(read).toThrow(InputError);
  expect(read).toThrow(message);
});
