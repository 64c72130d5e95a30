import { existsSync, realpathSync, statSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { InputError } from '../../core/errors.ts';
import { readAnyFile } from '../../datasets/files/any-file.ts';
import { entriesOf, tryFile } from '../../datasets/files/transcript-folder.ts';
import {
  isStorage,
  type Stored,
  sessionsInDatabase,
  sessionsInStorage,
} from '../../datasets/importers/agents/opencode/store.ts';
import { importTranscript, NoTranscript } from '../../datasets/importers/index.ts';
import type { Contents } from '../../datasets/notes.ts';

/** A log that has been found, and not yet read. */
export interface Source {
  file: string;
  /** A pipe can be read only once, and `run` cannot read a store or a pipe at all. */
  kind: 'file' | 'pipe' | 'store';
  /** Nothing where it is no transcript. */
  read(): Promise<Contents | undefined>;
}

const DATABASE = /^opencode[^/]*\.db$/;
/** An earlier audit, and what Claude Code saves of a tool's output. */
const NEVER_LOGS = /(^|\/)(audit\.json$|tool-results\/)/;

/** Gathers logs, each once however many paths lead to it. */
export class Sources {
  readonly all: Source[] = [];
  readonly links: string[] = [];
  readonly #seen = new Set<string>();

  /** `logs` picks among a folder's files, by their path from it. */
  add(given: string, logs = /^/): void {
    const path = resolve(given);
    if (!given || !existsSync(path)) {
      const remedy = 'Check the path, or give none to audit the logs in your home folder.';
      throw new InputError({ place: given || '""', cause: 'no such file or folder.', remedy });
    }
    const entry = statSync(path);
    if (entry.isDirectory()) this.#addFolder(path, logs);
    else if (!entry.isFile())
      this.all.push({ file: path, kind: 'pipe', read: () => readAnyFile(path) });
    else if (path.endsWith('.db')) this.#addStore(path, sessionsInDatabase);
    else this.#addFile(path, () => readAnyFile(path));
  }

  #addFolder(folder: string, logs: RegExp): void {
    if (isStorage(folder)) {
      this.#addStore(folder, sessionsInStorage);
      return;
    }
    const hasStorage = isStorage(join(folder, 'storage'));
    for (const { name, entry, isData } of entriesOf(folder)) {
      const path = join(folder, name);
      if (NEVER_LOGS.test(name) || (hasStorage && name.startsWith('storage/'))) continue;
      if (entry.isSymbolicLink()) this.links.push(path);
      // A folder that could not be entered may hold logs, whatever its name.
      if (!isData || !(logs.test(name) || entry.isDirectory())) continue;
      if (DATABASE.test(basename(name))) this.#addStore(path, sessionsInDatabase);
      else this.#addFile(path, () => tryFile(path, readAnyFile));
    }
    // After the database, which took these over and may have added to them.
    if (hasStorage) this.#addStore(join(folder, 'storage'), sessionsInStorage);
  }

  #isNew(key: string): boolean {
    return this.#seen.size < this.#seen.add(key).size;
  }

  #addFile(file: string, read: Source['read']): void {
    if (this.#isNew(existsSync(file) ? realpathSync(file) : file))
      this.all.push({ file, kind: 'file', read });
  }

  #addStore(path: string, list: (path: string) => Stored[]): void {
    try {
      for (const stored of list(path)) {
        if (!this.#isNew(`opencode ${stored.id}`)) continue;
        this.all.push({ file: stored.file, kind: 'store', read: async () => readStored(stored) });
      }
    } catch (error) {
      this.all.push({ file: path, kind: 'store', read: () => Promise.reject(error) });
    }
  }
}

function readStored({ id, file, read }: Stored): Contents | undefined {
  const value = read();
  if (value.messages.length === 0) return undefined;
  try {
    return importTranscript({ path: file, value, placeOf: () => `${file}, session ${id}:` });
  } catch (error) {
    if (error instanceof NoTranscript) return undefined;
    throw error;
  }
}
