import { randomUUID } from 'node:crypto';
import { findNodeAtLocation, type JSONPath, type Node, parseTree } from 'jsonc-parser';
import { MOST_DEPTH, tooDeep } from '../../core/io/read-text.ts';
import { type Fields, type Path, Spelled } from '../values.ts';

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

function lineAt(text: string, offset: number): number {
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

/** Finds the line of a value in valid JSON, or of its nearest ancestor. The first use parses the text. */
export function lineFinder(text: string): (path: Path) => number {
  let root: Node | undefined;
  return function lineOf(path): number {
    root ??= parseTree(text) as Node;
    const node = findNodeAtLocation(root, path as JSONPath);
    if (!node) return lineOf(path.slice(0, -1));
    return lineAt(text, node.parent?.type === 'property' ? node.parent.offset : node.offset);
  };
}
