import { existsSync } from 'node:fs';
import { isAbsolute, join } from 'node:path';
import type { Dataset } from '../core/dataset.ts';
import { InputError, suggest } from '../core/errors.ts';
import { isDatasetFile, readDatasetFile } from './dataset-file.ts';
import { readSourceFile } from './document.ts';
import { importTranscript } from './importers/index.ts';
import { isLabFolder, readLabFolder } from './lab-folder.ts';
import { MOST_FACTS, plantFacts } from './plant.ts';
import { readQaCsv } from './qa-csv.ts';
import { questionSession } from './questions.ts';
import { isSquad, readSquad } from './squad.ts';
import { counted } from './values.ts';

export interface LoadOptions {
  /** The folder that a relative path starts from; default the working directory. */
  baseDir?: string;
  /** How many facts to plant in each session that has no probes; default about 6. */
  plant?: number;
  seed?: number;
}

type Contents = Omit<Dataset, 'source'>;

const BUNDLED = new Map<string, () => Promise<Contents>>([
  [
    'sessions',
    async () => ({ sessions: (await import('./sessions/index.ts')).buildSessions(), notes: [] }),
  ],
  [
    'tutor',
    async () => ({ sessions: await (await import('./tutor/index.ts')).buildTutor(), notes: [] }),
  ],
  [
    'tutor-questions',
    async () => ({
      sessions: await (await import('./tutor/index.ts')).buildTutor({ sessions: false }),
      notes: [],
    }),
  ],
  ['lab', async () => readLabFolder(join(import.meta.dirname, 'lab'))],
  [
    'long-context',
    async () => ({
      sessions: (await import('./long-context/index.ts')).buildLongContext(),
      notes: [],
    }),
  ],
  [
    'small-window',
    async () => ({
      sessions: (await import('./small-window/index.ts')).buildSmallWindow(),
      notes: [],
    }),
  ],
]);

export const isBundled = (source: string): boolean => BUNDLED.has(source);

/** Whether the source is the bundled lab, or a folder in its layout. */
export function isLab(source: string, baseDir?: string): boolean {
  return isBundled(source) ? source === 'lab' : isLabFolder(pathOf(source, baseDir));
}

/** Loads a bundled dataset, a lab folder, a dataset file or a transcript; plants facts where none are. */
export async function loadDataset(source: string, options: LoadOptions = {}): Promise<Dataset> {
  const { baseDir, plant, seed } = options;
  if (plant !== undefined && !(Number.isInteger(plant) && plant >= 0 && plant <= MOST_FACTS)) {
    const remedy = `Give a whole number from 0 to ${MOST_FACTS}.`;
    throw new InputError({ place: 'plant', cause: `cannot plant ${plant} facts.`, remedy });
  }
  const build = BUNDLED.get(source);
  const contents = build ? await build() : readPath(source, baseDir);
  return { source, ...(plant === 0 ? contents : withPlanted(contents, { plant, seed })) };
}

function pathOf(source: string, baseDir: string | undefined): string {
  return baseDir && !isAbsolute(source) ? join(baseDir, source) : source;
}

function readPath(source: string, baseDir: string | undefined): Contents {
  const path = pathOf(source, baseDir);
  if (isLabFolder(path)) return readLabFolder(path);
  if (/^[\w-]*$/.test(source) && !existsSync(path)) {
    throw new InputError({
      place: source || '""',
      cause: 'no bundled dataset or file has this name.',
      remedy: `${suggest(source, [...BUNDLED.keys()])} Or give the path of a file.`,
    });
  }
  const table = readQaCsv(path);
  if (table) return table;
  const file = readSourceFile(path);
  if (isSquad(file.value)) {
    const { corpus, questions, notes } = readSquad(file);
    return { sessions: questions.map((question) => questionSession(question, corpus)), notes };
  }
  return isDatasetFile(file.value) ? readDatasetFile(file) : importTranscript(file);
}

function withPlanted({ sessions, notes }: Contents, { plant, seed = 1 }: LoadOptions): Contents {
  const all = sessions.map((session) =>
    session.probes.length > 0 ? session : plantFacts(session, { count: plant, seed }),
  );
  const planted = all.filter((session, index) => session !== sessions[index]);
  const probes = counted(planted.flatMap((session) => session.probes).length, 'probe');
  const said = [...notes];
  if (planted.length > 0) {
    const where = counted(planted.length, 'session');
    said.push(`Planted synthetic facts and ${probes} in ${where} that had none (seed ${seed}).`);
  }
  if (plant !== undefined && planted.length < all.length) {
    const where = counted(all.length - planted.length, 'session');
    said.push(`Planted nothing in ${where} that already had probes.`);
  }
  return { sessions: all, notes: said };
}
