import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { corpusOf } from '../../core/corpus.ts';
import { browse } from './index.ts';

const corpus = corpusOf([
  {
    path: 'llm/cache.md',
    text: '# Prompt caching\n\nA cache hit costs $5.\n```sh\n# not a heading\n```\n## Cache expiry\nFive minutes.\n',
  },
  { path: 'rag/chunks.md', text: '# Chunks\n\nSplit chunks at headings.\nKeep a cache.' },
]);
const [CACHE, CHUNKS] = ['llm/cache.md', 'rag/chunks.md'];

function run(command, over = corpus) {
  const { output, documents } = browse(over, command);
  return { output, paths: documents.map(({ path }) => path) };
}

test.each([
  ['ls', 'generated\nraw\nwiki', []],
  ['ls -la raw/rag', '-r--r--r--       50 chunks.md', []],
  ['find raw -iname "CH*"', 'raw/rag/chunks.md', []],
  ['grep -rl cache raw', 'raw/llm/cache.md\nraw/rag/chunks.md', []],
  ['grep -ic cache raw/llm/cache.md', '2', []],
  ['grep -rn Keep raw', 'raw/rag/chunks.md:4:Keep a cache.', [CHUNKS]],
  ['grep -rh cache raw | head -1', 'A cache hit costs $5.', [CACHE]],
  ['grep -h cache raw/rag/* raw/llm/*', 'Keep a cache.\nA cache hit costs $5.', [CHUNKS, CACHE]],
  ["grep -h '\\d' raw/**/*.{md,txt}", 'A cache hit costs $5.', [CACHE]],
  ['cat raw/*/* | grep Split', 'Split chunks at headings.', [CHUNKS]],
  ['cat raw/*/* | wc -l', '12', []],
  ['cat raw/*/* | grep -l Split', '(standard input)', []],
  ["grep -rn '^$' raw/rag", 'raw/rag/chunks.md:2:', []],
  ['head raw/*/* | head -n 1', '==> raw/llm/cache.md <==', []],
  ['sed -n 2p raw/llm/cache.md', '(no output)', []],
  ["sed -n '$p' raw/rag/../llm/cache.md", 'Five minutes.', [CACHE]],
  ['grep -r absent', '(no output)', []],
  ['cat raw', 'cat: raw: Is a directory', []],
  ['cat no.md raw/rag/* | head -1', 'cat: no.md: No such file or directory\n# Chunks', [CHUNKS]],
  ['cat generated/titles.md', 'raw/llm/cache.md: Prompt caching\nraw/rag/chunks.md: Chunks', []],
  [
    'cat generated/headings/llm/cache.md',
    'raw/llm/cache.md: Prompt caching\nline 1: # Prompt caching\nline 7: ## Cache expiry',
    [],
  ],
  [
    'cat wiki/topics/chunks.md',
    '# chunks\n\n- [Chunks](raw/rag/chunks.md)\n  - line 1: # Chunks',
    [],
  ],
])('%s', (command, output, paths) => {
  expect(run(command)).toEqual({ output, paths });
});

test('the wiki leads from its index to every document, with no dead link', () => {
  const linksOf = (path) => run(`cat ${path}`).output.match(/(?<=\]\().*(?=\))/g);
  const reached = new Set(linksOf('wiki/index.md').flatMap(linksOf));
  expect([...reached].sort()).toEqual([`raw/${CACHE}`, `raw/${CHUNKS}`]);
});

test('documents with clashing or odd paths can all be read', () => {
  const paths = ['a', 'a', 'a/b', '../c', '/d', '__proto__'];
  const odd = corpusOf(paths.map((path) => ({ path, text: 'needle' })));
  expect(run('grep -r needle raw', odd).paths.sort()).toEqual(paths.toSorted());
});

test.each([
  ['', /command is missing/],
  ['ls |', /command is missing/],
  ['tail raw/llm/cache.md', /tail is not available. Use ls/],
  ['cat raw/*/* | sort', /sort is not available/],
  ['constructor', /not available/],
  ['ls; ls', /one command a call/],
  ['ls && ls', /one command a call/],
  ['ls || ls', /one command a call/],
  ['ls\nls', /one command a call/],
  ['ls > out', /redirection/],
  ['ls 2>/dev/null', /redirection/],
  ['cat $(ls)', /substitution/],
  ['cat "`ls`"', /substitution/],
  ['cat "$NAME"', /substitution/],
  ['grep "open raw', /not closed/],
  ['grep -Z a raw', /-Z is not supported. Use: -r/],
  ['grep a raw -A', /needs a value/],
  ['grep -rE "(" raw', /not a valid regular expression/],
  ['head -n many raw/*/*', /not a whole number/],
  ['cat', /name a file/],
  ['find raw -delete', /-delete is not supported/],
  ['sed -i s/a/b/ raw/*/*', /-i is not supported/],
  ["sed -n '1p;w out' raw/*/*", /only printing/],
  ['ls ..', /outside the library/],
  ['ls ../*', /outside the library/],
  ['ls /*', /outside the library/],
  ['cat raw/../../raw/llm/cache.md', /outside the library/],
  ['grep -r a /raw', /outside the library/],
  ['find ~', /outside the library/],
])('refuses %j', (command, message) => {
  expect(run(command)).toEqual({ output: expect.stringMatching(message), paths: [] });
});

test('any command gives output, never an exception or an internal error', () => {
  const word = fc.oneof(
    fc.constantFrom(...'| -r -n -E -e -name -o ! raw raw/*/* * 1,2p'.split(' ')),
    fc.string({ maxLength: 5 }),
  );
  const name = fc.constantFrom('ls', 'find', 'grep', 'cat', 'head', 'sed', 'wc');
  fc.assert(
    fc.property(name, fc.array(word, { maxLength: 5 }), (first, words) => {
      const { output } = run([first, ...words].join(' '));
      expect(output).not.toMatch(/^$|undefined|is not a function|Invalid/);
    }),
    { seed: 1, numRuns: 200 },
  );
});

describe('limits', () => {
  const withFirst = (text) =>
    corpusOf([
      { path: 'a.md', text },
      { path: 'b.md', text: 'y'.repeat(500) },
    ]);

  test('output is cut with a marker, and text beyond the cut earns no credit', () => {
    const { output, paths } = run('cat raw/*', withFirst('x'.repeat(39_990)));
    expect(output).toHaveLength(40_000);
    expect(output).toMatch(/x\n\[Output cut/);
    expect(paths).toEqual(['a.md']);
    expect(run('cat raw/a.md', withFirst('x'.repeat(40_000))).output).toBe('x'.repeat(40_000));
  });

  test('a cut that leaves only the name of a document earns it no credit', () => {
    const room = run('cat raw/*', withFirst('x'.repeat(50_000))).output.indexOf('\n');
    const first = 'x'.repeat(room - 'raw/a.md:\nraw/b.md:'.length);
    const { output, paths } = run('grep . raw/*', withFirst(first));
    expect(output).toContain('raw/b.md:\n[Output cut');
    expect(paths).toEqual(['a.md']);
  });

  test('the cut applies after the pipe, and splits no character', () => {
    expect(run('cat raw/* | wc -c', withFirst('x'.repeat(50_000))).output).toBe('50502');
    for (const lead of ['', 'x']) {
      const { output } = run('cat raw/*', withFirst(lead + '😀'.repeat(30_000)));
      expect(output.isWellFormed()).toBe(true);
    }
  });

  test('a catastrophic pattern is stopped, and the next command works', () => {
    const slow = withFirst(`${'a'.repeat(80)}!`);
    expect(browse(slow, "grep -rE '^(a+)+$' raw", { timeLimitMs: 50 })).toEqual({
      output: expect.stringContaining('stopped after 0.05 seconds'),
      documents: [],
    });
    expect(run('grep -r ! raw', slow).paths).toEqual(['a.md']);
  });
});
