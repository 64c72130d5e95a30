import type { z } from 'zod';
import { InputError, suggest } from '../errors.ts';

/** The fault to report. A misspelt key also shows as a missing one, and is the better clue. */
export function mainIssue({ issues }: z.ZodError): z.core.$ZodIssue & { unknownKey?: string } {
  const unknown = issues.find((issue) => issue.code === 'unrecognized_keys');
  return unknown ? { ...unknown, unknownKey: unknown.keys[0] } : (issues[0] as z.core.$ZodIssue);
}

/** Checks a flat group of settings, and names the first one that is wrong. */
export function validate<Schema extends z.ZodObject>(
  schema: Schema,
  value: unknown,
  place: string,
): z.infer<Schema> {
  const { data, error } = schema.safeParse(value, { reportInput: true });
  if (!error) return data;
  const { path, input, message, unknownKey } = mainIssue(error);
  if (unknownKey !== undefined) {
    const remedy = suggest(unknownKey, Object.keys(schema.shape));
    throw new InputError({ place, cause: `there is no setting "${unknownKey}".`, remedy });
  }
  const fault = input === undefined ? 'is missing' : `cannot be ${JSON.stringify(input)}`;
  const cause = `${path.join('.') || 'the settings'} ${fault}.`;
  throw new InputError({ place, cause, remedy: `${message}.` });
}
