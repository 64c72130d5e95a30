import { readdirSync, readFileSync } from 'node:fs';
import { parse } from 'yaml';
import { z } from 'zod';
import { PROBE_TYPES } from '../../../core/dataset.ts';
import { InputError, messageOf, suggest } from '../../../core/errors.ts';

const number = z.coerce.number();
const words = z.array(z.string());

/** Each rule's alternatives: a list, or a block of text with one on each line. */
const rules = z.record(
  z.string(),
  z.union([words, z.string().transform((text) => text.trimEnd().split('\n'))]),
);

const probeSchema = z.strictObject({
  id: z.string(),
  type: z.enum(PROBE_TYPES),
  question: z.string(),
  expect: z.array(z.union([words, z.string().transform((value) => [value])])).default([]),
  stale: words.default([]),
  /** A look-alike elsewhere in the story, for a probe that has no `stale` value. */
  decoy: z.string().optional(),
  /** The turn, from 1, after which the probe is asked. The default is the last. */
  turn: number.optional(),
});

const storySchema = z.strictObject({
  toolset: z.string(),
  language: z.string().optional(),
  start: z.iso.datetime(),
  /** The size to aim for. */
  tokens: number,
  system: z.string(),
  words: rules,
  turns: z.array(
    z.strictObject({
      /** Minutes of silence before the user writes. The default is one to four. */
      idle: number.optional(),
      user: z.string(),
      steps: z.string().default(''),
      reply: z.string(),
    }),
  ),
  probes: z.array(probeSchema),
});

/** How one verb of the directions becomes a call and its result. */
const actionSchema = z.strictObject({
  tool: z.string(),
  args: z.record(z.string(), z.string()),
  open: z.string().optional(),
  /** Repeated until the result has its size. */
  body: z.string().optional(),
  /** Wraps a line that the story supplies. */
  line: z.string().default('~text~'),
  close: z.string().optional(),
  /** The result's share of the session, against other results. */
  weight: number.default(0),
  charsPerToken: number.default(4),
  /** The hours that the result's timestamps cover. */
  hours: number.optional(),
});

const toolsetSchema = z.strictObject({
  guidance: z.string(),
  tools: z.record(
    z.string(),
    z.strictObject({ description: z.string(), parameters: z.record(z.string(), z.string()) }),
  ),
  actions: z.record(z.string(), actionSchema),
  rules,
});

export type Rules = z.infer<typeof rules>;
export type Action = z.infer<typeof actionSchema>;
export type Toolset = z.infer<typeof toolsetSchema>;
export type Story = Omit<z.infer<typeof storySchema>, 'toolset' | 'language' | 'words'> & {
  id: string;
  toolset: Toolset;
  /** The tool set's rules, then the language's, then the story's own vocabulary. */
  rules: Rules;
};

const DATA = new URL('../../data/sessions/', import.meta.url);

function read<T>(path: string, schema: z.ZodType<T>): T {
  const text = readFileSync(new URL(path, DATA), 'utf8');
  try {
    // The failsafe schema keeps values such as 4.10 as they were written.
    return schema.parse(parse(text, { schema: 'failsafe' }));
  } catch (error) {
    const cause = error instanceof z.ZodError ? z.prettifyError(error) : messageOf(error);
    throw new InputError({ place: path, cause, remedy: 'Correct the file.' });
  }
}

/** Looks a name up, or says which names there are. */
export function named<T>(table: Record<string, T>, name: string, place: string): T {
  const found = table[name];
  if (found !== undefined) return found;
  const remedy = suggest(name, Object.keys(table));
  throw new InputError({ place, cause: `"${name}" is not defined.`, remedy });
}

export function readStories(): Story[] {
  const languages = read('templates/languages.yaml', z.record(z.string(), rules));
  const toolsets = {
    coding: read('templates/coding.yaml', toolsetSchema),
    desk: read('templates/desk.yaml', toolsetSchema),
  };
  return readdirSync(new URL('stories/', DATA))
    .filter((file) => file.endsWith('.yaml'))
    .sort()
    .map((file) => {
      const { language, words: vocabulary, ...story } = read(`stories/${file}`, storySchema);
      const toolset = named(toolsets, story.toolset, file);
      const syntax = language ? named(languages, language, file) : {};
      const id = file.slice(0, -'.yaml'.length);
      return { ...story, id, toolset, rules: { ...toolset.rules, ...syntax, ...vocabulary } };
    });
}
