import { gzipSync } from 'node:zlib';

/** Before base64, which adds a third. The rest of the page is bounded by its presets. */
const BUDGET_BYTES = 1_800_000;
/** More text than this will not fit the budget, and is not worth compressing to find out. */
const MOST_CHARS = 10_000_000;
const LIMITS = [Number.POSITIVE_INFINITY, 8000, 2000, 600, 200, 80, 30, 0];

/** Text that the page may hold only the start of, though never less than `least` characters. */
export class LongText {
  readonly text: string;
  readonly least: number;

  constructor(text: string, least = 0) {
    this.text = text;
    this.least = least;
  }
}

/**
 * The data as gzipped JSON in base64. Each LongText is cut to the longest `limit` that fits the
 * budget, and one that is cut becomes its start and its whole length.
 */
export function pack(data: unknown): { packed: string; limit: number } {
  const lengths: number[] = [];
  JSON.stringify(data, (_, value) =>
    value instanceof LongText ? lengths.push(value.text.length) : value,
  );
  const limits = LIMITS.filter(
    (limit) => lengths.reduce((total, length) => total + Math.min(length, limit), 0) <= MOST_CHARS,
  );
  for (let index = 0; ; index++) {
    const limit = limits[index] ?? 0;
    const json = JSON.stringify(data, (_, value) => {
      if (!(value instanceof LongText)) return value;
      const { text, least } = value;
      const room = Math.max(limit, least);
      return text.length > room ? [text.slice(0, room).toWellFormed(), text.length] : text;
    });
    const bytes = gzipSync(json);
    if (bytes.length <= BUDGET_BYTES || limit === 0)
      return { packed: bytes.toString('base64'), limit };
  }
}
