import { z } from 'zod';
import { fileSchema, questionSchema, sessionSchema } from '../datasets/schema.ts';
import { presetFileSchema } from '../strategies/preset-file.ts';

type Json = z.core.JSONSchema.BaseSchema;

const TEXT_PARTS: Json = {
  type: 'array',
  items: { type: 'object', properties: { type: { const: 'text' } }, required: ['type', 'text'] },
};
/** What a preprocessor may turn into text, and a sample of each. */
const SPELLINGS: [Json, unknown][] = [
  [{ type: 'number' }, 7],
  [{ type: 'boolean' }, true],
  [{ type: 'object' }, {}],
  [TEXT_PARTS, [{ type: 'text', text: 'a' }]],
];

function allowAlso(json: Json, others: Json[]): void {
  if (others.length === 0) return;
  const own = { ...json };
  for (const key of Object.keys(json)) delete json[key];
  json.anyOf = [own, ...others];
}

/** zod describes what a preprocessor gives. What it takes is found here by trying it. */
function widen({
  zodSchema,
  jsonSchema: json,
}: {
  zodSchema: z.core.$ZodTypes;
  jsonSchema: Json;
}): void {
  // zod names formats of its own, which validators refuse. Its `pattern` says the same.
  if (json.pattern) delete json.format;
  const { def } = zodSchema._zod;
  if (def.type !== 'pipe' || def.in._zod.def.type !== 'transform') return;
  const takes = (schema: z.core.$ZodType, value: unknown): boolean =>
    z.safeParse(schema, value).success;
  if (json.type === 'array' && Array.isArray(z.parse(def.in, 'a'))) {
    allowAlso(json, [json.items as Json]);
  } else if (json.type === 'string' || json.anyOf) {
    const known = JSON.stringify(json.anyOf ?? []);
    const taken = SPELLINGS.filter(([, sample]) => takes(zodSchema, sample)).map(([form]) => form);
    if (z.safeParse(def.out, 'true').success && !Array.isArray(z.parse(def.in, 'a')))
      allowAlso(
        json,
        taken.filter((form) => !known.includes(JSON.stringify(form))),
      );
  } else if (def.out instanceof z.ZodObject) {
    const { shape } = def.out;
    const required = Object.keys(shape).filter((key) => !takes(shape[key], undefined));
    json.required = required;
    // A key that is left blank counts as absent.
    json.properties = Object.fromEntries(
      Object.entries(json.properties ?? {}).map(([key, value]) => [
        key,
        required.includes(key) ? value : { anyOf: [value as Json, { type: 'null' }] },
      ]),
    );
  }
}

/** The JSON Schemas of a dataset file and a preset file, for editors. */
export function jsonSchemas(): Record<'dataset' | 'preset', Json> {
  const dataset = fileSchema.out.extend({
    version: z.literal(1).optional(),
    sessions: z.array(sessionSchema).nullish(),
    questions: z.array(questionSchema).nullish(),
  });
  const options = { io: 'input', target: 'draft-7', override: widen } as const;
  return {
    dataset: z.toJSONSchema(dataset, options),
    preset: z.toJSONSchema(presetFileSchema, options),
  };
}
