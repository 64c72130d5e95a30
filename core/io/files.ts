import { createHash, randomUUID } from 'node:crypto';
import {
  appendFileSync,
  type Dirent,
  existsSync,
  mkdirSync,
  readdirSync,
  realpathSync,
  renameSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';
import { InputError, messageOf } from '../errors.ts';

/** Writes the whole file or none of it, making its folder where needed. */
export function writeAtomically(path: string, text: string | Iterable<string>): void {
  const draft = `${path}.${randomUUID().slice(0, 8)}.tmp`;
  try {
    mkdirSync(dirname(path), { recursive: true });
    if (typeof text === 'string') writeFileSync(draft, text);
    else writePieces(draft, text);
    renameSync(draft, path);
  } catch (error) {
    if (existsSync(draft)) rmSync(draft);
    const cause = `this file cannot be written (${messageOf(error)}).`;
    throw new InputError({
      place: path,
      cause,
      remedy: 'Check its folder, and the free space on the disk.',
    });
  }
}

/** For text that may be longer than a string can be. */
function writePieces(path: string, pieces: Iterable<string>): void {
  let batch = '';
  for (const piece of pieces) {
    batch += piece;
    if (batch.length < 2 ** 16) continue;
    appendFileSync(path, batch);
    batch = '';
  }
  appendFileSync(path, batch);
}

/** Where a path leads once links are followed, even if its end does not exist yet. */
function realPlace(path: string): string {
  if (existsSync(path)) return realpathSync(path);
  const parent = dirname(path);
  return parent === path ? path : join(realPlace(parent), basename(path));
}

/** Whether a path stays in a folder, links included. */
export function isInside(folder: string, path: string): boolean {
  const within = relative(realPlace(resolve(folder)), realPlace(resolve(path)));
  return within.split(sep)[0] !== '..' && !isAbsolute(within);
}

/** Every entry under a folder but the folders that it `enters`, in an order that no locale changes. */
export function entriesUnder(
  root: string,
  enters: (name: string, path: string) => boolean,
  prefix = '',
): { path: string; entry: Dirent }[] {
  return listFolder(prefix ? join(root, prefix.slice(0, -1)) : root)
    .sort((a, b) => (a.name < b.name ? -1 : 1))
    .flatMap((entry) =>
      entry.isDirectory() && enters(entry.name, prefix + entry.name)
        ? entriesUnder(root, enters, `${prefix}${entry.name}/`)
        : [{ path: prefix + entry.name, entry }],
    );
}

function listFolder(place: string): Dirent[] {
  try {
    return readdirSync(place, { withFileTypes: true });
  } catch (error) {
    const cause = `the folder cannot be read (${messageOf(error)}).`;
    throw new InputError({ place, cause, remedy: 'Check its permissions, or move it away.' });
  }
}

/** A short, stable digest of a value's JSON. */
export function fingerprint(value: unknown): string {
  return createHash('sha256').update(JSON.stringify(value)).digest('hex').slice(0, 32);
}

/** The `fingerprint` of the lines joined, which may be more than a string can hold. */
export function fingerprintLines(lines: readonly string[]): string {
  const hash = createHash('sha256').update('"');
  for (const [index, line] of lines.entries())
    hash.update(index > 0 ? '\\n' : '').update(JSON.stringify(line).slice(1, -1));
  return hash.update('"').digest('hex').slice(0, 32);
}

/** An id as a file name that is safe, and distinct from other ids, on every file system. */
export function fileName(id: string): string {
  if (/^[a-z0-9][a-z0-9_-]{0,59}$/.test(id)) return id;
  return `${id.replace(/[^\w-]+/g, '-').slice(0, 50)}-${fingerprint(id).slice(0, 8)}`;
}
