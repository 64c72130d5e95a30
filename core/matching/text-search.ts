/** Texts are sought by their first characters: as many of these as each has. */
const WIDTHS = [6, 12, 30] as const;
const BASE = 0x01000193;
/** A hash that moves this far at each character has forgotten all but the last six once it is masked. */
const STEP = 5;
const LAST_SIX = 2 ** (STEP * WIDTHS[0]) - 1;
/** The table has at least this many slots for each text, so that few are hit by chance. */
const SLOTS_PER_TEXT = 64;
/** A slot has these two bits for each width: some text is sought by this opening, or by a longer one that starts so. */
const [ENDS, GOES_ON] = [1, 2];

const slotOf = (hash: number, shift: number): number => Math.imul(hash, 0x9e3779b1) >>> shift;

let scratch = Buffer.alloc(0);

/** Each character's low byte, which is enough to hash and much quicker to read. The next call overwrites them. */
function bytesOf(text: string, length = text.length): Uint8Array {
  if (scratch.length < length) scratch = Buffer.alloc(2 * length);
  scratch.write(text, 0, length, 'latin1');
  return scratch;
}

function extended(hash: number, bytes: Uint8Array, from: number, to: number): number {
  let longer = hash;
  for (let at = from; at < to; at++) longer = (Math.imul(longer, BASE) + (bytes[at] as number)) | 0;
  return longer & LAST_SIX;
}

/** Finds which of many distinct texts, each of six characters or more, stand in another, in one pass (Rabin–Karp). */
export class TextSearch {
  readonly texts: readonly string[];
  readonly #ids: Map<string, number>;
  /** It spares nearly every look-up. */
  readonly #table: Uint8Array;
  readonly #shift: number;
  /** The lengths of the texts that open so. Thousands of ids may share an opening, but not as many lengths. */
  readonly #openings = WIDTHS.map(() => new Map<number, number[]>());

  constructor(texts: readonly string[]) {
    this.texts = texts;
    this.#ids = new Map(texts.map((text, id) => [text, id]));
    this.#shift = Math.clz32((texts.length + 1) * SLOTS_PER_TEXT);
    this.#table = new Uint8Array(2 ** (32 - this.#shift));
    for (const text of texts) {
      const bytes = bytesOf(text, WIDTHS[2]);
      let hash = 0;
      for (let at = 0; at < WIDTHS[0]; at++)
        hash = ((hash << STEP) + (bytes[at] as number)) & LAST_SIX;
      let size = 0;
      for (; text.length >= (WIDTHS[size + 1] ?? Infinity); size++) {
        (this.#table[slotOf(hash, this.#shift)] as number) |= GOES_ON << (2 * size);
        hash = extended(hash, bytes, WIDTHS[size] as number, WIDTHS[size + 1] as number);
      }
      (this.#table[slotOf(hash, this.#shift)] as number) |= ENDS << (2 * size);
      const openings = this.#openings[size] as Map<number, number[]>;
      const lengths = openings.get(hash);
      if (!lengths) openings.set(hash, [text.length]);
      else if (!lengths.includes(text.length)) lengths.push(text.length);
    }
  }

  /** The indexes of the texts that it holds. */
  foundIn(text: string): Set<number> {
    const found = new Set<number>();
    const { length } = text;
    const bytes = bytesOf(text);
    const table = this.#table;
    const shift = this.#shift;
    let hash = 0;
    for (let at = 0; at < length; at++) {
      hash = ((hash << STEP) + (bytes[at] as number)) & LAST_SIX;
      if ((table[slotOf(hash, shift)] as number) & (ENDS | GOES_ON) && at + 1 >= WIDTHS[0])
        this.#tryAt(text, bytes, at + 1 - WIDTHS[0], hash, found);
    }
    return found;
  }

  #tryAt(
    text: string,
    bytes: Uint8Array,
    start: number,
    opening: number,
    found: Set<number>,
  ): void {
    let hash = opening;
    for (let size = 0; ; size++) {
      const bits = (this.#table[slotOf(hash, this.#shift)] as number) >> (2 * size);
      const lengths = bits & ENDS && this.#openings[size]?.get(hash);
      if (lengths)
        for (const length of lengths) {
          const id = this.#ids.get(text.slice(start, start + length));
          if (id !== undefined) found.add(id);
        }
      if (!(bits & GOES_ON)) return;
      const end = start + (WIDTHS[size + 1] as number);
      if (end > text.length) return;
      hash = extended(hash, bytes, start + (WIDTHS[size] as number), end);
    }
  }
}
