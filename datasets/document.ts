import {
  type Document,
  isMap,
  isNode,
  isScalar,
  isSeq,
  LineCounter,
  parseDocument,
  visit,
} from 'yaml';
import { InputError, messageOf } from '../core/errors.ts';
import { readText } from '../core/read-text.ts';
import { type Path, Spelled } from './values.ts';

/** A parsed YAML, JSON or JSON Lines file. The value of JSON Lines is the list of its lines. */
export interface SourceFile {
  path: string;
  value: unknown;
  /** `file:line` of a value, or of its nearest ancestor. It may parse the file again. */
  placeOf(path: Path): string;
  /** The number of a last line that was cut off, and left out of `value`. */
  cutLine?: number;
}

export function readSourceFile(path: string): SourceFile {
  const text = readText(path).replace(/\r\n?/g, '\n');
  if (/^\s*```/.test(text)) {
    const cause = 'the file opens with a Markdown code fence.';
    throw new InputError({ place: path, cause, remedy: 'Remove the ``` lines around it.' });
  }
  const namedJson = /\.(jsonl?|ndjson)$/i.test(path);
  if (!namedJson && !/^\s*[[{]/.test(text)) return fromYaml(path, text);
  const whole = tryJson(text);
  if (whole) return fromJson(path, text, whole.value);
  const first = tryJson(text.trimStart().split('\n', 1)[0] ?? '');
  if (first && !/\.ya?ml$/i.test(path)) return fromJsonLines(path, text);
  if (namedJson) throw jsonError(path, text, 1);
  return fromYaml(path, text);
}

function tryJson(text: string): { value: unknown } | undefined {
  const keepSpelling = (_key: string, value: unknown, context?: { source?: string }): unknown =>
    typeof value === 'number' && context?.source && context.source !== String(value)
      ? new Spelled(value, context.source)
      : value;
  try {
    return { value: JSON.parse(text, keepSpelling) };
  } catch {
    return undefined;
  }
}

function fromJson(path: string, text: string, value: unknown): SourceFile {
  let parsed: ParsedYaml | undefined;
  const placeOf = (at: Path): string => {
    if (!text.trimEnd().includes('\n')) return `${path}:1`;
    // JSON is YAML, and only the slower YAML parser keeps positions.
    parsed ??= parseYaml(text);
    return `${path}:${lineOf(parsed, at)}`;
  };
  return { path, value, placeOf };
}

function fromJsonLines(path: string, text: string): SourceFile {
  const lines = text
    .split('\n')
    .map((line, index) => ({ line, number: index + 1 }))
    .filter(({ line }) => line.trim());
  const value: unknown[] = [];
  const placeOf = ([index]: Path): string => `${path}:${lines[Number(index)]?.number ?? 1}`;
  for (const [index, { line, number }] of lines.entries()) {
    const parsed = tryJson(line);
    if (parsed) value.push(parsed.value);
    else if (index === lines.length - 1 && !jsonFault(line)) {
      return { path, value, placeOf, cutLine: number };
    } else throw jsonError(path, line, number);
  }
  return { path, value, placeOf };
}

/** Why the text is not JSON. Undefined where it is JSON, or merely stops early. */
function jsonFault(text: string): string | undefined {
  try {
    JSON.parse(text);
    return undefined;
  } catch (error) {
    const message = messageOf(error);
    const position = Number(/ JSON at position (\d+)/.exec(message)?.[1]);
    if (message.startsWith('Unexpected end') || position >= text.length) return undefined;
    return message.replace(/( in JSON)? at position \d+.*|, (\.\.\.)?".*/s, '');
  }
}

function jsonError(path: string, text: string, firstLine: number): InputError {
  const body = text.trimEnd();
  const fault = jsonFault(body);
  // JSON.parse does not always give a position, so find the shortest start that is at fault.
  let [sound, faulty] = [0, body.length];
  while (fault && faulty - sound > 1) {
    const middle = (sound + faulty) >> 1;
    if (jsonFault(body.slice(0, middle))) faulty = middle;
    else sound = middle;
  }
  const line = firstLine + body.slice(0, faulty - 1).split('\n').length - 1;
  return new InputError({
    place: `${path}:${line}`,
    cause: `not valid JSON: ${fault ?? 'it stops in the middle of a value'}.`,
    remedy: fault
      ? 'Use double quotes, and no comments or trailing commas. A YAML file needs a .yaml name.'
      : 'Export it again, or close what is left open.',
  });
}

interface ParsedYaml {
  document: Document;
  lines: LineCounter;
}

function parseYaml(text: string): ParsedYaml {
  const lines = new LineCounter();
  const options = { lineCounter: lines, prettyErrors: false, merge: true, schema: 'core' };
  return { document: parseDocument(text, { ...options, logLevel: 'error' }), lines };
}

function fromYaml(path: string, text: string): SourceFile {
  const parsed = parseYaml(text);
  const { document, lines } = parsed;
  const refuse = (offset: number, cause: string, remedy?: string): InputError =>
    new InputError({
      place: `${path}:${lines.linePos(offset).line}`,
      cause: `not valid YAML: ${cause}.`,
      remedy:
        remedy ?? 'Indent with spaces, and quote text that holds ": " or starts with a symbol.',
    });
  // An unknown tag is only a warning, but it eats the first word of `content: !important note`.
  const fault =
    document.errors[0] ?? document.warnings.find((w) => w.code === 'TAG_RESOLVE_FAILED');
  if (fault?.code === 'MULTIPLE_DOCS') {
    throw refuse(fault.pos[0], 'a second document starts here', 'Keep one document in a file.');
  }
  if (fault?.code === 'DUPLICATE_KEY') {
    throw refuse(fault.pos[0], 'this key is given twice', 'Remove one, or start a new "- " entry.');
  }
  if (fault) throw refuse(fault.pos[0], fault.message);
  visit(document, {
    Alias(_key, node, ancestors) {
      const target = node.resolve(document);
      if (target && !ancestors.includes(target)) return;
      throw refuse(node.range?.[0] ?? 0, `"*${node.source}" names no finished anchor`);
    },
    Scalar(key, node) {
      const { value, source } = node;
      if (key === 'key' || (typeof value !== 'number' && typeof value !== 'boolean')) return;
      if (source && source !== String(value)) node.value = new Spelled(value, source);
    },
  });
  try {
    const value: unknown = document.toJS({ maxAliasCount: 10_000 });
    return { path, value, placeOf: (at) => `${path}:${lineOf(parsed, at)}` };
  } catch (error) {
    throw refuse(0, messageOf(error), 'Write the aliased values out in full.');
  }
}

function lineOf({ document, lines }: ParsedYaml, path: Path): number {
  let node: unknown = document.contents;
  let offset = document.contents?.range?.[0] ?? 0;
  for (const step of path) {
    const pair = isMap(node)
      ? node.items.find(({ key }) => isScalar(key) && String(key.value) === step)
      : undefined;
    const start: unknown = isSeq(node) ? node.items[Number(step)] : pair?.key;
    if (!isNode(start)) break;
    offset = start.range?.[0] ?? offset;
    node = pair ? pair.value : start;
  }
  return lines.linePos(offset).line;
}
