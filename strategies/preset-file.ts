import { parse } from 'node:path';
import { isMap, isNode, isScalar, isSeq, LineCounter, parseDocument } from 'yaml';
import { z } from 'zod';
import { InputError, messageOf, suggest } from '../core/errors.ts';
import { readText } from '../core/read-text.ts';
import { RETRIEVALS } from '../retrieval/rank.ts';
import { PRESET_NAMES, STRATEGIES } from './catalogue.ts';
import { OWN_PATH, ownSettings } from './own/own-step.ts';
import { CORPUS_TOOLS } from './strategy.ts';

const VERSION = 1;
export const PRESET_FILE = /\.(ya?ml|json)$/i;

export type Path = readonly PropertyKey[];

const ownPath = z.string().regex(OWN_PATH);
const withSettings = Object.entries(STRATEGIES).map(([name, { settings }]) => [
  name,
  settings.nullable().optional(),
]);

/** The agent's tools and search, which a preset may choose beside its strategies. */
export const toolChoices = z.object({
  tools: z.array(z.enum(CORPUS_TOOLS), 'Give a list, such as [search, browse] or [].').optional(),
  retrieval: z.enum(RETRIEVALS).optional(),
});

/** A preset file, with the settings of every strategy. */
export const presetFileSchema = z.strictObject({
  version: z.literal(VERSION, `Write \`version: ${VERSION}\`.`),
  name: z.string('Give text, in quotes.').trim().min(1, 'Give it some text.').nullish(),
  ...toolChoices.shape,
  strategies: z
    .array(
      z.union([
        z.enum(PRESET_NAMES),
        ownPath,
        z.strictObject(Object.fromEntries(withSettings)),
        z.record(ownPath, ownSettings.nullable()),
      ]),
    )
    .min(1),
});

// A union cannot say which of its members was meant, so each entry is checked as it is built.
const LIST = 'List one or more, each on a line such as `- sliding_window`.';
const outline = presetFileSchema.extend({ strategies: z.array(z.unknown(), LIST).min(1, LIST) });

export interface PresetFile extends z.infer<typeof toolChoices> {
  name: string;
  strategies: unknown[];
  /** `file:line` of a value, or of its nearest ancestor. */
  placeOf(path: Path): string;
}

function readYaml(file: string): { value: unknown; placeOf: PresetFile['placeOf'] } {
  const lines = new LineCounter();
  const document = parseDocument(readText(file).replace(/\r\n?/g, '\n'), {
    lineCounter: lines,
    prettyErrors: false,
    merge: true,
    logLevel: 'error',
  });
  const placeAt = (offset = 0): string => `${file}:${lines.linePos(offset).line}`;
  const placeOf = (path: Path): string => {
    let node: unknown = document.contents;
    let offset = document.contents?.range[0];
    for (const step of path) {
      const pair = isMap(node)
        ? node.items.find(({ key }) => isScalar(key) && String(key.value) === step)
        : undefined;
      const start: unknown = isSeq(node) ? node.items[Number(step)] : pair?.key;
      if (!isNode(start)) break;
      offset = start.range?.[0];
      node = pair ? pair.value : start;
    }
    return placeAt(offset);
  };
  const fault =
    document.errors[0] ?? document.warnings.find(({ code }) => code === 'TAG_RESOLVE_FAILED');
  try {
    if (fault?.code === 'MULTIPLE_DOCS') throw new Error('a second document starts here');
    if (fault) throw fault;
    return { value: document.toJS(), placeOf };
  } catch (error) {
    throw new InputError({
      place: placeAt(fault?.pos[0]),
      cause: `not valid YAML: ${messageOf(error)}.`,
      remedy: 'Keep one preset in a file, indent with spaces, and give each key once.',
    });
  }
}

export function readPresetFile(file: string): PresetFile {
  const { value, placeOf } = readYaml(file);
  const refuse = (path: Path, cause: string, remedy: string): InputError =>
    new InputError({ place: placeOf(path), cause, remedy });
  if (typeof value !== 'object' || value === null || Array.isArray(value)) {
    const remedy = `Begin with \`version: ${VERSION}\`, and list the \`strategies\`.`;
    throw refuse([], 'this is not a preset file.', remedy);
  }
  if ('version' in value && Number(value.version) > VERSION) {
    const cause = `version ${value.version} is newer than this release reads.`;
    throw refuse(['version'], cause, `Upgrade context-evals: this one reads version ${VERSION}.`);
  }
  const { data, error } = outline.safeParse(value, { reportInput: true });
  if (data) return { ...data, name: data.name ?? parse(file).name, placeOf };
  // A misspelt key also shows as a missing one, and the misspelling is the better message.
  const [key] = error.issues.flatMap((issue) => ('keys' in issue ? issue.keys : []));
  if (key !== undefined)
    throw refuse([key], `there is no key "${key}".`, suggest(key, Object.keys(outline.shape)));
  const { path, input, message } = error.issues[0] as z.core.$ZodIssue;
  const cause = input == null ? 'is missing' : `cannot be ${JSON.stringify(input)}`;
  throw refuse(path, `\`${path.join('.')}\` ${cause}.`, message);
}
