import { InputError } from '../../core/errors.ts';

/** Far above any real log, and far below where recursive code runs out of stack. */
export const MOST_DEPTH = 200;
/** The YAML parser needs many times a file's size in memory. */
export const MOST_YAML_BYTES = 50 * 2 ** 20;
export const MOST_ALIASES = 10_000;

export function tooDeep(place: string): InputError {
  return new InputError({
    place,
    cause: `values are nested more than ${MOST_DEPTH} levels deep.`,
    remedy: 'Flatten or remove that value.',
  });
}
