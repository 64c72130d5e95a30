import { closeSync, openSync, readSync } from 'node:fs';
import { finished } from 'node:stream/promises';
// The build loads this file, and runs on versions of Node that lack zstd, where a named import fails.
import zlib, { type Gunzip } from 'node:zlib';
import { InputError, messageOf } from '../errors.ts';

const CHUNK = 2 ** 18;
const GZIP = /^1f8b/;
/** A frame, or a skippable frame. */
const ZSTD = /^(28b52ffd|5.2a4d18)/;
const CUT_OFF = 'is cut off';

type Take = (bytes: Buffer) => void;

/** A name without the ending that says how its file is packed. */
export const unpackedName = (path: string): string => path.replace(/\.(gz|zstd?)$/i, '');

function unreadable(place: string, error: unknown): InputError {
  const refuse = (cause: string, remedy: string): InputError =>
    new InputError({ place, cause, remedy });
  const { code } = error as NodeJS.ErrnoException;
  if (code === 'ENOENT' || code === 'ENOTDIR') return refuse('no such file.', 'Check the path.');
  if (code === 'EISDIR')
    return refuse('this is a folder, not a file.', 'Name the files in it instead.');
  return refuse(`the file cannot be read (${messageOf(error)}).`, 'Check its permissions.');
}

/** A file's bytes as they are. Every chunk but the last is full, even from a pipe. */
export function* chunksOf(path: string): Generator<{ bytes: Buffer; last: boolean }> {
  let file: number | undefined;
  try {
    file = openSync(path, 'r');
    for (let bytes = nextChunk(file); bytes.length > 0; ) {
      const next = bytes.length < CHUNK ? Buffer.alloc(0) : nextChunk(file);
      yield { bytes, last: next.length === 0 };
      bytes = next;
    }
  } catch (error) {
    throw unreadable(path, error);
  } finally {
    if (file !== undefined) closeSync(file);
  }
}

function nextChunk(file: number): Buffer {
  const bytes = Buffer.allocUnsafe(CHUNK);
  let [length, read] = [0, 0];
  do {
    read = readSync(file, bytes, length, CHUNK - length, null);
    length += read;
  } while (read > 0 && length < CHUNK);
  return bytes.subarray(0, length);
}

/**
 * Passes on a file's bytes, unpacked where it is gzip or zstd, until `take` throws. An archive
 * that breaks off gives what it holds, and the result says what is wrong: "is cut off", say.
 */
export async function readUnpacked(path: string, take: Take): Promise<string | undefined> {
  let [magic, frame]: [string?, Frame?] = [];
  try {
    for (const { bytes, last } of chunksOf(path)) {
      magic ??= bytes.toString('hex', 0, 4);
      const isZstd = ZSTD.test(magic);
      if (!isZstd && !GZIP.test(magic)) {
        take(bytes);
        continue;
      }
      // Node says nothing of an unfinished zstd frame, but only such a frame takes one byte more.
      let rest = isZstd && last ? Buffer.concat([bytes, Buffer.alloc(1)]) : bytes;
      while (rest.length > 0) {
        const start = frame ? 0 : rest.findIndex((byte) => byte !== 0);
        if (start < 0) break;
        frame ??= openFrame(isZstd ? zlib.createZstdDecompress : zlib.createGunzip, take);
        rest = await frame.write(rest.subarray(start));
        if (rest.length === 0 && !last) break;
        await frame.end();
        frame = undefined;
        if (rest.length === 0 && isZstd) return CUT_OFF;
      }
    }
    return undefined;
  } catch (error) {
    const { code, errno } = error as NodeJS.ErrnoException;
    if (errno === undefined) throw error;
    return code === 'Z_BUF_ERROR' ? CUT_OFF : `is damaged (${messageOf(error)})`;
  }
}

interface Frame {
  /** Gives back what lies past the end of the frame, where Node's decoders stop. */
  write(bytes: Buffer): Promise<Buffer>;
  end(): Promise<void>;
}

function openFrame(create: (options: { chunkSize: number }) => Gunzip, take: Take): Frame {
  const decoder = create({ chunkSize: 2 ** 16 });
  decoder.on('data', (bytes: Buffer) => {
    try {
      take(bytes);
    } catch (error) {
      decoder.destroy(error as Error);
    }
  });
  const done = finished(decoder);
  return {
    async write(bytes) {
      const before = decoder.bytesWritten;
      await Promise.race([done, new Promise((resolve) => decoder.write(bytes, resolve))]);
      if (decoder.errored) throw decoder.errored;
      return bytes.subarray(decoder.bytesWritten - before);
    },
    end() {
      decoder.end();
      return done;
    },
  };
}

/** The start of a file, unpacked, with one character for each byte. */
export async function headOf(path: string): Promise<string> {
  const enough = new Error();
  let head = '';
  await readUnpacked(path, (bytes) => {
    head += bytes.toString('latin1', 0, 2 ** 16 - head.length);
    if (head.length === 2 ** 16) throw enough;
  }).catch((error: unknown) => {
    if (error !== enough) throw error;
  });
  return head;
}
