import { hash, randomUUID } from 'node:crypto';
import { type Fields, Spelled } from '../values.ts';

const SHORTEST_SHARED = 64;
/** V8 hashes a longer string by its length alone. */
const LONGEST_HASHED = 16_383;
const SHORTEST_DROPPED = 1024;

/** Where the formats put an attachment's bare base64. Signatures and ciphertext have other keys. */
const MEDIA_KEY =
  /^(data|base64|b64_json|blob|bytes|content|result|images?|audio|file_?[dD]ata|base64_data)$/;
const BASE64 = /^[\w+/\r\n-]{1024}/;
/** A data URL, or such a key in JSON that is itself a string, as in a span's attributes. */
const EMBEDDED =
  /(;base64,|"(?:data|base64|bytes|content|image)": ?")([A-Za-z\d+/]{1024}[A-Za-z\d+/]*=*)/g;

/** Stands for a payload, with its length. It is random, so that no file holds it. */
const MARK = randomUUID().replaceAll('-', '');
const MARKED = new RegExp(`${MARK}(\\d{12})`, 'g');

/** Lets go of the base64 in one file's records, and makes their equal strings share memory. */
export class Bulk {
  dropped = 0;
  readonly #spares: (length: number) => boolean;
  readonly #strings = new Map<string, string>();

  /** `spares` picks, by their length, the payloads to keep. */
  constructor(spares: (length: number) => boolean) {
    this.#spares = spares;
  }

  /** Changes the value in place. */
  lighten(value: unknown, key = ''): unknown {
    if (typeof value === 'string') {
      if (value.length < SHORTEST_SHARED) return value;
      return this.#shared(value.length < SHORTEST_DROPPED ? value : this.#marked(value, key));
    }
    if (typeof value !== 'object' || value === null || value instanceof Spelled) return value;
    if (Array.isArray(value)) {
      for (let at = 0; at < value.length; at++) value[at] = this.lighten(value[at], key);
      return value;
    }
    const fields = value as Fields;
    if (fields.type === 'redacted_thinking') return value;
    for (const name of Object.keys(fields)) fields[name] = this.lighten(fields[name], name);
    return value;
  }

  #marked(text: string, key: string): string {
    if (MEDIA_KEY.test(key) && BASE64.test(text)) return this.#mark(text);
    const before = this.dropped;
    const marked = text.replace(EMBEDDED, (_, lead, payload) => lead + this.#mark(payload));
    // A slice of a string keeps all of it alive, and a clone does not.
    return this.dropped > before ? structuredClone(marked) : text;
  }

  #mark(payload: string): string {
    if (this.#spares(payload.length)) return payload;
    this.dropped++;
    return MARK + String(payload.length).padStart(12, '0');
  }

  #shared(text: string): string {
    const key = text.length > LONGEST_HASHED ? hash('sha1', text) : text;
    const known = this.#strings.get(key);
    if (known === text) return known;
    this.#strings.set(key, text);
    return text;
  }
}

/** The lengths of the payloads whose marks are in a value. */
export function marksIn(value: unknown, lengths = new Set<number>()): Set<number> {
  if (typeof value === 'string' && value.includes(MARK)) {
    for (const [, length] of value.matchAll(MARKED)) lengths.add(Number(length));
  } else if (typeof value === 'object' && value !== null) {
    for (const item of Object.values(value)) marksIn(item, lengths);
  }
  return lengths;
}
