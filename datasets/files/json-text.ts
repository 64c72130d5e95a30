import { randomUUID } from 'node:crypto';
import { type Fields, type Path, Spelled } from '../values.ts';
import { MOST_DEPTH, tooDeep } from './limits.ts';

const NUMBER = /-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?/y;
/** Stands in for a number while it is parsed. It is random, so that no file holds it. */
const SPELLED = randomUUID();

/** The index of the quote that closes the string opened at `start`. */
function endOfString(text: string, start: number): number {
  for (let end = text.indexOf('"', start + 1); end >= 0; end = text.indexOf('"', end + 1)) {
    let slashes = 0;
    while (text[end - slashes - 1] === '\\') slashes++;
    if (slashes % 2 === 0) return end;
  }
  return text.length;
}

export function lineAt(text: string, offset: number): number {
  let line = 1;
  for (let at = text.indexOf('\n'); at >= 0 && at < offset; at = text.indexOf('\n', at + 1)) line++;
  return line;
}

/**
 * Parses JSON, keeping the spelling of numbers such as `1.10`; undefined where it is not JSON. One
 * scan finds those numbers and bounds the nesting, since a reviver is slow and recursive.
 */
export function tryJson(
  text: string,
  placeOf: (line: number) => string,
): { value: unknown } | undefined {
  const pieces: string[] = [];
  let copied = 0;
  let depth = 0;
  for (let at = 0; at < text.length; at++) {
    const char = text[at] as string;
    if (char === '"') at = endOfString(text, at);
    else if (char === '[' || char === '{') {
      if (++depth > MOST_DEPTH) throw tooDeep(placeOf(lineAt(text, at)));
    } else if (char === ']' || char === '}') depth--;
    else if (char === '-' || (char >= '0' && char <= '9')) {
      NUMBER.lastIndex = at;
      const source = NUMBER.exec(text)?.[0];
      if (!source) return undefined;
      if (source !== String(Number(source))) {
        pieces.push(text.slice(copied, at), `{"${SPELLED}":"${source}"}`);
        copied = at + source.length;
      }
      at += source.length - 1;
    }
  }
  try {
    if (pieces.length === 0) return { value: JSON.parse(text) };
    return { value: withSpellings(JSON.parse(pieces.join('') + text.slice(copied))) };
  } catch {
    return undefined;
  }
}

function withSpellings(value: unknown): unknown {
  if (typeof value !== 'object' || value === null) return value;
  const fields = value as Fields;
  const source = fields[SPELLED];
  if (typeof source === 'string') return new Spelled(Number(source), source);
  for (const key of Object.keys(fields)) fields[key] = withSpellings(fields[key]);
  return value;
}

/** The line of a value in valid JSON text, or of its nearest ancestor. */
export function jsonLineOf(text: string, path: Path): number {
  let found = text.search(/\S/);
  let matched = 0;
  /** For each open list, the index of its current item; null for an object. */
  const open: (number | null)[] = [];
  let startsEntry = false;
  for (let at = found; at < text.length && matched < path.length; at++) {
    const char = text[at] as string;
    if (char <= ' ') continue;
    const end = char === '"' ? endOfString(text, at) : at;
    if (char === ']' || char === '}') {
      open.pop();
      if (open.length <= matched) break;
    } else if (startsEntry && open.length === matched + 1) {
      const step: unknown = open.at(-1) ?? JSON.parse(text.slice(at, end + 1));
      if (String(step) === String(path[matched])) [found, matched] = [at, matched + 1];
    }
    if (char === '[' || char === '{') open.push(char === '[' ? 0 : null);
    if (char === ',') {
      if (open.length <= matched) break;
      const index = open.at(-1);
      if (typeof index === 'number') open[open.length - 1] = index + 1;
    }
    startsEntry = char === '[' || char === '{' || char === ',';
    at = end;
  }
  return lineAt(text, found);
}
