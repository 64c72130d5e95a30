import { callStrings } from '../../core/call-strings.ts';
import type { Message } from '../../core/message.ts';

/** A reused line has 15 letters or more, so at least this many stand on one side of any cut. */
const SIDE = 8;

const squeezed = (text: string): string => text.replace(/\s+/g, '');

/** The strings in all the calls' arguments, without blanks. */
export function quotedIn(messages: readonly Message[]): string {
  return messages.flatMap(callStrings).map(squeezed).join('\n');
}

function splitsQuote(text: string, cut: number, quoted: string): boolean {
  if (text[cut - 1] === '\n') return false;
  const [before, after] = [squeezed(text.slice(0, cut)), squeezed(text.slice(cut))];
  return (
    quoted.includes(before.slice(-SIDE) + after.slice(0, 1)) ||
    quoted.includes(before.slice(-1) + after.slice(0, SIDE))
  );
}

/**
 * The end of a line, field or word in the middle half of the text; failing those, its end.
 * Also its end where the cut could split a line that a call quotes, which would take a need away.
 */
export function middleOf(text: string, quoted: string): number {
  const half = text.length / 2;
  for (const boundary of [/\n/g, /,(?=[ "{[])|。/g, /\s/g]) {
    const ends = [...text.matchAll(boundary)]
      .map(({ index }) => index + 1)
      .filter((end) => Math.abs(end - half) <= half / 2);
    const cut = ends[ends.length >> 1];
    if (cut !== undefined) return splitsQuote(text, cut, quoted) ? text.length : cut;
  }
  return text.length;
}
