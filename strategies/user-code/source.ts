import { parse, resolve } from 'node:path';
import { z } from 'zod';

const PYTHON = /^(.*\.py)(?::(\w*))?$/;

/** A module's path, or a Python file's, with one of its functions after a colon, or an address. */
export const OWN_PATH = /^[hH][tT][tT][pP][sS]?:\/\/|\.([cm]?[jt]s|[jt]sx|py(:\w*)?)$/;

export const ownSettings = z.strictObject({
  timeout: z.number().positive().optional().describe('Seconds for one call, less the model’s'),
});

export interface Source {
  path: string;
  python: boolean;
  /** The Python function. */
  member?: string;
}

export function sourceOf(reference: string, baseDir: string): Source {
  const [, file, member] = PYTHON.exec(reference) ?? [];
  return { path: resolve(baseDir, file ?? reference), python: !!file, member };
}

export function nameOf({ path, member }: Source): string {
  return parse(path).name + (member ? `.${member}` : '');
}
