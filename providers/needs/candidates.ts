import { callStrings } from '../../core/call-strings.ts';
import type { Message } from '../../core/message.ts';
import type { Need } from '../../core/records/needs.ts';

export type Candidate = Pick<Need, 'kind' | 'text'>;

const LINE = { chars: 30, letters: /^(?:\P{L}*\p{L}){15}/u };
const RUN = /[\p{L}\p{N}_./@#:-]{6,}/gu;
const EDGES = /^[_./@#:-]+|(?<![_./@#:-])[_./@#:-]+$/g;

/** Codex edits through a patch, whose marks stand before a line and are no part of it. */
const PATCH_MARKS = /^(?:[+-]|@@|\*{3} [\w ]+:)/gm;

const unmarked = (text: string): string =>
  text.includes('*** Begin Patch') ? text.replace(PATCH_MARKS, '') : text;

const folded = (text: string): string => text.replace(/ [^\S\n]+|[^\S\n ][^\S\n]*/g, ' ');

/** All of a message that a later call could reuse, with runs of blanks folded. */
export const reusableText = (message: Message): string =>
  folded([message.content ?? '', ...callStrings(message)].join('\n'));

function isLine(text: string): boolean {
  return text.length >= LINE.chars && text.includes(' ') && LINE.letters.test(text);
}

function isValue(text: string): boolean {
  if (text.length >= 6 && /\p{L}/u.test(text) && /\p{N}/u.test(text)) return true;
  return text.length >= 12 && /_|\p{Ll}\p{Lu}|\/.*\./u.test(text);
}

function valuesIn(text: string): string[] {
  // Agents join a folder to a relative path, so only a path's end need have been seen.
  const ends = [...new Set(text.match(RUN))].map((run) => {
    const bare = run.replace(EDGES, '');
    return bare.slice(bare.lastIndexOf('/', bare.lastIndexOf('/') - 1) + 1);
  });
  return [...new Set(ends.filter(isValue))];
}

/** What a reply's calls may have taken from earlier: long lines, and values such as ids, names and paths. */
export function candidatesOf(reply: Message): Candidate[] {
  const text = folded(callStrings(reply).map(unmarked).join('\n'));
  const lines = text
    .split('\n')
    .map((line) => line.trim())
    .filter(isLine);
  return [
    ...[...new Set(lines)].map((line): Candidate => ({ kind: 'line', text: line })),
    ...valuesIn(text).map((value): Candidate => ({ kind: 'value', text: value })),
  ];
}
