import { isUtf8 } from 'node:buffer';
import { readFileSync, statSync } from 'node:fs';
import { InputError, messageOf } from '../errors.ts';

/** Half of Node's longest string, which leaves room for the text and what is parsed from it. */
export const MOST_BYTES = 256 * 2 ** 20;
/** Far above any real log, and far below where recursive code runs out of stack. */
export const MOST_DEPTH = 200;

const MARKS: Record<string, string> = { fffe: 'utf-16le', feff: 'utf-16be' };

export const megabytes = (bytes: number): string => `${Math.ceil(bytes / 2 ** 20)} MB`;

export function tooDeep(place: string): InputError {
  const cause = `values are nested more than ${MOST_DEPTH} levels deep.`;
  return new InputError({ place, cause, remedy: 'Flatten or remove that value.' });
}

/** Reads a user's text file: UTF-8, or UTF-16 with a byte-order mark. */
export function readText(path: string, { allowEmpty = false } = {}): string {
  const bytes = readBytes(path);
  const utf16 = MARKS[bytes.toString('hex', 0, 2)];
  const text = new TextDecoder(utf16).decode(bytes).replace(/^\uFEFF+/, '');
  const refuse = (cause: string, place = path): InputError =>
    new InputError({ place, cause, remedy: 'Save the file as UTF-8 text.' });
  if (text.includes('\0')) {
    throw new InputError({
      place: path,
      cause:
        'it holds zero bytes, so it is an archive, damaged, or UTF-16 without a byte-order mark.',
      remedy: 'Unpack or repair it, and save it as UTF-8 text.',
    });
  }
  if (!utf16 && !isUtf8(bytes)) {
    const lines = bytes.toString('latin1').split('\n');
    const line = lines.findIndex((raw) => !isUtf8(Buffer.from(raw, 'latin1'))) + 1;
    const cause = 'this line is not valid UTF-8, so the file is cut short or in another encoding.';
    throw refuse(cause, `${path}:${line}`);
  }
  if (utf16 && bytes.length % 2 === 1)
    throw refuse('this UTF-16 file ends in the middle of a character.');
  if (allowEmpty || text.trim()) return text;
  const remedy = 'Check that this is the right file, and that it was written in full.';
  throw new InputError({ place: path, cause: 'the file is empty.', remedy });
}

function readBytes(path: string): Buffer {
  const refuse = (cause: string, remedy: string): InputError =>
    new InputError({ place: path, cause, remedy });
  let size: number;
  try {
    size = statSync(path).size;
    if (size <= MOST_BYTES) {
      const bytes = readFileSync(path);
      // A pipe has no size until it is read.
      size = bytes.length;
      if (size <= MOST_BYTES) return bytes;
    }
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    if (code === 'ENOENT' || code === 'ENOTDIR') throw refuse('no such file.', 'Check the path.');
    if (code === 'EISDIR')
      throw refuse('this is a folder, not a file.', 'Name the files in it instead.');
    throw refuse(`the file cannot be read (${messageOf(error)}).`, 'Check its permissions.');
  }
  const cause = `the file is ${megabytes(size)}, and the limit is ${megabytes(MOST_BYTES)}.`;
  throw refuse(cause, 'Split it into smaller files.');
}
