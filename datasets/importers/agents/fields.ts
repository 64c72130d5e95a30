import { type Fields, isFields, scalarText } from '../../values.ts';
import type { ImportLog } from '../importer.ts';

/** An id or a name. One that is blank is none. */
export const nameOf = (value: unknown): string | undefined =>
  scalarText(value)?.trim() || undefined;

/** A count that is 0 where absent, and NaN where it is no number, so that its usage is refused. */
export const tokensOf = (value: unknown): number =>
  value == null ? 0 : Number(nameOf(value) ?? Number.NaN);

/** The objects in a list. Anything else there is counted as damaged. */
export function recordsOf(value: unknown, log: ImportLog): Fields[] {
  return [value ?? []].flat().filter((item): item is Fields => {
    if (!isFields(item)) log.count('Damaged records skipped');
    return isFields(item);
  });
}
