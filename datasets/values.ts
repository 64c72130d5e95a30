export type { Path } from '../core/io/yaml-file.ts';
export type Fields = Record<string, unknown>;

const JSON_NUMBER = /^-?(0|[1-9]\d*)(\.\d+)?([eE][+-]?\d+)?$/;

/** A number or boolean that JavaScript would spell differently: `1.10`, `007`, a 20-digit id. */
export class Spelled {
  readonly value: number | boolean;
  readonly source: string;

  constructor(value: number | boolean, source: string) {
    this.value = value;
    this.source = source;
  }

  toJSON(): unknown {
    const json = JSON as JSON & { rawJSON(text: string): unknown };
    return JSON_NUMBER.test(this.source) ? json.rawJSON(this.source) : this.value;
  }
}

export function isFields(value: unknown): value is Fields {
  return (
    typeof value === 'object' &&
    value !== null &&
    !Array.isArray(value) &&
    !(value instanceof Spelled)
  );
}

/** A string, number or boolean as its file spelled it; undefined for anything else. */
export function scalarText(value: unknown): string | undefined {
  if (value instanceof Spelled) return value.source;
  return ['string', 'number', 'boolean'].includes(typeof value) ? String(value) : undefined;
}

/** The value as ordinary JSON data, with no `Spelled` left in it. */
export function plain<T>(value: T): T {
  return value === undefined ? value : JSON.parse(JSON.stringify(value));
}

export function isIsoTime(text: string): boolean {
  const match = /^(\d{4}-\d\d-\d\d)([T ]\d\d:\d\d(:\d\d(\.\d+)?)? ?(Z|[+-]\d\d:?\d\d)?)?$/.exec(
    text,
  );
  if (!match?.[1] || Number.isNaN(Date.parse(text))) return false;
  // Date.parse rolls 30 February over into March.
  return new Date(match[1]).toISOString().startsWith(match[1]);
}

/** The first few items, and how many more there are. */
export function someOf(items: readonly string[], most: number, separator = ', '): string {
  const more = items.length > most ? ` and ${items.length - most} more` : '';
  return items.slice(0, most).join(separator) + more;
}
