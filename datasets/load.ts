import { existsSync, statSync } from 'node:fs';
import { isAbsolute, join } from 'node:path';
import type { Dataset, Session } from '../core/dataset.ts';
import { InputError, suggest } from '../core/errors.ts';
import { readAnyFile } from './files/any-file.ts';
import { isLabFolder, readLabFolder } from './files/lab-folder.ts';
import { readTranscriptFolder } from './files/transcript-folder.ts';
import { type Contents, noteText } from './notes.ts';
import { addProbes, checkCounts, type ProbeOptions } from './probes/add-probes.ts';
import { repeatWarning } from './repeats.ts';

export interface LoadOptions extends ProbeOptions {
  /** The folder that a relative path starts from; default the working directory. */
  baseDir?: string;
  /** A file to leave out of a folder, as it is about to be replaced. */
  except?: string;
}

const BUNDLED: Record<string, () => Promise<Session[]>> = {
  sessions: async () => (await import('./generators/sessions/index.ts')).buildSessions(),
  tutor: async () => (await import('./generators/tutor.ts')).buildTutor(),
  'tutor-questions': async () =>
    (await import('./generators/tutor.ts')).buildTutor({ sessions: false }),
  lab: async () => readLabFolder(join(import.meta.dirname, 'lab')).sessions,
  'long-context': async () =>
    (await import('./generators/long-context/index.ts')).buildLongContext(),
  'small-window': async () => (await import('./generators/small-window.ts')).buildSmallWindow(),
};

export const isBundled = (source: string): boolean => Object.hasOwn(BUNDLED, source);

/** Whether the source is the bundled lab, or a folder in its layout. */
export function isLab(source: string, baseDir?: string): boolean {
  return isBundled(source) ? source === 'lab' : isLabFolder(pathOf(source, baseDir));
}

/** Loads a bundled dataset, a file or a folder, and gives probes to the sessions that have none. */
export async function loadDataset(source: string, options: LoadOptions = {}): Promise<Dataset> {
  checkCounts(options);
  const build = isBundled(source) && BUNDLED[source];
  const contents = build ? { sessions: await build(), notes: [] } : await readPath(source, options);
  const { sessions, notes } = await addProbes(contents.sessions, options);
  const repeats = build ? [] : repeatWarning(contents.sessions);
  return { source, sessions, notes: [...contents.notes.map(noteText), ...repeats, ...notes] };
}

function pathOf(source: string, baseDir: string | undefined): string {
  return baseDir && !isAbsolute(source) ? join(baseDir, source) : source;
}

/** Reads a file or a folder as it is, adding no probes. */
export async function readPath(
  source: string,
  { baseDir, except, legacy }: LoadOptions,
): Promise<Contents> {
  const path = pathOf(source, baseDir);
  if (isLabFolder(path)) return readLabFolder(path);
  if (/^[\w-]*$/.test(source) && !existsSync(path)) {
    throw new InputError({
      place: source || '""',
      cause: 'no bundled dataset or file has this name.',
      remedy: `${suggest(source, Object.keys(BUNDLED))} Or give the path of a file.`,
    });
  }
  const isFolder = existsSync(path) && statSync(path).isDirectory();
  const read = (file: string): Promise<Contents> => readAnyFile(file, { legacy });
  return isFolder ? readTranscriptFolder(path, { read, except }) : read(path);
}
