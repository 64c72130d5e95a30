import type { z } from 'zod';
import { InputError, suggest } from '../errors.ts';

/** Checks a flat group of settings, and names the first one that is wrong. */
export function validate<Schema extends z.ZodObject>(
  schema: Schema,
  value: unknown,
  place: string,
): z.infer<Schema> {
  const { data, error } = schema.safeParse(value, { reportInput: true });
  const issue = error?.issues[0];
  if (!issue) return data as z.infer<Schema>;
  if (issue.code === 'unrecognized_keys') {
    const [key = ''] = issue.keys;
    const remedy = suggest(key, Object.keys(schema.shape));
    throw new InputError({ place, cause: `there is no setting "${key}".`, remedy });
  }
  const name = issue.path.join('.') || 'the settings';
  throw new InputError({
    place,
    cause:
      issue.input === undefined
        ? `${name} is missing.`
        : `${name} cannot be ${JSON.stringify(issue.input)}.`,
    remedy: `${issue.message}.`,
  });
}
