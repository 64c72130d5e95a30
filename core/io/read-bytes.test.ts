import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync, zstdCompressSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { scratch } from '../../test/fixtures/datasets/scratch.ts';
import { seededRandom } from '../random.ts';
import { readUnpacked } from './read-bytes.ts';

const path = join(scratch().folder, 'file');
const random = seededRandom(1);
const LONG = Array.from({ length: 100_000 }, () => random.int(0, 1e9)).join();

async function unpack(...parts) {
  writeFileSync(path, Buffer.concat(parts));
  let text = '';
  const fault = await readUnpacked(path, (bytes) => {
    text += bytes;
  });
  return { text, fault };
}

describe.each([
  ['gzip', gzipSync],
  ['zstd', zstdCompressSync],
])('%s', (_, pack) => {
  const long = pack(LONG);

  test('reads every frame, and passes over padding', async () => {
    const read = await unpack(
      pack('a'),
      long,
      Buffer.alloc(9),
      pack(''),
      pack('b'),
      Buffer.alloc(9),
    );
    expect(read.fault).toBeUndefined();
    expect(read.text === `a${LONG}b`).toBe(true);
  });

  test('gives what a cut-off archive holds, wherever it is cut', async () => {
    const { text, fault } = await unpack(long.subarray(0, -50_000));
    expect([fault, LONG.startsWith(text), text.length > 500_000]).toEqual([
      'is cut off',
      true,
      true,
    ]);
    const second = pack('second');
    for (let length = 1; length < second.length; length++) {
      const cut = await unpack(pack('first'), second.subarray(0, length));
      expect(cut).toEqual({ text: expect.stringMatching(/^first/), fault: expect.any(String) });
    }
  });

  test('says that it is damaged', async () => {
    expect((await unpack(long, Buffer.from('not packed'))).fault).toMatch(/^is damaged/);
  });

  test('stops where its reader throws', async () => {
    writeFileSync(path, long);
    let calls = 0;
    const stop = () => {
      throw new Error(`call ${++calls}`);
    };
    await expect(readUnpacked(path, stop)).rejects.toThrow('call 1');
    expect(calls).toBe(1);
  });
});

test.each([4, 2 ** 18 - 9, 2 ** 18 - 8, 2 ** 18 - 7])(
  'skips a zstd frame of %i bytes',
  async (size) => {
    const skipped = Buffer.alloc(8 + size, 1);
    skipped.writeUInt32LE(0x184d2a50);
    skipped.writeUInt32LE(size, 4);
    expect(await unpack(skipped, zstdCompressSync('a'))).toEqual({ text: 'a', fault: undefined });
  },
);
