import { bytesOf, type Call, countOf, labelled, readFlags, sourcesOf } from './command.ts';
import { regexOf, type Syntax } from './patterns.ts';
import type { Line } from './tree.ts';
import { Refusal } from './tree.ts';

function* linesOf(call: Call, paths: readonly string[]): Generator<Line> {
  for (const { lines } of sourcesOf(call, paths)) yield* lines;
}

export function cat(call: Call): Iterable<Line> {
  const { given, operands } = readFlags(call.args, { number: 'n' });
  return linesOf(call, operands).map((line, index) =>
    given.number ? labelled(`${String(index + 1).padStart(6)}\t`, line) : line,
  );
}

export function* head(call: Call): Generator<Line> {
  const args = call.args.map((arg, index) =>
    /^-\d+$/.test(arg) && call.args[index - 1] !== '-n' ? `-n${arg.slice(1)}` : arg,
  );
  const { given, operands } = readFlags(args, { lines: 'n:' });
  const count = countOf(given.lines) ?? 10;
  for (const [index, { path, lines }] of sourcesOf(call, operands).entries()) {
    if (index > 0) yield { text: '' };
    if (operands.length > 1) yield { text: `==> ${path} <==` };
    yield* Iterator.from(lines).take(count);
  }
}

export function* wc(call: Call): Generator<Line> {
  const flags = { lines: 'l', words: 'w', chars: 'm', bytes: 'c' };
  const { given, operands } = readFlags(call.args, flags);
  const measures: Record<keyof typeof flags, (line: Line) => number> = {
    lines: () => 1,
    words: ({ text }) => text.match(/\S+/g)?.length ?? 0,
    chars: ({ text }) => [...text].length + 1,
    bytes: bytesOf,
  };
  const all = Object.keys(flags) as (keyof typeof flags)[];
  const asked = all.filter((name) => given[name]);
  const columns = asked.length > 0 ? asked : all.filter((name) => name !== 'chars');
  const total = { lines: 0, words: 0, chars: 0, bytes: 0 };
  const row = (counts: typeof total, name = ''): Line => ({
    text: [...columns.map((column) => counts[column]), name].join(' ').trimEnd(),
  });
  for (const { path, lines } of sourcesOf(call, operands)) {
    const counts = { lines: 0, words: 0, chars: 0, bytes: 0 };
    for (const line of lines)
      for (const column of columns) counts[column] += measures[column](line);
    for (const column of columns) total[column] += counts[column];
    yield row(counts, path);
  }
  if (operands.length > 1) yield row(total, 'total');
}

const ADDRESS = String.raw`\d+|\$|/(?:\\.|[^/\\])+/I?`;
const PRINT = new RegExp(
  String.raw`\s*(${ADDRESS})(?:\s*,\s*(\+\d+|${ADDRESS}))?\s*p\s*(?:;|$)`,
  'g',
);
const SED_USAGE = `only printing is supported, as in: sed -n '10,40p' FILE, or sed -n '/start/,/end/p' FILE.`;

interface Position {
  text: string;
  number: number;
  isLast: boolean;
}

export function* sed(call: Call): Generator<Line> {
  const flags = { quiet: 'n', expression: 'e:', 'regexp-extended': 'E' };
  const { given, operands } = readFlags(call.args, flags);
  const script = (given.expression ?? operands.splice(0, 1)).join(';');
  if (!given.quiet || !script || script.replace(PRINT, '').trim()) throw new Refusal(SED_USAGE);
  const syntax = given['regexp-extended'] ? 'extended' : 'basic';
  const ranges = [...script.matchAll(PRINT)].map(([, from = '', to = '+0']) =>
    rangeOf(from, to, syntax),
  );
  const lines = linesOf(call, operands);
  let next = lines.next();
  for (let number = 1; !next.done; number++) {
    const line = next.value;
    next = lines.next();
    const position = { text: line.text, number, isLast: !!next.done };
    for (const holds of ranges) if (holds(position)) yield line;
  }
}

function addressOf(address: string, syntax: Syntax): (position: Position) => boolean {
  if (address === '$') return ({ isLast }) => isLast;
  if (!address.startsWith('/')) return ({ number }) => number === Number(address);
  const pattern = address.slice(1, address.lastIndexOf('/'));
  const regex = regexOf(pattern, { syntax, ignoreCase: address.endsWith('I') });
  return ({ text }) => regex.test(text);
}

/** Says of each line, asked in order, whether it is in the range. */
function rangeOf(from: string, to: string, syntax: Syntax): (position: Position) => boolean {
  if (Number(from) === 0) throw new Refusal('lines are numbered from 1.');
  const [opens, closes] = [addressOf(from, syntax), addressOf(to, syntax)];
  let start: number | undefined;
  return (position) => {
    if (start === undefined && !opens(position)) return false;
    start ??= position.number;
    const isOver = /^[+\d]/.test(to)
      ? position.number >= Number(to) + (to.startsWith('+') ? start : 0)
      : position.number > start && closes(position);
    if (isOver) start = undefined;
    return true;
  };
}
