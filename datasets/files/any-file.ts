import { statSync } from 'node:fs';
import { InputError } from '../../core/errors.ts';
import { needRoom } from '../../core/io/memory.ts';
import { headOf, unpackedName } from '../../core/io/read-bytes.ts';
import { withoutClientNote } from '../importers/agents/claude-code/attachments.ts';
import { importTranscript, NoTranscript, slimRecord } from '../importers/index.ts';
import type { Contents } from '../notes.ts';
import { callIds } from '../origins.ts';
import { Bulk, marksIn } from './bulk.ts';
import { isDatasetFile, isSquad } from './detect.ts';
import { type SourceFile, undamaged, unpackSourceFile } from './document.ts';

/** Reads one file of any format that we know. `legacy` reads it as the first release did. */
export async function readAnyFile(path: string, { legacy = false } = {}): Promise<Contents> {
  // A pipe can be read only once.
  const isPipe = isStream(path);
  const table = (await mayBeTable(path, isPipe)) && (await import('./qa-csv.ts')).readQaCsv(path);
  if (table) return table;
  const needed = new Set<number>();
  for (;;) {
    const bulk = new Bulk((length) => isPipe || needed.has(length));
    const contents = await readLightly(path, bulk, legacy);
    // Base64 that is no attachment, such as a tool's argument, is part of the conversation.
    const before = needed.size;
    if (bulk.dropped > 0) marksIn(contents, needed);
    if (needed.size === before) return contents;
  }
}

async function readLightly(path: string, bulk: Bulk, legacy: boolean): Promise<Contents> {
  const file = await unpackSourceFile(path, (record) =>
    bulk.lighten(slimRecord(legacy ? withoutClientNote(record) : record)),
  );
  // An importer may copy each repeat of a shared string, for which it can use all the spare heap.
  needRoom(bulk.saved / 2, path);
  const contents = await contentsOf(file);
  if (legacy) billInEachFile(contents);
  needRoom(0, path);
  return contents;
}

/** The first release left a call's usage in every fork that repeats it, and fingerprinted it there. */
function billInEachFile({ sessions }: Contents): void {
  for (const { usage } of sessions.flatMap(({ messages }) => messages))
    if (usage) callIds.delete(usage);
}

function isStream(path: string): boolean {
  try {
    return !statSync(path).isFile();
  } catch {
    return false;
  }
}

async function mayBeTable(path: string, isPipe: boolean): Promise<boolean> {
  const name = unpackedName(path);
  if (/\.[ct]sv$/i.test(name)) return true;
  if (isPipe || name !== path || /\.(jsonl?|ndjson|ya?ml)$/i.test(name)) return false;
  return !/^[^!-~]*[[{]/.test(await headOf(path));
}

/** The readers of datasets are loaded on demand, since they take longer to load than a log does to read. */
async function contentsOf(file: SourceFile): Promise<Contents> {
  if (isSquad(file.value)) {
    const { readSquad } = await import('./squad.ts');
    const { questionSession } = await import('../questions.ts');
    const { corpus, questions, notes } = readSquad(undamaged(file));
    if (questions.length === 0) {
      const remedy = 'Give a paragraph some `qas` with answers.';
      throw new InputError({ place: file.path, cause: 'this holds no usable question.', remedy });
    }
    return { sessions: questions.map((question) => questionSession(question, corpus)), notes };
  }
  if (isDatasetFile(file.value)) return (await import('./dataset-file.ts')).readDatasetFile(file);
  try {
    return { ...importTranscript(file), raw: true };
  } catch (error) {
    throw error instanceof NoTranscript ? (file.damage?.error ?? error) : error;
  }
}
