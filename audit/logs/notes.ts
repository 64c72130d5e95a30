import { basename } from 'node:path';
import { mergeNotes, reasonFor } from '../../datasets/files/transcript-folder.ts';
import { type Note, noteText } from '../../datasets/notes.ts';
import { someOf } from '../../datasets/values.ts';

const NAMED = 5;

/** What an audit skipped or repaired, over all its logs. */
export class Notes {
  readonly #files: { name: string; notes: Note[] }[] = [];
  readonly #counts = new Map<string, number>();
  readonly #unread: string[] = [];
  readonly #skipped: string[] = [];
  readonly #damaged: string[] = [];

  read(file: string, { notes, damaged }: { notes: Note[]; damaged?: boolean }): void {
    this.#files.push({ name: basename(file), notes });
    if (damaged) this.#damaged.push(basename(file));
  }

  skip(file: string): void {
    this.#skipped.push(basename(file));
  }

  fail(file: string, error: unknown): void {
    this.#unread.push(reasonFor(error, { name: basename(file), path: file }));
  }

  /** `what` is plural. */
  count(what: string, count: number): void {
    if (count > 0) this.#counts.set(what, (this.#counts.get(what) ?? 0) + count);
  }

  get incomplete(): number {
    return this.#unread.length + this.#damaged.length;
  }

  /** Why the totals may be short. */
  warnings(): string[] {
    return [
      ...listed('Files that could not be read', this.#unread, '; '),
      ...listed('Damaged files, read in part', this.#damaged),
    ];
  }

  others(links: readonly string[]): string[] {
    return [
      ...[...this.#counts].map(([what, count]) => noteText({ what, count })),
      ...listed('Skipped as no transcript', this.#skipped),
      ...listed('Links not followed', links),
      ...mergeNotes(this.#files).map(noteText),
    ];
  }
}

function listed(what: string, names: readonly string[], separator = ', '): string[] {
  return names.length > 0 ? [`${what}: ${names.length} (${someOf(names, NAMED, separator)}).`] : [];
}
