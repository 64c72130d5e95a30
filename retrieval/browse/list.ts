import { posix } from 'node:path';
import { bytesOf, type Call, countOf, locate, readFlags } from './command.ts';
import { globOf } from './patterns.ts';
import { childrenOf, type Entry, type Line, type Located, Refusal, walk } from './tree.ts';

const LS_FLAGS = { long: 'l', recursive: 'R', directory: 'd', all: 'a', human: 'h', single: '1' };

/** Nothing is hidden, sizes are in bytes and names come one a line, so -a, -h and -1 do nothing. */
export function* ls(call: Call): Generator<Line> {
  const { given, operands } = readFlags(call.args, LS_FLAGS);
  const row = (name: string, entry: Entry): Line => {
    if (!given.long) return { text: name };
    const size = entry.lines.reduce((sum, line) => sum + bytesOf(line), 0);
    const mode = entry.children ? 'dr-xr-xr-x' : '-r--r--r--';
    return { text: `${mode} ${String(size).padStart(8)} ${name}` };
  };
  const named = locate(call, operands.length > 0 ? operands.toSorted() : ['.']);
  const opens = ({ entry }: Located): boolean => !!entry.children && !given.directory;
  const files = named.filter((each) => !opens(each));
  const folders = named.flatMap((top) => (given.recursive ? [...walk(top)] : [top])).filter(opens);
  for (const { path, entry } of files) yield row(path, entry);
  for (const [index, folder] of folders.entries()) {
    if (index + files.length > 0) yield { text: '' };
    if (given.recursive || operands.length > 1) yield { text: `${folder.path}:` };
    for (const { name, entry } of childrenOf(folder)) yield row(name, entry);
  }
}

type Test = (found: Located) => boolean;

export function* find(call: Call): Generator<Line> {
  const args = [...call.args];
  const firstTest = args.findIndex((arg) => /^[-(!]/.test(arg));
  const paths = args.splice(0, firstTest < 0 ? args.length : firstTest);
  const depths = { '-mindepth': 0, '-maxdepth': Infinity };

  const readTest = (flag: string | undefined): Test => {
    if (flag === '(') {
      const group = readAlternatives();
      if (args.shift() !== ')') throw new Refusal('a ( is not closed.');
      return group;
    }
    if (flag === '!' || flag === '-not') {
      const test = readTest(args.shift());
      return (found) => !test(found);
    }
    if (flag === '-mindepth' || flag === '-maxdepth') {
      depths[flag] = countOf([args.shift() ?? '']) ?? 0;
      return () => true;
    }
    if (flag === '-a' || (flag === '-print' && args.length === 0)) return () => true;
    return testOf(flag, args.shift());
  };
  const readAlternatives = (): Test => {
    const tests: Test[] = [];
    while (![undefined, ')', '-o'].includes(args[0])) tests.push(readTest(args.shift()));
    const other = args[0] === '-o' && args.shift() ? readAlternatives() : undefined;
    return (found) => tests.every((test) => test(found)) || !!other?.(found);
  };

  const matches = readAlternatives();
  if (args.length > 0) throw new Refusal('a ) has no ( before it.');
  for (const top of locate(call, paths.length > 0 ? paths : ['.'])) {
    for (const found of walk(top)) {
      const inRange = found.depth >= depths['-mindepth'] && found.depth <= depths['-maxdepth'];
      if (inRange && matches(found)) yield { text: found.path };
    }
  }
}

function testOf(flag: string | undefined, value: string | undefined): Test {
  if (flag === '-type') {
    if (value !== 'f' && value !== 'd') throw new Refusal('-type takes f or d.');
    return ({ entry }) => !!entry.children === (value === 'd');
  }
  if (!flag || !/^-i?(?:name|path)$/.test(flag)) {
    throw new Refusal(
      `${flag ?? 'an empty test'} is not supported. Put the folders first, quote patterns, and use: -name -iname -path -ipath -type -maxdepth -mindepth -not -o.`,
    );
  }
  if (value === undefined) throw new Refusal(`${flag} needs a value.`);
  const glob = globOf(value, { ignoreCase: flag.startsWith('-i') });
  return ({ path }) => glob.test(flag.endsWith('name') ? posix.basename(path) : path);
}
