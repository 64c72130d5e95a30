import { posix } from 'node:path';
import {
  type Call,
  countOf,
  labelled,
  locate,
  readFlags,
  type Source,
  sourcesOf,
} from './command.ts';
import { globOf, regexOf } from './patterns.ts';
import { type Line, Refusal, walk } from './tree.ts';

const FLAGS = {
  recursive: 'r',
  'dereference-recursive': 'R',
  'ignore-case': 'i',
  'line-number': 'n',
  'files-with-matches': 'l',
  count: 'c',
  'extended-regexp': 'E',
  'fixed-strings': 'F',
  'word-regexp': 'w',
  'invert-match': 'v',
  'no-filename': 'h',
  'with-filename': 'H',
  regexp: 'e:',
  'after-context': 'A:',
  'before-context': 'B:',
  context: 'C:',
  'max-count': 'm:',
  include: ':',
};

interface Selection {
  matches(text: string): boolean;
  limit: number;
  before: number;
  after: number;
}

interface Selected {
  line: Line;
  number: number;
  /** Otherwise it is context. */
  isMatch: boolean;
}

export function* grep(call: Call): Generator<Line> {
  const { given, operands } = readFlags(call.args, FLAGS);
  const patterns = given.regexp ?? operands.splice(0, 1);
  if (patterns.length === 0) throw new Refusal('give a pattern, as in: grep -rin "cache" raw');
  const regexes = patterns
    .flatMap((pattern) => pattern.split('\n'))
    .map((pattern) =>
      regexOf(pattern, {
        syntax: given['fixed-strings'] ? 'fixed' : given['extended-regexp'] ? 'extended' : 'basic',
        ignoreCase: !!given['ignore-case'],
        wholeWords: !!given['word-regexp'],
      }),
    );
  const before = countOf(given['before-context'] ?? given.context);
  const after = countOf(given['after-context'] ?? given.context);
  const selection: Selection = {
    matches: (text) => regexes.some((regex) => regex.test(text)) === !given['invert-match'],
    limit: countOf(given['max-count']) ?? Infinity,
    before: before ?? 0,
    after: after ?? 0,
  };
  const recursive = given.recursive ?? given['dereference-recursive'];
  const sources = recursive ? filesUnder(call, operands) : sourcesOf(call, operands);
  const many = operands.length > 1 || sources.some(({ path }) => path !== operands[0]);
  const showsName = !given['no-filename'] && (many || !!given['with-filename']);
  const included = given.include?.map((glob) => globOf(glob));
  const showsGaps = (before ?? after) !== undefined;
  let hasPrinted = false;
  for (const { path, lines } of sources) {
    if (path && included?.every((glob) => !glob.test(posix.basename(path)))) continue;
    const name = path ?? '(standard input)';
    const selected = select(lines, selection);
    if (given['files-with-matches']) {
      if (!selected.next().done) yield { text: name };
    } else if (given.count) {
      const count = selected.reduce((sum, { isMatch }) => sum + Number(isMatch), 0);
      yield { text: showsName ? `${name}:${count}` : `${count}` };
    } else {
      let previous = -1;
      for (const { line, number, isMatch } of selected) {
        if (showsGaps && hasPrinted && number !== previous + 1) yield { text: '--' };
        const mark = isMatch ? ':' : '-';
        const label = (showsName ? name + mark : '') + (given['line-number'] ? number + mark : '');
        yield labelled(label, line);
        previous = number;
        hasPrinted = true;
      }
    }
  }
}

function filesUnder(call: Call, paths: readonly string[]): Source[] {
  // With no path, grep searches the current folder and prints no "./".
  const tops =
    paths.length > 0
      ? locate(call, paths)
      : locate(call, ['.']).map((top) => ({ ...top, path: '' }));
  return tops
    .flatMap((top) => [...walk(top)])
    .filter(({ entry }) => !entry.children)
    .map(({ path, entry }) => ({ path, lines: entry.lines }));
}

function* select(lines: Iterable<Line>, selection: Selection): Generator<Selected> {
  const { matches, limit, before, after } = selection;
  const held: Selected[] = [];
  let [number, found, owed] = [0, 0, 0];
  for (const line of lines) {
    number++;
    if (found < limit && matches(line.text)) {
      yield* held.splice(0);
      yield { line, number, isMatch: true };
      found++;
      owed = after;
    } else if (owed > 0) {
      yield { line, number, isMatch: false };
      owed--;
    } else if (found >= limit) return;
    else if (held.push({ line, number, isMatch: false }) > before) held.shift();
  }
}
