import { closest, distance } from 'fastest-levenshtein';

/** A fault in what the user gave us. It is shown without a stack trace, and exits 1. */
export class InputError extends Error {
  override name = 'InputError';

  constructor(fault: { place: string; cause: string; remedy: string }) {
    super(`${fault.place}  ${fault.cause}\n${fault.remedy}`);
  }
}

/** A remedy for a name that is not known: the nearest known one, or else the whole list. */
export function suggest(name: string, known: readonly string[]): string {
  if (known.length === 0) return 'Remove it.';
  const nearest = closest(name, known);
  return distance(name.toLowerCase(), nearest) <= Math.max(2, name.length / 3)
    ? `Did you mean "${nearest}"?`
    : `Use one of: ${known.join(', ')}.`;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
