/** Texts are sought by their first characters: as many of these as each has. */
const WIDTHS = [6, 12, 30];
const BASE = 0x01000193;
const TABLE_BITS = 18;

const slotOf = (hash: number): number => Math.imul(hash, 0x9e3779b1) >>> (32 - TABLE_BITS);

/** Finds which of many texts, each of six characters or more, stand in another, in one pass (Rabin–Karp). */
export class TextSearch {
  readonly texts: readonly string[];
  /** A bit for each width, where some text opens with that hash. It spares nearly every look-up. */
  readonly #table = new Uint8Array(2 ** TABLE_BITS);
  readonly #openings = WIDTHS.map(() => new Map<number, number[]>());

  constructor(texts: readonly string[]) {
    this.texts = texts;
    for (const [id, text] of texts.entries()) {
      const size = WIDTHS.findLastIndex((width) => width <= text.length);
      let hash = 0;
      for (let at = 0; at < (WIDTHS[size] as number); at++)
        hash = (Math.imul(hash, BASE) + text.charCodeAt(at)) | 0;
      (this.#table[slotOf(hash)] as number) |= 1 << size;
      const openings = this.#openings[size] as Map<number, number[]>;
      if (!openings.has(hash)) openings.set(hash, []);
      openings.get(hash)?.push(id);
    }
  }

  /** The indexes of the texts that it holds. */
  foundIn(text: string): Set<number> {
    const found = new Set<number>();
    const table = this.#table;
    for (const [size, width] of WIDTHS.entries()) {
      const openings = this.#openings[size] as Map<number, number[]>;
      if (openings.size === 0) continue;
      let power = 1;
      for (let count = 0; count < width; count++) power = Math.imul(power, BASE);
      let hash = 0;
      for (let at = 0; at < text.length; at++) {
        hash = (Math.imul(hash, BASE) + text.charCodeAt(at)) | 0;
        if (at >= width) hash = (hash - Math.imul(power, text.charCodeAt(at - width))) | 0;
        if (!((table[slotOf(hash)] as number) & (1 << size)) || at < width - 1) continue;
        for (const id of openings.get(hash) ?? []) {
          if (!found.has(id) && text.startsWith(this.texts[id] as string, at + 1 - width))
            found.add(id);
        }
      }
    }
    return found;
  }
}
