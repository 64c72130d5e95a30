import { InputError } from '../errors.ts';
import { MOST_BYTES, megabytes, utf16Of } from './read-text.ts';

/** Short lines cost time, however little they hold. */
export const MOST_LINES = 5_000_000;

const [LF, CR] = [10, 13];

/** Cuts chunks into numbered lines of UTF-8. They stay bytes, so that a bad one spoils no other. */
export class LineSplitter {
  readonly #path: string;
  readonly #take: (line: Buffer, number: number) => void;
  #toUtf8?: (bytes: Buffer) => Buffer;
  #pieces: Buffer[] = [];
  #length = 0;
  #number = 1;
  #afterReturn = false;

  constructor(path: string, take: (line: Buffer, number: number) => void) {
    this.#path = path;
    this.#take = take;
  }

  write(chunk: Buffer): void {
    this.#toUtf8 ??= transcoder(utf16Of(chunk));
    const bytes = this.#toUtf8(chunk);
    const next = (byte: number, from: number): number => {
      const at = bytes.indexOf(byte, from);
      return at < 0 ? bytes.length : at;
    };
    let [feed, back] = [-1, -1];
    for (let start = 0; start < bytes.length; ) {
      if (feed < start) feed = next(LF, start);
      if (back < start) back = next(CR, start);
      const end = Math.min(feed, back);
      const finishesBreak = this.#afterReturn && feed === start;
      if (end > start) this.#add(bytes.subarray(start, end));
      if (end < bytes.length && !finishesBreak) this.#endLine();
      this.#afterReturn = bytes[end] === CR;
      start = end + 1;
    }
  }

  end(): void {
    if (this.#length > 0) this.#endLine();
  }

  #add(piece: Buffer): void {
    this.#pieces.push(piece);
    this.#length += piece.length;
    if (this.#length <= MOST_BYTES) return;
    throw new InputError({
      place: `${this.#path}:${this.#number}`,
      cause: `this line is over ${megabytes(MOST_BYTES)}, the limit for one line.`,
      remedy: 'Remove the line, or save the file as JSON Lines, with one record a line.',
    });
  }

  #endLine(): void {
    if (this.#number > MOST_LINES) {
      const cause = `the file has over ${MOST_LINES.toLocaleString('en-US')} lines, which is the limit.`;
      throw new InputError({ place: this.#path, cause, remedy: 'Split it into smaller files.' });
    }
    const number = this.#number++;
    if (this.#length === 0) return;
    const [first, second] = this.#pieces;
    const line = second ? Buffer.concat(this.#pieces) : (first as Buffer);
    [this.#pieces, this.#length] = [[], 0];
    this.#take(line, number);
  }
}

function transcoder(utf16: string | undefined): (bytes: Buffer) => Buffer {
  if (!utf16) return (bytes) => bytes;
  const decoder = new TextDecoder(utf16);
  return (bytes) => Buffer.from(decoder.decode(bytes, { stream: true }));
}
