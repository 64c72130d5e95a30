import { InputError } from '../../core/errors.ts';
import { LineSplitter } from '../../core/io/lines.ts';
import { needRoom, OutOfRoom } from '../../core/io/memory.ts';
import { chunksOf, readUnpacked, unpackedName } from '../../core/io/read-bytes.ts';
import { decodeText, MOST_BYTES, megabytes } from '../../core/io/read-text.ts';
import { type Parsed, parseYaml } from '../../core/io/yaml-file.ts';
import { isFields, Spelled } from '../values.ts';
import { type Damage, JsonLines } from './json-lines.ts';
import { notJson, placeFinder, tryJson } from './json-text.ts';

/** For JSON Lines, unpacked. */
export const MOST_LOG_BYTES = 4 * 2 ** 30;
/** A file that has not shown itself to be JSON Lines by this line is taken as one value. */
const OPENING_LINES = 1000;
const BRACE = '{'.charCodeAt(0);

/** A parsed YAML, JSON or JSON Lines file. The value of JSON Lines is the list of its lines. */
export interface SourceFile extends Parsed {
  path: string;
  damage?: Damage;
}

/** Gives what to keep of a line, or of a whole JSON file. */
type Keep = (record: unknown) => unknown;

export function readSourceFile(path: string): SourceFile {
  const reader = new Reader(path, (record) => record);
  for (const { bytes } of chunksOf(path)) reader.write(bytes);
  return reader.end();
}

/** Like `readSourceFile`, for a file that may be packed. */
export async function unpackSourceFile(path: string, keep: Keep): Promise<SourceFile> {
  const reader = new Reader(path, keep);
  const fault = await readUnpacked(path, (bytes) => reader.write(bytes));
  if (!fault) return reader.end();
  const remedy = 'Copy or pack it again.';
  const error = new InputError({ place: path, cause: `the archive ${fault}.`, remedy });
  try {
    const file = reader.end();
    const note = `The archive ${fault}, so only what comes before that was read.`;
    return { ...file, damage: { error, notes: [note, ...(file.damage?.notes ?? [])] } };
  } catch (other) {
    throw other instanceof InputError && !(other instanceof OutOfRoom) ? error : other;
  }
}

/** For a file that must be whole, unlike a log, which a crash may have torn. */
export function undamaged(file: SourceFile): SourceFile {
  if (file.damage) throw file.damage.error;
  return file;
}

/** Holds a file's bytes only until it proves to be JSON Lines. */
class Reader {
  readonly #path: string;
  readonly #keep: Keep;
  readonly #lines: JsonLines;
  readonly #splitter: LineSplitter;
  readonly #namedLines: boolean;
  #kind: 'unknown' | 'lines' | 'whole';
  #held: Buffer[] = [];
  #size = 0;
  /** False for a fenced block, or a list that lacks its commas: each has a better error as a whole. */
  #mayBeLog?: boolean;

  constructor(path: string, keep: Keep) {
    this.#path = path;
    this.#keep = keep;
    this.#lines = new JsonLines(path, keep);
    this.#splitter = new LineSplitter(path, (line, number) => this.#takeLine(line, number));
    this.#namedLines = /\.(jsonl|ndjson)$/i.test(unpackedName(path));
    this.#kind = /\.ya?ml$/i.test(unpackedName(path)) ? 'whole' : 'unknown';
  }

  write(bytes: Buffer): void {
    this.#size += bytes.length;
    if (this.#kind !== 'whole') this.#splitter.write(bytes);
    if (this.#kind === 'lines') this.#held = [];
    else this.#held.push(bytes);
    const [limit, of] =
      this.#kind === 'lines' ? [MOST_LOG_BYTES, 'a log'] : [MOST_BYTES, 'all but JSON Lines'];
    if (this.#size > limit) {
      const cause = `the file holds over ${megabytes(limit)} of text, the limit for ${of}.`;
      throw new InputError({ place: this.#path, cause, remedy: 'Split it into smaller files.' });
    }
    needRoom(0, this.#path);
  }

  #takeLine(line: Buffer, number: number): void {
    if (this.#kind === 'whole') return;
    const lines = this.#lines;
    const opensWhole = lines.count === 1 && lines.damaged.length === 0;
    lines.add(line, number);
    if (this.#kind === 'lines' || lines.count === 0) return;
    this.#mayBeLog ??= !(this.#namedLines ? /^(```|\[)/ : /^(```|\[)|\[$/).test(endsOf(line));
    const resumes = this.#mayBeLog && line[0] === BRACE && lines.endsInTwoObjects();
    if ((opensWhole && lines.count > 1) || resumes) this.#kind = 'lines';
    else if (lines.count >= OPENING_LINES) this.#kind = 'whole';
  }

  end(): SourceFile {
    const [path, lines] = [this.#path, this.#lines];
    if (this.#kind !== 'whole') this.#splitter.end();
    if (this.#kind === 'lines') return lines.toFile();
    if (lines.count === 1 && lines.damaged.length === 0) {
      const place = lines.toFile().placeOf([0]);
      return { path, value: lines.records[0], placeOf: () => place };
    }
    needRoom(2 * this.#size, path);
    try {
      return parseWhole(path, Buffer.concat(this.#held.splice(0)), this.#keep);
    } catch (error) {
      const isShortLog = this.#namedLines && this.#kind === 'unknown' && this.#mayBeLog;
      if (isShortLog && lines.records.some(isFields)) return lines.toFile();
      throw error;
    }
  }
}

const endsOf = (line: Buffer): string => `${line.subarray(0, 20)}${line.subarray(-20)}`.trim();

function parseWhole(path: string, bytes: Buffer, keep: Keep): SourceFile {
  const text = decodeText(bytes, path).replace(/\r\n?/g, '\n');
  if (/^\s*```/.test(text)) {
    const cause = 'the file opens with a Markdown code fence.';
    throw new InputError({ place: path, cause, remedy: 'Remove the ``` lines around it.' });
  }
  const namedJson = /\.(jsonl?|ndjson)$/i.test(unpackedName(path));
  const placeOf = (line: number): string => `${path}:${line}`;
  const whole = (namedJson || /^\s*[[{]/.test(text)) && tryJson(text, placeOf);
  if (whole) {
    return { path, value: keep(whole.value), placeOf: placeFinder(path, text) };
  }
  if (namedJson) throw notJson(path, text, 1);
  return { path, ...parseYaml(text, path, (value, source) => new Spelled(value, source)) };
}
