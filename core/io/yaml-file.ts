import { type Document, isMap, isNode, isScalar, isSeq, LineCounter, parseDocument } from 'yaml';
import { InputError, messageOf } from '../errors.ts';
import { readText } from './read-text.ts';

type Path = readonly PropertyKey[];

/** The line of a value, or of its nearest ancestor. */
export function lineOf(
  { document, lines }: { document: Document; lines: LineCounter },
  path: Path,
): number {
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

/** A small settings file, in YAML or JSON, and a way to name `file:line` of any value in it. */
export function readYaml(
  file: string,
  name = file,
): { value: unknown; placeOf(path: Path): string } {
  const lines = new LineCounter();
  const options = {
    lineCounter: lines,
    prettyErrors: false,
    merge: true,
    logLevel: 'error',
  } as const;
  const document = parseDocument(readText(file).replace(/\r\n?/g, '\n'), options);
  const fault =
    document.errors[0] ?? document.warnings.find(({ code }) => code === 'TAG_RESOLVE_FAILED');
  try {
    if (fault?.code === 'MULTIPLE_DOCS') throw new Error('a second document starts here');
    if (fault) throw fault;
    return {
      value: document.toJS(),
      placeOf: (path) => `${name}:${lineOf({ document, lines }, path)}`,
    };
  } catch (error) {
    throw new InputError({
      place: `${name}:${lines.linePos(fault?.pos[0] ?? 0).line}`,
      cause: `not valid YAML: ${messageOf(error)}.`,
      remedy: 'Keep one document in a file, indent with spaces, and give each key once.',
    });
  }
}
