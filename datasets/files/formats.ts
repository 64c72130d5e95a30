import { extname } from 'node:path';
import { Document, visit } from 'yaml';
import { InputError } from '../../core/errors.ts';

interface Contents {
  version: number;
  corpus?: string;
  sessions: { messages: object[]; probes: object[] }[];
  questions?: object[];
}

/** Gives the text a message at a time, since all of it may be more than a string can hold. */
type Format = (contents: Contents) => Iterable<string>;

const FORMATS = new Map<string, Format>([
  ['.yaml', toYaml],
  ['.yml', toYaml],
  ['.json', toJson],
  ['.jsonl', toLines],
]);

/** The writer that the path's extension names. */
export function formatOf(path: string): Format {
  const format = FORMATS.get(extname(path).toLowerCase());
  if (format) return format;
  throw new InputError({
    place: path,
    cause: 'the name does not say which format to write.',
    remedy: `End it with one of: ${[...FORMATS.keys()].join(', ')}.`,
  });
}

function* toLines({ sessions, questions = [], ...header }: Contents): Iterable<string> {
  for (const line of [...(header.corpus ? [header] : []), ...sessions, ...questions]) {
    yield* jsonPieces(line, { levels: 2, indent: '' });
    yield '\n';
  }
}

function* toJson(contents: Contents): Iterable<string> {
  yield* jsonPieces(contents, { levels: 4, indent: '  ', margin: '\n' });
  yield '\n';
}

/** The text of `JSON.stringify`, with a piece for each value that lies `levels` deep. */
function* jsonPieces(
  value: unknown,
  { levels, indent, margin = '' }: { levels: number; indent: string; margin?: string },
): Iterable<string> {
  const entries = levels > 0 && typeof value === 'object' ? Object.entries(value ?? {}) : [];
  const given = entries.filter(([, item]) => item !== undefined);
  if (given.length === 0) {
    yield JSON.stringify(value, null, indent).replaceAll('\n', margin);
    return;
  }
  const isList = Array.isArray(value);
  for (const [index, [key, item]] of given.entries()) {
    const name = isList ? '' : `${JSON.stringify(key)}:${indent && ' '}`;
    yield `${index > 0 ? ',' : isList ? '[' : '{'}${margin}${indent}${name}`;
    yield* jsonPieces(item, { levels: levels - 1, indent, margin: margin + indent });
  }
  yield margin + (isList ? ']' : '}');
}

function* toYaml({ sessions, questions, ...header }: Contents): Iterable<string> {
  /** Part of a session, indented as in the whole, without the lines that lead to it. */
  const within = (session: object, lead: string): string =>
    yamlOf({ sessions: [session] }).slice(`sessions:\n${lead}`.length);
  yield yamlOf(header);
  yield sessions.length > 0 ? 'sessions:\n' : 'sessions: []\n';
  for (const { messages, probes, ...head } of sessions) {
    yield within(head, '');
    yield messages.length > 0 ? '    messages:\n' : '    messages: []\n';
    for (const message of messages) yield within({ messages: [message] }, '  - messages:\n');
    yield `    ${within({ probes }, '  - ')}`;
  }
  if (questions) yield yamlOf({ questions });
}

/** Text that YAML's plain and block styles do not carry exactly. */
const NEEDS_ESCAPES = /^\s|^<<$|[^\S\n]\n*$|\n\n$|(?![\n\t])[\p{Cc}\p{Cs}\p{Zl}\p{Zp}\uFEFF]/u;

function yamlOf(value: object): string {
  const document = new Document(value, { aliasDuplicateObjects: false });
  visit(document, {
    Scalar(_key, node) {
      if (typeof node.value === 'string' && NEEDS_ESCAPES.test(node.value))
        node.type = 'QUOTE_DOUBLE';
    },
    Seq(_key, node) {
      node.flow = node.items.every(
        (item) => typeof (item as { value?: unknown }).value === 'number',
      );
    },
  });
  return document.toString({ lineWidth: 0, blockQuote: 'literal', doubleQuotedAsJSON: true });
}
