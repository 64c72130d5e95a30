import { accessSync, constants, type Dirent, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { counted } from '../../core/counted.ts';
import { InputError, messageOf } from '../../core/errors.ts';
import { entriesUnder } from '../../core/io/files.ts';
import { OutOfRoom } from '../../core/io/memory.ts';
import { headOf, unpackedName } from '../../core/io/read-bytes.ts';
import { MOST_BYTES } from '../../core/io/read-text.ts';
import { NoTranscript } from '../importers/index.ts';
import type { Contents, Note } from '../notes.ts';
import { withUniqueIds } from '../unique-ids.ts';
import { someOf } from '../values.ts';

const DATA_NAME = /\.(jsonl?|ndjson|ya?ml|traj|[ct]sv)$/i;
const NEVER_LOGS = /^(\.git|node_modules|__MACOSX)$|^\._/;
/** What tells a damaged transcript or dataset from some other file that cannot be read. */
const TELLTALE =
  /"(?:role|messages|sessionId|parentUuid|payload|traj|trajectory|history|speaker|haystack_\w+|qas?|probes|contents|parts|conversations|steps|resourceSpans|(?:span|trace)(?:Id|_id)|run_type)"\s*:|^[\s{-]*(?:role|sessions|questions):/m;
const NAMED = 5;
const UNREAD_NAMED = 20;

type Read = (path: string) => Promise<Contents>;

/** Gives nothing for a file that is no transcript, and throws for one that is damaged. */
export async function tryFile(path: string, read: Read): Promise<Contents | undefined> {
  const name = unpackedName(path);
  // The ASCII of the file's start, whether it is UTF-8 or UTF-16.
  const head = (await headOf(path)).replace(/[^\n -~]/g, '');
  const telling = /\.[ct]sv$/i.test(name)
    ? /^(?=.*(?:question|query|prompt)).*[,;]/im.test(head.slice(0, 2000))
    : TELLTALE.test(head);
  if (!DATA_NAME.test(name) && !(telling && /^\s*(\[\s*)*\{\s*"/.test(head))) return undefined;
  try {
    return await read(path);
  } catch (error) {
    if (error instanceof OutOfRoom || !(error instanceof InputError)) throw error;
    const mayBeLog = name !== path || /\.(jsonl|ndjson)$/i.test(name);
    const { size } = statSync(path);
    const isDamaged = telling || size > MOST_BYTES || (mayBeLog && size > 0);
    if (error instanceof NoTranscript || !isDamaged) return undefined;
    throw error;
  }
}

function canList(folder: string): boolean {
  try {
    accessSync(folder, constants.R_OK | constants.X_OK);
    return true;
  } catch {
    return false;
  }
}

/** What lies under a folder. One that cannot be entered counts as data, so that reading it gives the reason. */
export function entriesOf(folder: string): { name: string; entry: Dirent; isData: boolean }[] {
  const enters = (own: string, name: string): boolean =>
    !NEVER_LOGS.test(own) && canList(join(folder, name));
  return entriesUnder(folder, enters).map(({ path: name, entry }) => ({
    name,
    entry,
    isData: (entry.isFile() || entry.isDirectory()) && !NEVER_LOGS.test(entry.name),
  }));
}

/** An error's place and cause, with the file named from the folder. */
export function reasonFor(error: unknown, { name, path }: { name: string; path: string }): string {
  const [line = ''] = messageOf(error).split('\n');
  const reason = line.startsWith(path) ? name + line.slice(path.length) : `${name} ${line}`;
  return reason.replace('  ', ' ').replace(/\.$/, '');
}

/** Adds up the counts, the formats first, and names a few of the other notes. */
export function mergeNotes(files: readonly { name: string; notes: Note[] }[]): Note[] {
  const totals = new Map<string, { count: number; places: string[] }>();
  const others: string[] = [];
  for (const { name, notes } of files) {
    for (const note of notes) {
      if (typeof note === 'string') others.push(`${name}: ${note}`);
      else {
        const total = totals.get(note.what) ?? { count: 0, places: [] };
        total.count += note.count;
        if (note.where) total.places.push(`${name} ${note.where}`);
        totals.set(note.what, total);
      }
    }
  }
  const isFormat = (what: string): number => Number(what.startsWith('Conversations read as'));
  const ordered = [...totals].sort(([a], [b]) => isFormat(b) - isFormat(a));
  const more = others.length - NAMED;
  return [
    ...ordered.map(([what, { count, places }]) => ({
      what,
      count,
      ...(places.length > 0 && { where: someOf(places, NAMED, '; ') }),
    })),
    ...others.slice(0, NAMED),
    ...(more > 0
      ? [`${counted(more, 'more note')} on single files: \`check\` a file for its own.`]
      : []),
  ];
}

/** Reads every transcript and dataset file under a folder, apart from the file `except`. */
export async function readTranscriptFolder(
  folder: string,
  { read, except }: { read: Read; except?: string },
): Promise<Contents> {
  const files: (Contents & { name: string })[] = [];
  const [skipped, links, unread]: [string[], string[], string[]] = [[], [], []];
  for (const { name, entry, isData } of entriesOf(folder)) {
    const path = join(folder, name);
    if (except && resolve(path) === resolve(except)) continue;
    try {
      const contents = isData && (await tryFile(path, read));
      if (contents) files.push({ name, ...contents });
      else (entry.isSymbolicLink() ? links : skipped).push(entry.name);
    } catch (error) {
      if (error instanceof OutOfRoom) throw error;
      unread.push(reasonFor(error, { name, path }));
    }
  }
  const listed = (what: string, names: string[], most = NAMED, separator = ', '): string[] =>
    names.length > 0 ? [`${what}: ${names.length} (${someOf(names, most, separator)}).`] : [];
  const left = [
    ...listed('WARNING, files that could not be read', unread, UNREAD_NAMED, '; '),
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
    ...(files.some(({ raw }) => raw) && { raw: true }),
    notes: [`Read ${counted(files.length, 'file')}.`, ...mergeNotes(files), ...left, ...notes],
  };
}
