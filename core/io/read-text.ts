import { isUtf8 } from 'node:buffer';
import { readFileSync, statSync } from 'node:fs';
import { InputError, messageOf } from '../errors.ts';

const SAVE_AS_UTF8 = 'Save the file as UTF-8 text.';

/** Half of Node's longest string, which leaves room for the text and what is parsed from it. */
export const MOST_BYTES = 256 * 2 ** 20;

export const megabytes = (bytes: number): string => `${Math.ceil(bytes / 2 ** 20)} MB`;

/** Reads a user's text file: UTF-8 or UTF-16, with or without a byte-order mark. */
export function readText(path: string): string {
  const bytes = readBytes(path);
  const encoding = encodingOf(bytes);
  const text = new TextDecoder(encoding).decode(bytes).replace(/^\uFEFF+/, '');
  if (text.includes('\0')) {
    throw new InputError({
      place: path,
      cause: 'this is not UTF-8 or UTF-16 text: it holds zero bytes.',
      remedy: `If it is an archive, unpack it first. ${SAVE_AS_UTF8}`,
    });
  }
  if (encoding === 'utf-8' && !isUtf8(bytes)) {
    const lines = bytes.toString('latin1').split('\n');
    const line = lines.findIndex((raw) => !isUtf8(Buffer.from(raw, 'latin1'))) + 1;
    throw new InputError({
      place: `${path}:${line}`,
      cause: 'this line is not valid UTF-8, so the file is cut short or in another encoding.',
      remedy: SAVE_AS_UTF8,
    });
  }
  if (encoding !== 'utf-8' && bytes.length % 2 === 1) {
    const cause = 'this UTF-16 file ends in the middle of a character.';
    throw new InputError({ place: path, cause, remedy: SAVE_AS_UTF8 });
  }
  if (!text.trim()) {
    const remedy = 'Check that this is the right file, and that it was written in full.';
    throw new InputError({ place: path, cause: 'the file is empty.', remedy });
  }
  return text;
}

function checkSize(path: string, size: number): void {
  if (size <= MOST_BYTES) return;
  throw new InputError({
    place: path,
    cause: `the file is ${megabytes(size)}, and the limit is ${megabytes(MOST_BYTES)}.`,
    remedy: 'Split it into smaller files.',
  });
}

function readBytes(path: string): Buffer {
  try {
    checkSize(path, statSync(path).size);
    const bytes = readFileSync(path);
    // A pipe has no size until it is read.
    checkSize(path, bytes.length);
    return bytes;
  } catch (error) {
    if (error instanceof InputError) throw error;
    const { code } = error as NodeJS.ErrnoException;
    if (code === 'ENOENT' || code === 'ENOTDIR') {
      throw new InputError({ place: path, cause: 'no such file.', remedy: 'Check the path.' });
    }
    if (code === 'EISDIR') {
      const remedy = 'Name the files in it instead.';
      throw new InputError({ place: path, cause: 'this is a folder, not a file.', remedy });
    }
    throw new InputError({
      place: path,
      cause: `the file cannot be read (${messageOf(error)}).`,
      remedy: 'Check its permissions.',
    });
  }
}

function encodingOf(bytes: Buffer): 'utf-8' | 'utf-16le' | 'utf-16be' {
  if (bytes[0] === 0xff && bytes[1] === 0xfe) return 'utf-16le';
  if (bytes[0] === 0xfe && bytes[1] === 0xff) return 'utf-16be';
  // Without a mark, UTF-16 shows as zero bytes on one side of each ASCII character.
  const head = bytes.subarray(0, 4096);
  if (!head.includes(0)) return 'utf-8';
  const zerosAt = (side: number): number =>
    head.filter((byte, index) => byte === 0 && index % 2 === side).length;
  const [even, odd] = [zerosAt(0), zerosAt(1)];
  if (odd > even * 4 && odd > head.length / 20) return 'utf-16le';
  if (even > odd * 4 && even > head.length / 20) return 'utf-16be';
  return 'utf-8';
}
