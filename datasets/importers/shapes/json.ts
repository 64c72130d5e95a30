import { InputError } from '../../../core/errors.ts';
import { tryJson } from '../../files/json-text.ts';
import { type Fields, isFields } from '../../values.ts';

/** A list or object that was saved as JSON text. Anything else comes back as it is. */
export function decoded(value: unknown): unknown {
  if (typeof value !== 'string' || !/^\s*[[{]/.test(value)) return value;
  try {
    return tryJson(value, String)?.value ?? value;
  } catch (error) {
    if (error instanceof InputError) return value;
    throw error;
  }
}

/** Python's SDKs save `function_call`, and a null for each unused field, where the wire has `functionCall`. */
export function camelCased(value: unknown): Fields {
  if (!isFields(value)) return {};
  const camel = (key: string): string => key.replace(/(?<=.)_([a-z])/g, (_, c) => c.toUpperCase());
  return Object.fromEntries(
    Object.entries(value).flatMap(([key, field]) => (field == null ? [] : [[camel(key), field]])),
  );
}

export const listOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);
