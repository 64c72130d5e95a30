import { closeSync, type Dirent, openSync, readdirSync, readSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { counted } from '../../core/counted.ts';
import type { Dataset } from '../../core/dataset.ts';
import { InputError, messageOf } from '../../core/errors.ts';
import { NoTranscript } from '../importers/index.ts';
import { withUniqueIds } from '../unique-ids.ts';
import { someOf } from '../values.ts';

type Contents = Omit<Dataset, 'source'>;

const DATA_NAME = /\.(jsonl?|ndjson|ya?ml|traj|[ct]sv)$/i;
const NEVER_LOGS = /^(\.git|node_modules|__MACOSX)$|^\._/;
/** What tells a damaged transcript or dataset from some other file that cannot be read. */
const TELLTALE =
  /"(?:role|messages|sessionId|parentUuid|payload|traj|trajectory|history|speaker|haystack_\w+|qas?|probes)"\s*:|^[\s{-]*(?:role|sessions|questions):/m;
const NAMED = 5;

function unreadable(place: string, error: unknown): InputError {
  const cause = `this cannot be read (${messageOf(error)}).`;
  return new InputError({ place, cause, remedy: 'Check its permissions, or move it away.' });
}

/** Every entry but the folders that are entered, ordered by code unit, and so alike in any locale. */
function entriesUnder(root: string, within = ''): { name: string; entry: Dirent }[] {
  let entries: Dirent[];
  try {
    entries = readdirSync(join(root, within), { withFileTypes: true });
  } catch (error) {
    throw unreadable(join(root, within), error);
  }
  return entries
    .sort((a, b) => (a.name < b.name ? -1 : 1))
    .flatMap((entry) => {
      const name = join(within, entry.name);
      const enters = entry.isDirectory() && !NEVER_LOGS.test(entry.name);
      return enters ? entriesUnder(root, name) : [{ name, entry }];
    });
}

/** The ASCII of a file's start, whether it is UTF-8 or UTF-16. */
function headOf(path: string): string {
  try {
    const bytes = Buffer.alloc(65_536);
    const file = openSync(path, 'r');
    const length = readSync(file, bytes);
    closeSync(file);
    return bytes.toString('latin1', 0, length).replace(/[^\n -~]/g, '');
  } catch (error) {
    throw unreadable(path, error);
  }
}

function tryFile(path: string, read: (path: string) => Contents): Contents | undefined {
  const head = headOf(path);
  const isTable = /\.[ct]sv$/i.test(path);
  const telling = isTable
    ? /^(?=.*(?:question|query|prompt)).*[,;]/im.test(head.slice(0, 2000))
    : TELLTALE.test(head);
  if (!DATA_NAME.test(path) && !(telling && /^\s*(\[\s*)*\{\s*"/.test(head))) return undefined;
  try {
    return read(path);
  } catch (error) {
    if (error instanceof NoTranscript || (error instanceof InputError && !telling))
      return undefined;
    throw error;
  }
}

/** Adds up the notes that differ only in their count, and names a few of the rest. */
function mergeNotes(files: readonly { name: string; notes: string[] }[]): string[] {
  const totals = new Map<string, number>();
  const others: string[] = [];
  for (const { name, notes } of files) {
    for (const note of notes) {
      const read = /^Read ([\d,]+) conversations? as (.+)\.$/.exec(note);
      const [, what, count] = read
        ? [note, `Conversations read as ${read[2]}`, read[1]]
        : (/^(.+): ([\d,]+)\.$/.exec(note) ?? []);
      if (!what || !count) others.push(`${name}: ${note}`);
      else totals.set(what, (totals.get(what) ?? 0) + Number(count.replaceAll(',', '')));
    }
  }
  const more = others.length - NAMED;
  return [
    ...[...totals].map(([what, count]) => `${what}: ${count}.`),
    ...others.slice(0, NAMED),
    ...(more > 0
      ? [`${counted(more, 'more note')} on single files: \`check\` a file for its own.`]
      : []),
  ];
}

/** Reads every transcript and dataset file under a folder, apart from the file `except`. */
export function readTranscriptFolder(
  folder: string,
  { read, except }: { read(path: string): Contents; except?: string },
): Contents {
  const files: (Contents & { name: string })[] = [];
  const [skipped, links]: [string[], string[]] = [[], []];
  for (const { name, entry } of entriesUnder(folder)) {
    const path = join(folder, name);
    if (except && resolve(path) === resolve(except)) continue;
    const contents = entry.isFile() && !NEVER_LOGS.test(entry.name) && tryFile(path, read);
    if (contents) files.push({ name, ...contents });
    else (entry.isSymbolicLink() ? links : skipped).push(entry.name);
  }
  const listed = (what: string, names: string[]): string[] =>
    names.length > 0 ? [`${what}: ${names.length} (${someOf(names, NAMED)}).`] : [];
  const left = [
    ...listed('Skipped as no transcript', skipped),
    ...listed('Links not followed', links),
  ];
  if (files.length === 0) {
    throw new InputError({
      place: folder,
      cause: ['this folder holds no transcript or dataset file.', ...left].join(' '),
      remedy: 'Check the path, or name one file to see why it is not read.',
    });
  }
  const { sessions, notes } = withUniqueIds(files.flatMap((file) => file.sessions));
  return {
    sessions,
    notes: [`Read ${counted(files.length, 'file')}.`, ...mergeNotes(files), ...left, ...notes],
  };
}
