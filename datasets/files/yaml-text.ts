import {
  Composer,
  type CST,
  type Document,
  isAlias,
  isCollection,
  isNode,
  isPair,
  isScalar,
  Lexer,
  LineCounter,
  Parser,
  visit,
} from 'yaml';
import { InputError, messageOf } from '../../core/errors.ts';
import { megabytes } from '../../core/io/read-text.ts';
import { lineOf } from '../../core/io/yaml-file.ts';
import { type Path, Spelled } from '../values.ts';
import { MOST_ALIASES, MOST_DEPTH, MOST_YAML_BYTES, tooDeep } from './limits.ts';

/** What a value counts for, besides its text. */
const NODE_BYTES = 32;

type Refuse = (offset: number, cause: string, remedy?: string) => InputError;

interface Extent {
  size: number;
  depth: number;
}

interface ParsedYaml {
  document: Document;
  lines: LineCounter;
}

/** Feeds the parser by hand, so that deep nesting is refused before anything recurses into it. */
function* tokensOf(path: string, text: string, lines: LineCounter): Generator<CST.Token> {
  const parser = new Parser(lines.addNewLine);
  lines.addNewLine(0);
  for (const lexeme of new Lexer().lex(text)) {
    yield* parser.next(lexeme);
    // The stack also holds the document and the scalar being read.
    if (parser.stack.length > MOST_DEPTH + 2) {
      throw tooDeep(`${path}:${lines.linePos(parser.offset).line}`);
    }
  }
  yield* parser.end();
}

function parseYaml(path: string, text: string): ParsedYaml {
  if (Buffer.byteLength(text) > MOST_YAML_BYTES) {
    throw new InputError({
      place: path,
      cause: `this is not JSON, and YAML is read only up to ${megabytes(MOST_YAML_BYTES)}.`,
      remedy: 'Split it, or save it as JSON Lines.',
    });
  }
  const lines = new LineCounter();
  const composer = new Composer({ merge: true, schema: 'core', logLevel: 'error' });
  const [first, second] = composer.compose(tokensOf(path, text, lines), true, text.length);
  const document = first as Document;
  if (second && document.errors.length === 0) {
    throw new InputError({
      place: `${path}:${lines.linePos(second.range[0]).line}`,
      cause: 'not valid YAML: a second document starts here.',
      remedy: 'Keep one document in a file.',
    });
  }
  return { document, lines };
}

/** Works out what the aliases would expand to, without expanding them. */
function checkAliases(root: unknown, refuse: Refuse): void {
  const anchors = new Map<string, Extent>();
  let [aliases, added] = [0, 0];
  const measure = (node: unknown, level: number): Extent => {
    if (isAlias(node)) {
      const at = node.range?.[0] ?? 0;
      const target = anchors.get(node.source);
      if (!target) throw refuse(at, `"*${node.source}" names no finished anchor`);
      added += target.size;
      if (++aliases > MOST_ALIASES || added > MOST_YAML_BYTES || level + target.depth > MOST_DEPTH)
        throw refuse(at, 'its aliases expand too far', 'Write the aliased values out in full.');
      return target;
    }
    const anchor = isNode(node) ? node.anchor : undefined;
    if (anchor) anchors.delete(anchor);
    const extent = {
      size: NODE_BYTES + (isScalar(node) ? String(node.value).length : 0),
      depth: 0,
    };
    for (const item of isCollection(node) ? node.items : []) {
      for (const child of isPair(item) ? [item.key, item.value] : [item]) {
        const { size, depth } = measure(child, level + 1);
        extent.size += size;
        extent.depth = Math.max(extent.depth, depth + 1);
      }
    }
    if (anchor) anchors.set(anchor, extent);
    return extent;
  };
  measure(root, 0);
}

export function fromYaml(
  path: string,
  text: string,
): { path: string; value: unknown; placeOf(at: Path): string } {
  const parsed = parseYaml(path, text);
  const { document, lines } = parsed;
  const refuse: Refuse = (offset, cause, remedy) =>
    new InputError({
      place: `${path}:${lines.linePos(offset).line}`,
      cause: `not valid YAML: ${cause}.`,
      remedy:
        remedy ?? 'Indent with spaces, and quote text that holds ": " or starts with a symbol.',
    });
  // An unknown tag is only a warning, but it eats the first word of `content: !important note`.
  const fault =
    document.errors[0] ?? document.warnings.find((w) => w.code === 'TAG_RESOLVE_FAILED');
  if (fault?.code === 'DUPLICATE_KEY') {
    throw refuse(fault.pos[0], 'this key is given twice', 'Remove one, or start a new "- " entry.');
  }
  if (fault) throw refuse(fault.pos[0], fault.message);
  checkAliases(document.contents, refuse);
  visit(document, {
    Scalar(key, node) {
      const { value, source } = node;
      if (key === 'key' || (typeof value !== 'number' && typeof value !== 'boolean')) return;
      if (source && source !== String(value)) node.value = new Spelled(value, source);
    },
  });
  try {
    const value: unknown = document.toJS({ maxAliasCount: -1 });
    return { path, value, placeOf: (at) => `${path}:${lineOf(parsed, at)}` };
  } catch (error) {
    throw refuse(0, messageOf(error), 'Write the aliased values out in full.');
  }
}
