import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { corpusOf } from '../../core/corpus.ts';
import { browse } from './index.ts';

const FILES = {
  'a/one.md':
    '# Cache\n\ncache hit\ncaches miss\nplain\nf(x) = a+b\n\n## Cost\n$5 or 120 a|b\nCACHE [x] {y} {2}\n**bold** C++\ncafé 缓存 a^b\n-n flag\nend\\path aa\n',
  'a/two words.md': '# Two\nno hit\ncache\n',
  'b/deep/three.txt': 'one\ntwo\ncache\nfour\nfive\nsix\ncache\ncache\nnine\n',
};
const [ONE, THREE] = ['raw/a/one.md', 'raw/b/deep/three.txt'];
const corpus = corpusOf(Object.entries(FILES).map(([path, text]) => ({ path, text })));

const PATTERNS = String.raw`cache\|Cost cache|Cost f(x) a+b a\+ \(a\)\1 [0-9]\{3\} [0-9]{3} {y} {2} ^#\{2\} ^$ $5 hit$ a^b *bold \*\* C++ [[:upper:]][[:upper:]] [^[:alnum:][:space:]] []x] [\] \[x] \<cache\> caf\b caf\w 缓. \sa\-* hits? (hit|miss)$ a\|b`;

const EXACT = [
  ...PATTERNS.split(' ').flatMap((pattern) =>
    ['', '-E', '-F']
      .filter((flag) => !(flag === '-E' && ['\\(a\\)\\1', '{2}'].includes(pattern)))
      .map((flag) => `grep -n ${flag} '${pattern}' ${ONE}`),
  ),
  ...['-i', '-iw', '-c', '-vc', '-l', '-h', '-m1', '-nA1', '-n -B 2', '-nC1', '-C0', '-m 2 -nA2']
    .concat(['--include=*.txt', '--ignore-case --context=1', '-c -A1', '-A0 -C2'])
    .map((flags) => `grep ${flags} cache raw/a/* ${THREE}`),
  `grep -e -n -e "hit" ${ONE}`,
  `grep -- -n ${ONE}`,
  `grep "\\$5\\|hit$" ${ONE} -H`,
  `grep -r cache ${ONE}`,
  'cat -n raw/a/*.md',
  `cat raw/a/two\\ words.md "raw/a/two words.md" raw/a/'two w'*`,
  `cat raw/?/[m-p]* | grep -i cache | head -n 3 | grep -n .`,
  `head ${ONE}`,
  'head -2 raw/a/*',
  ...['3p', '2,4p', '4,2p', '12,$p', '1p;3,4p', '/^## /,/bold/p', '/cache/,+1p', '/cache/Ip']
    .concat(['/cache/,/cache/p', '/cache/,4p', '2,/e/p'])
    .map((script) => `sed -n '${script}' ${ONE} ${THREE}`),
  `sed -nE -e '/hit|miss/p' -e 1p ${ONE}`,
  ...['raw', '-R raw', '-R raw/', `raw/b ${ONE} raw/a`, 'raw/*', '-d raw/*/', 'raw/*/*/*'].map(
    (args) => `ls ${args}`,
  ),
];

// GNU walks a folder in the disk's order, and pads wc's columns.
const LOOSE = [
  'grep -rn cache raw',
  'grep -ric cache ./raw/',
  'grep -Rl --include "*.md" cache raw',
  'find raw',
  'find raw/ -maxdepth 1 -type d',
  'find raw -mindepth 2 -iname "T*"',
  `find raw -type f \\( -name '*.txt' -o -name 'o??.*' \\)`,
  `find raw -not -path '*/a/*' -type f -print`,
  'wc raw/a/*',
  `wc -cmwl ${ONE}`,
  `cat ${ONE} | wc -l`,
];

const hasGnu = ['bash', 'grep', 'sed', 'find', 'ls'].every((tool) =>
  spawnSync(tool, ['--version'], { encoding: 'utf8' }).stdout?.includes('GNU'),
);

describe.skipIf(!hasGnu)('agrees with the GNU tools (skipped without them)', () => {
  const expected = new Map();
  let dir = '';

  beforeAll(() => {
    dir = mkdtempSync(join(tmpdir(), 'browse-'));
    for (const [path, text] of Object.entries(FILES)) {
      mkdirSync(dirname(join(dir, 'raw', path)), { recursive: true });
      writeFileSync(join(dir, 'raw', path), text);
    }
    const commands = [...EXACT, ...LOOSE];
    const { stdout } = spawnSync('bash', ['-c', commands.join("\nprintf '\\0'\n")], {
      cwd: dir,
      env: { PATH: process.env.PATH, LC_ALL: 'C.UTF-8' },
      encoding: 'utf8',
    });
    for (const [index, output] of stdout.split('\0').entries()) {
      expected.set(commands[index], output.trim() ? output.slice(0, -1) : '(no output)');
    }
  }, 60_000);
  afterAll(() => rmSync(dir, { recursive: true }));

  test.each(EXACT)('%s', (command) => {
    expect(browse(corpus, command).output).toBe(expected.get(command));
  });

  test.each(LOOSE)('%s', (command) => {
    const loosely = (output) =>
      output
        .replace(/^ +| +(?= )/gm, '')
        .split('\n')
        .sort();
    expect(loosely(browse(corpus, command).output)).toEqual(loosely(expected.get(command)));
  });
});
