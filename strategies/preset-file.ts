import { parse } from 'node:path';
import { z } from 'zod';
import { InputError, suggest } from '../core/errors.ts';
import { readYaml } from '../core/io/yaml-file.ts';
import { RETRIEVALS } from '../retrieval/rank.ts';
import { PRESET_NAMES, STRATEGIES } from './catalogue.ts';
import { CORPUS_TOOLS } from './strategy.ts';
import { OWN_PATH, ownSettings } from './user-code/source.ts';

const VERSION = 1;
export const PRESET_FILE = /^(?!https?:\/\/).*\.(ya?ml|json)$/is;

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
