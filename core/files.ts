import { createHash, randomUUID } from 'node:crypto';
import { mkdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';

/** Writes the whole file or none of it, making its folder where needed. */
export function writeAtomically(path: string, text: string): void {
  mkdirSync(dirname(path), { recursive: true });
  const draft = `${path}.${randomUUID().slice(0, 8)}.tmp`;
  try {
    writeFileSync(draft, text);
    renameSync(draft, path);
  } catch (error) {
    rmSync(draft, { force: true });
    throw error;
  }
}

/** A short, stable digest of a value's JSON. */
export function fingerprint(value: unknown): string {
  return createHash('sha256').update(JSON.stringify(value)).digest('hex').slice(0, 32);
}

/** An id as a file name that is safe, and distinct from other ids, on every file system. */
export function fileName(id: string): string {
  if (/^[a-z0-9][a-z0-9_-]{0,59}$/.test(id)) return id;
  return `${id.replace(/[^\w-]+/g, '-').slice(0, 50)}-${fingerprint(id).slice(0, 8)}`;
}
