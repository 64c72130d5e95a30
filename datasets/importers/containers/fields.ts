import { type Fields, isFields, type Path, scalarText } from '../../values.ts';
import { fieldsOf } from '../call-facts.ts';
import { decoded as decodedOnce, listOf } from '../shapes/json.ts';

export interface Found {
  record: Fields;
  path: Path;
}

const snakeCase = (name: string): string => name.replace(/[A-Z]/g, (c) => `_${c.toLowerCase()}`);

/** The first of these fields that has a value, in camel or snake case. */
export function field(record: unknown, ...names: string[]): unknown {
  const fields = fieldsOf(record);
  return names
    .map((name) => fields[name] ?? fields[snakeCase(name)])
    .find((value) => value != null && value !== '');
}

export function textField(record: unknown, ...names: string[]): string | undefined {
  return scalarText(field(record, ...names));
}

/** A list or an object that is given as JSON text, once or twice over. Anything else stays as it is. */
export function decoded(value: unknown): unknown {
  if (typeof value !== 'string' || !/^"[[{]/.test(value)) return decodedOnce(value);
  const inner = decodedOnce(listOf(decodedOnce(`[${value}]`))[0]);
  return typeof inner === 'object' ? inner : value;
}

/** Nested objects as one, with dotted keys. */
export function dotted(fields: Fields, prefix = ''): Fields {
  return Object.fromEntries(
    Object.entries(fields).flatMap(([key, value]) =>
      isFields(value) ? Object.entries(dotted(value, `${prefix}${key}.`)) : [[prefix + key, value]],
    ),
  );
}

const MOST_WRAPPERS = 8;

/** The records in a file, through lists and the named fields. `onOther` hears of each item that holds none. */
export function findRecords(
  value: unknown,
  options: { isRecord(record: Fields): boolean; within: string[]; onOther?(): void },
  path: Path = [],
): Found[] {
  if (path.length > MOST_WRAPPERS) return [];
  if (Array.isArray(value)) {
    return value.flatMap((item, index) => findRecords(item, options, [...path, index]));
  }
  if (isFields(value) && options.isRecord(value)) return [{ record: value, path }];
  const fields = fieldsOf(value);
  const keys = options.within.filter((key) => fields[key] != null);
  if (keys.length === 0) options.onOther?.();
  return keys.flatMap((key) => findRecords(fields[key], options, [...path, key]));
}
