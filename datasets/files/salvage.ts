import { isUtf8 } from 'node:buffer';
import { jsonFault } from './json-text.ts';

const [QUOTE, SLASH, OPEN, CLOSE] = Buffer.from('"\\{}');
/** A crash leaves one or two. UTF-16 without its mark has one for each letter. */
const MOST_PARTS = 8;

/**
 * The parts of a damaged line that may be whole records. A crash leaves NUL bytes or half a
 * record, and the next record is then written straight after them.
 */
export function recordsIn(line: Buffer): string[] {
  return line
    .toString('latin1')
    .split(/\0+/, MOST_PARTS)
    .flatMap((part) => objectsEnding(Buffer.from(part, 'latin1')))
    .filter((bytes) => isUtf8(bytes))
    .map(String);
}

function objectsEnding(part: Buffer): Buffer[] {
  const objects: Buffer[] = [];
  for (let rest = part; rest.at(-1) === CLOSE && objects.length < MOST_PARTS; ) {
    const start = startOfLast(rest);
    // In a record that merely stops early, the last object is one of its own fields.
    if (start < 0 || (start > 0 && (rest[0] !== OPEN || !jsonFault(String(rest))))) break;
    objects.unshift(rest.subarray(start));
    rest = rest.subarray(0, start);
  }
  return objects;
}

/** Where the object opens that the last byte closes; -1 if nowhere. */
function startOfLast(bytes: Buffer): number {
  let [depth, inString] = [0, false];
  for (let at = bytes.length - 1; at >= 0; at--) {
    if (bytes[at] === QUOTE) {
      let slashes = 0;
      while (bytes[at - slashes - 1] === SLASH) slashes++;
      if (slashes % 2 === 0) inString = !inString;
    } else if (!inString && bytes[at] === CLOSE) depth++;
    else if (!inString && bytes[at] === OPEN && --depth === 0) return at;
  }
  return -1;
}
