import { visit } from 'jsonc-parser';
import { InputError, messageOf } from '../../core/errors.ts';
import { readText } from '../../core/io/read-text.ts';
import { type Parsed, parseYaml } from '../../core/io/yaml-file.ts';
import { type Path, Spelled } from '../values.ts';
import { lineFinder, tryJson } from './json-text.ts';

/** A parsed YAML, JSON or JSON Lines file. The value of JSON Lines is the list of its lines. */
export interface SourceFile extends Parsed {
  path: string;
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
  const placeOf = (line: number): string => `${path}:${line}`;
  const start = text.search(/\S/);
  const end = text.indexOf('\n', start);
  const hasLines = end >= 0 && end < text.trimEnd().length && !/\.ya?ml$/i.test(path);
  if (hasLines && tryJson(text.slice(0, end), placeOf)) return fromJsonLines(path, text);
  const whole = tryJson(text, placeOf);
  const lineOf = lineFinder(text);
  if (whole) return { path, value: whole.value, placeOf: (at) => placeOf(lineOf(at)) };
  return namedJson ? refuseJson(path, text, 1) : fromYaml(path, text);
}

/** For a file that must be whole, unlike a log that is still being written. */
export function uncut(file: SourceFile): SourceFile {
  if (!file.cutLine) return file;
  const place = `${file.path}:${file.cutLine}`;
  throw new InputError({ place, cause: 'the line is cut off.', remedy: 'Finish or remove it.' });
}

function fromYaml(path: string, text: string): SourceFile {
  return { path, ...parseYaml(text, path, (value, source) => new Spelled(value, source)) };
}

function fromJsonLines(path: string, text: string): SourceFile {
  const lines = text
    .split('\n')
    .map((line, index) => ({ line, number: index + 1 }))
    .filter(({ line }) => line.trim());
  const value: unknown[] = [];
  const placeOf = ([index]: Path): string => `${path}:${lines[Number(index)]?.number ?? 1}`;
  for (const [index, { line, number }] of lines.entries()) {
    const parsed = tryJson(line, () => `${path}:${number}`);
    if (parsed) value.push(parsed.value);
    else if (index === lines.length - 1 && !jsonFault(line)) {
      return { path, value, placeOf, cutLine: number };
    } else refuseJson(path, line, number);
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

function refuseJson(path: string, text: string, firstLine: number): never {
  const body = text.trimEnd();
  const fault = jsonFault(body);
  const refuse = (line: number): never => {
    throw new InputError({
      place: `${path}:${firstLine + line}`,
      cause: `not valid JSON: ${fault ?? 'it stops in the middle of a value'}.`,
      remedy: fault
        ? 'Use double quotes, and no comments or trailing commas. A YAML file needs a .yaml name.'
        : 'Export it again, or close what is left open.',
    });
  };
  // JSON.parse does not always give a position.
  visit(body, { onError: (_code, _at, _length, line) => refuse(line) }, { disallowComments: true });
  return refuse(0);
}
