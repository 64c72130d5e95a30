import { existsSync, statSync } from 'node:fs';
import { isAbsolute, join } from 'node:path';
import type { Dataset } from '../core/dataset.ts';
import { InputError, suggest } from '../core/errors.ts';
import { isDatasetFile, readDatasetFile } from './files/dataset-file.ts';
import { readSourceFile } from './files/document.ts';
import { isLabFolder, readLabFolder } from './files/lab-folder.ts';
import { readQaCsv } from './files/qa-csv.ts';
import { isSquad, readSquad } from './files/squad.ts';
import { readTranscriptFolder } from './files/transcript-folder.ts';
import { importTranscript } from './importers/index.ts';
import { addProbes, checkCounts, type ProbeOptions } from './probes/add-probes.ts';
import { questionSession } from './questions.ts';

export interface LoadOptions extends ProbeOptions {
  /** The folder that a relative path starts from; default the working directory. */
  baseDir?: string;
  /** A file to leave out of a folder, as it is about to be replaced. */
  except?: string;
}

type Contents = Omit<Dataset, 'source'>;

const BUNDLED = new Map<string, () => Promise<Contents>>([
  [
    'sessions',
    async () => ({
      sessions: (await import('./generators/sessions/index.ts')).buildSessions(),
      notes: [],
    }),
  ],
  [
    'tutor',
    async () => ({
      sessions: await (await import('./generators/tutor.ts')).buildTutor(),
      notes: [],
    }),
  ],
  [
    'tutor-questions',
    async () => ({
      sessions: await (await import('./generators/tutor.ts')).buildTutor({ sessions: false }),
      notes: [],
    }),
  ],
  ['lab', async () => readLabFolder(join(import.meta.dirname, 'lab'))],
  [
    'long-context',
    async () => ({
      sessions: (await import('./generators/long-context/index.ts')).buildLongContext(),
      notes: [],
    }),
  ],
  [
    'small-window',
    async () => ({
      sessions: (await import('./generators/small-window.ts')).buildSmallWindow(),
      notes: [],
    }),
  ],
]);

export const isBundled = (source: string): boolean => BUNDLED.has(source);

/** Whether the source is the bundled lab, or a folder in its layout. */
export function isLab(source: string, baseDir?: string): boolean {
  return isBundled(source) ? source === 'lab' : isLabFolder(pathOf(source, baseDir));
}

/** Loads a bundled dataset, a file or a folder, and gives probes to the sessions that have none. */
export async function loadDataset(source: string, options: LoadOptions = {}): Promise<Dataset> {
  checkCounts(options);
  const build = BUNDLED.get(source);
  const contents = build ? await build() : readPath(source, options);
  const { sessions, notes } = await addProbes(contents.sessions, options);
  return { source, sessions, notes: [...contents.notes, ...notes] };
}

function pathOf(source: string, baseDir: string | undefined): string {
  return baseDir && !isAbsolute(source) ? join(baseDir, source) : source;
}

function readPath(source: string, { baseDir, except }: LoadOptions): Contents {
  const path = pathOf(source, baseDir);
  if (isLabFolder(path)) return readLabFolder(path);
  if (/^[\w-]*$/.test(source) && !existsSync(path)) {
    throw new InputError({
      place: source || '""',
      cause: 'no bundled dataset or file has this name.',
      remedy: `${suggest(source, [...BUNDLED.keys()])} Or give the path of a file.`,
    });
  }
  const isFolder = existsSync(path) && statSync(path).isDirectory();
  return isFolder ? readTranscriptFolder(path, { read: readFile, except }) : readFile(path);
}

function readFile(path: string): Contents {
  const table = readQaCsv(path);
  if (table) return table;
  const file = readSourceFile(path);
  if (isSquad(file.value)) {
    const { corpus, questions, notes } = readSquad(file);
    if (questions.length === 0) {
      const remedy = 'Give a paragraph some `qas` with answers.';
      throw new InputError({ place: path, cause: 'this holds no usable question.', remedy });
    }
    return { sessions: questions.map((question) => questionSession(question, corpus)), notes };
  }
  return isDatasetFile(file.value) ? readDatasetFile(file) : importTranscript(file);
}
