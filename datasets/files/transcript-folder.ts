import { closeSync, openSync, readSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { counted } from '../../core/counted.ts';
import { InputError, messageOf } from '../../core/errors.ts';
import { entriesUnder } from '../../core/io/files.ts';
import { NoTranscript } from '../importers/index.ts';
import type { Contents, Note } from '../notes.ts';
import { withUniqueIds } from '../unique-ids.ts';
import { someOf } from '../values.ts';

const DATA_NAME = /\.(jsonl?|ndjson|ya?ml|traj|[ct]sv)$/i;
const NEVER_LOGS = /^(\.git|node_modules|__MACOSX)$|^\._/;
/** What tells a damaged transcript or dataset from some other file that cannot be read. */
const TELLTALE =
  /"(?:role|messages|sessionId|parentUuid|payload|traj|trajectory|history|speaker|haystack_\w+|qas?|probes)"\s*:|^[\s{-]*(?:role|sessions|questions):/m;
const NAMED = 5;

/** The ASCII of a file's start, whether it is UTF-8 or UTF-16. */
function headOf(path: string): string {
  try {
    const bytes = Buffer.alloc(65_536);
    const file = openSync(path, 'r');
    const length = readSync(file, bytes);
    closeSync(file);
    return bytes.toString('latin1', 0, length).replace(/[^\n -~]/g, '');
  } catch (error) {
    const cause = `this cannot be read (${messageOf(error)}).`;
    throw new InputError({ place: path, cause, remedy: 'Check its permissions, or move it away.' });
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

/** Adds up the counts, and names a few of the other notes. */
function mergeNotes(files: readonly { name: string; notes: Note[] }[]): Note[] {
  const totals = new Map<string, number>();
  const others: string[] = [];
  for (const { name, notes } of files) {
    for (const note of notes) {
      if (typeof note === 'string') others.push(`${name}: ${note}`);
      else totals.set(note.what, (totals.get(note.what) ?? 0) + note.count);
    }
  }
  const more = others.length - NAMED;
  return [
    ...[...totals].map(([what, count]) => ({ what, count })),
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
  for (const { path: name, entry } of entriesUnder(folder, (own) => !NEVER_LOGS.test(own))) {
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
