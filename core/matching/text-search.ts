/** Texts are sought by their first characters: as many of these as each has. */
const WIDTHS = [6, 12, 30];
const BASE = 0x01000193;
/** The table has at least this many slots for each text, so that few are hit by chance. */
const SLOTS_PER_TEXT = 32;

const slotOf = (hash: number, shift: number): number => Math.imul(hash, 0x9e3779b1) >>> shift;

/** Finds which of many distinct texts, each of six characters or more, stand in another, in one pass (Rabin–Karp). */
export class TextSearch {
  readonly texts: readonly string[];
  readonly #ids: Map<string, number>;
  /** A bit for each width, where some text opens with that hash. It spares nearly every look-up. */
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
      const size = WIDTHS.findLastIndex((width) => width <= text.length);
      let hash = 0;
      for (let at = 0; at < (WIDTHS[size] as number); at++)
        hash = (Math.imul(hash, BASE) + text.charCodeAt(at)) | 0;
      (this.#table[slotOf(hash, this.#shift)] as number) |= 1 << size;
      const openings = this.#openings[size] as Map<number, number[]>;
      const lengths = openings.get(hash);
      if (!lengths) openings.set(hash, [text.length]);
      else if (!lengths.includes(text.length)) lengths.push(text.length);
    }
  }

  /** The indexes of the texts that it holds. */
  foundIn(text: string): Set<number> {
    const found = new Set<number>();
    const [table, shift] = [this.#table, this.#shift];
    for (const [size, width] of WIDTHS.entries()) {
      const openings = this.#openings[size] as Map<number, number[]>;
      if (openings.size === 0) continue;
      let power = 1;
      for (let count = 0; count < width; count++) power = Math.imul(power, BASE);
      let hash = 0;
      for (let at = 0; at < text.length; at++) {
        hash = (Math.imul(hash, BASE) + text.charCodeAt(at)) | 0;
        if (at >= width) hash = (hash - Math.imul(power, text.charCodeAt(at - width))) | 0;
        if (!((table[slotOf(hash, shift)] as number) & (1 << size)) || at < width - 1) continue;
        const start = at + 1 - width;
        for (const length of openings.get(hash) ?? []) {
          const id = this.#ids.get(text.slice(start, start + length));
          if (id !== undefined) found.add(id);
        }
      }
    }
    return found;
  }
}
