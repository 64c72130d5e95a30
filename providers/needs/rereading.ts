import type { Message } from '../../core/message.ts';
import type { Rereading } from './gaps.ts';

const SHORTEST_LINE = 30;
const LINE_NUMBER = /^(?:\S+?[:-](?=\d+[:-]))?\s*\d+[→\t:|-]/;

function linesOf({ content }: Message): string[] {
  return (content ?? '')
    .split('\n')
    .filter(({ length }) => length >= SHORTEST_LINE)
    .map((line) =>
      line
        .replace(LINE_NUMBER, '')
        .trim()
        .replace(/\s{2,}|[^\S ]/g, ' '),
    )
    .filter(({ length }) => length >= SHORTEST_LINE);
}

/** The tokens of results that repeat `earlier` ones, and the calls that fetched mostly those. */
export function rereadingIn(
  stretch: readonly Message[],
  earlier: readonly Message[],
  countText: (text: string) => number,
): Rereading {
  const seen = new Set(earlier.filter(({ role }) => role === 'tool').flatMap(linesOf));
  const calls: { all: number; again: number }[] = [];
  for (const message of stretch) {
    if (message.role === 'assistant') calls.push({ all: 0, again: 0 });
    const call = calls.at(-1);
    if (!call || message.role !== 'tool') continue;
    const [lines, tokens] = [linesOf(message), countText(message.content ?? '')];
    call.all += tokens;
    call.again += (tokens * lines.filter((line) => seen.has(line)).length) / (lines.length || 1);
  }
  return {
    tokens: calls.reduce((total, { again }) => total + again, 0),
    calls: calls.filter(({ all, again }) => again > all / 2).length,
  };
}
