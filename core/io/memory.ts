import { getHeapStatistics, setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { InputError } from '../errors.ts';
import { megabytes } from './read-text.ts';

/** The part of V8's limit that is set aside for new objects, at most. */
const NURSERY = 192 * 2 ** 20;
/** What has been read may fill this much of the heap. The rest is for working on it. */
const SHARE = 0.4;

/** The fault of all that has been read so far, and not of one file. */
export class OutOfRoom extends InputError {}

/** Refuses to go on, where `bytes` more would leave Node too little memory to finish. */
export function needRoom(bytes: number, place: string): void {
  const { heap_size_limit: limit, used_heap_size: used } = getHeapStatistics();
  const heap = Math.max(limit - NURSERY, limit / 4);
  const room = heap * SHARE;
  // The margin keeps collections far apart.
  if (used + bytes < room * 1.25) return;
  setFlagsFromString('--expose-gc');
  runInNewContext('gc')();
  if (getHeapStatistics().used_heap_size + bytes < room) return;
  const more = Math.ceil(heap / 2 ** 30) * 2048;
  throw new OutOfRoom({
    place,
    cause: `what is read up to here needs over ${megabytes(room)} of memory, the limit in a heap of ${megabytes(heap)}.`,
    remedy: `Read fewer or smaller files at a time, or set NODE_OPTIONS=--max-old-space-size=${more}.`,
  });
}
