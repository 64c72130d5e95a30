import { isUtf8 } from 'node:buffer';
import { InputError } from '../errors.ts';
import { chunksOf } from './read-bytes.ts';

/** Half of Node's longest string, which leaves room for the text and what is parsed from it. */
export const MOST_BYTES = 256 * 2 ** 20;
/** Far above any real log, and far below where recursive code runs out of stack. */
export const MOST_DEPTH = 200;

const SAVE_AGAIN = 'Save the file as UTF-8 text.';
const MARKS: Record<string, string> = { fffe: 'utf-16le', feff: 'utf-16be' };

export const megabytes = (bytes: number): string => `${Math.ceil(bytes / 2 ** 20)} MB`;

export function tooDeep(place: string): InputError {
  const cause = `values are nested more than ${MOST_DEPTH} levels deep.`;
  return new InputError({ place, cause, remedy: 'Flatten or remove that value.' });
}

export function notUtf8(place: string): InputError {
  const cause = 'this line is not valid UTF-8, so the file is cut short or in another encoding.';
  return new InputError({ place, cause, remedy: SAVE_AGAIN });
}

/** The kind of UTF-16 that a byte-order mark names. */
export const utf16Of = (bytes: Buffer): string | undefined => MARKS[bytes.toString('hex', 0, 2)];

/** Reads a user's text file: UTF-8, or UTF-16 with a byte-order mark. */
export function readText(path: string, options: { allowEmpty?: boolean } = {}): string {
  const chunks: Buffer[] = [];
  let size = 0;
  for (const { bytes } of chunksOf(path)) {
    chunks.push(bytes);
    size += bytes.length;
    if (size <= MOST_BYTES) continue;
    const cause = `the file is over ${megabytes(MOST_BYTES)}, which is the limit.`;
    throw new InputError({ place: path, cause, remedy: 'Split it into smaller files.' });
  }
  return decodeText(Buffer.concat(chunks), path, options);
}

export function decodeText(bytes: Buffer, path: string, { allowEmpty = false } = {}): string {
  const utf16 = utf16Of(bytes);
  const text = new TextDecoder(utf16).decode(bytes).replace(/^\uFEFF+/, '');
  if (text.includes('\0')) {
    throw new InputError({
      place: path,
      cause:
        'it holds zero bytes, so it is an archive, damaged, or UTF-16 without a byte-order mark.',
      remedy: 'Unpack or repair it, and save it as UTF-8 text.',
    });
  }
  if (!utf16 && !isUtf8(bytes)) {
    let [line, start] = [1, 0];
    for (let end = bytes.indexOf(10); end >= 0 && isUtf8(bytes.subarray(start, end)); line++) {
      start = end + 1;
      end = bytes.indexOf(10, start);
    }
    throw notUtf8(`${path}:${line}`);
  }
  if (utf16 && bytes.length % 2 === 1) {
    const cause = 'this UTF-16 file ends in the middle of a character.';
    throw new InputError({ place: path, cause, remedy: SAVE_AGAIN });
  }
  if (allowEmpty || text.trim()) return text;
  const remedy = 'Check that this is the right file, and that it was written in full.';
  throw new InputError({ place: path, cause: 'the file is empty.', remedy });
}
