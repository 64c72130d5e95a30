import { readdirSync, statSync } from 'node:fs';
import { join, parse } from 'node:path';
import { z } from 'zod';
import { counted } from '../../core/counted.ts';
import type { Session } from '../../core/dataset.ts';
import { InputError, suggest } from '../../core/errors.ts';
import { isInside } from '../../core/io/files.ts';
import type { Tag } from '../../core/message.ts';
import { createLog } from '../importers/importer.ts';
import { importTranscript } from '../importers/index.ts';
import { fromAnthropic } from '../importers/shapes/anthropic-messages.ts';
import type { Contents, Note } from '../notes.ts';
import { addPredictions } from '../probes/planted-facts.ts';
import { parseAt } from '../schema.ts';
import { isFields, type Path } from '../values.ts';
import { readDatasetFile } from './dataset-file.ts';
import { readSourceFile, type SourceFile, undamaged } from './document.ts';

const DATA_FILE = /\.(jsonl?|ya?ml)$/i;
/** What file managers and editors leave behind. */
const LITTER = /^[.~#]|~$|^(thumbs\.db|desktop\.ini)$/i;

const TAG = { error: 'Use "preserve" or "expirable".' };
const tagSchema = z
  .string(TAG)
  .trim()
  .toLowerCase()
  .pipe(z.enum(['preserve', 'expirable'], TAG));

const entriesOf = (folder: string): string[] =>
  isFolder(folder) ? readdirSync(folder).sort() : [];

function isFolder(path: string): boolean {
  try {
    return statSync(path).isDirectory();
  } catch {
    return false;
  }
}

/** An entry's path in any letter case, so that a folder reads the same on every file system. */
function entryOf(folder: string, name: string): string | undefined {
  const found = entriesOf(folder).find((entry) => entry.toLowerCase() === name);
  return found && join(folder, found);
}

/** Follows a link only within the folder, so that no dataset can send a model other files. */
function confined(folder: string, path: string): string {
  if (isInside(folder, path)) return path;
  throw new InputError({
    place: path,
    cause: "this link leads outside the dataset's folder.",
    remedy: 'Put a copy in its place.',
  });
}

/** Half a layout counts, so that it is told what it lacks. */
export function isLabFolder(path: string): boolean {
  return ['conversations', 'followons'].some((name) => isFolder(entryOf(path, name) ?? ''));
}

/** Reads `conversations/` and `followons/`, with `tags/` and planted_facts.md where they exist. */
export function readLabFolder(folder: string): Contents {
  const notes: Note[] = [];
  const conversations = filesOf(folder, 'conversations', notes);
  const followons = filesOf(folder, 'followons', notes);
  const tags = filesOf(folder, 'tags', notes);
  if (conversations.size === 0) {
    throw new InputError({
      place: join(folder, 'conversations'),
      cause: 'there is no conversation here.',
      remedy: 'Add a .json file that holds a list of Anthropic messages.',
    });
  }
  for (const [id, place] of [...followons, ...tags]) {
    if (conversations.has(id)) continue;
    const remedy = `Give it the name of its conversation. ${suggest(id, [...conversations.keys()])}`;
    throw new InputError({ place, cause: `conversations/ has no "${id}".`, remedy });
  }
  const sessions = [...conversations].map(([id, conversation]) => {
    const asked = followons.get(id);
    if (!asked) {
      const remedy = `Add followons/${id}.json, or move the conversation out of the folder.`;
      throw new InputError({ place: conversation, cause: 'it has no follow-ons.', remedy });
    }
    if (tags.size > 0 && !tags.has(id)) notes.push(`${id} has no file in tags/.`);
    return readSession(id, { conversation, followons: asked, tags: tags.get(id) }, notes);
  });
  const facts = entryOf(folder, 'planted_facts.md');
  if (facts) notes.push(...addPredictions(confined(folder, facts), sessions));
  return { sessions, notes };
}

/** The data files of one part of the layout, by name without the extension. */
function filesOf(folder: string, part: string, notes: Note[]): Map<string, string> {
  const within = entryOf(folder, part);
  const files = new Map<string, string>();
  if (!within) return files;
  for (const entry of entriesOf(confined(folder, within)).filter((name) => !LITTER.test(name))) {
    if (!DATA_FILE.test(entry)) {
      notes.push(`Skipped ${part}/${entry}, which is not a JSON or YAML file.`);
      continue;
    }
    const [id, place] = [parse(entry).name, join(within, entry)];
    if (files.has(id)) {
      const cause = `another file in ${part}/ is also named "${id}".`;
      throw new InputError({ place, cause, remedy: 'Remove or rename one.' });
    }
    files.set(id, confined(folder, place));
  }
  return files;
}

const readWhole = (path: string): SourceFile => undamaged(readSourceFile(path));

function listOf(file: SourceFile, what: string, value = file.value): unknown[] {
  if (Array.isArray(value) && value.length > 0) return value;
  throw new InputError({
    place: file.path,
    cause: Array.isArray(value) ? 'the list is empty.' : 'this is not a list.',
    remedy: `Give a list of ${what}.`,
  });
}

function readTags(path: string, count: number): Tag[] {
  const file = readWhole(path);
  const given = listOf(file, '"preserve" or "expirable", one for each message');
  if (given.length !== count) {
    throw new InputError({
      place: path,
      cause: `it has ${counted(given.length, 'tag')} for ${counted(count, 'message')}.`,
      remedy:
        "Give one for each entry in the conversation's list of messages. A system prompt counts only if it is in that list.",
    });
  }
  return given.map((tag, index) =>
    parseAt(tagSchema, tag, {
      name: `the tag of message ${index}`,
      placeOf: () => file.placeOf([index]),
    }),
  );
}

function readSession(
  id: string,
  paths: { conversation: string; followons: string; tags?: string },
  notes: Note[],
): Session {
  const file = readWhole(paths.conversation);
  const body = isFields(file.value) ? file.value : undefined;
  const what = 'Anthropic messages, or a request body with `messages`';
  const given = listOf(file, what, body?.messages);
  const log = createLog(() => file.path);
  const entries = fromAnthropic(body?.system, given, log);
  for (const note of log.notes())
    notes.push(
      typeof note === 'string' ? `${id}: ${note}` : { ...note, what: `${id}: ${note.what}` },
    );
  const tags = paths.tags ? readTags(paths.tags, given.length) : [];
  const messages = entries.map(({ message, source }) => {
    const tag = tags[source ?? -1];
    return tag ? { ...message, tag } : message;
  });
  const tools = body?.tools ? importTranscript(file).sessions[0]?.tools : [];
  const followons = readWhole(paths.followons);
  const probes = listOf(followons, 'follow-ons, each with `id`, `question` and `expect`');

  // The three files are read as one session of a dataset file, with each fault placed in its own.
  const placeOf = ([key, ...within]: Path): string => {
    if (key === 'probes') return followons.placeOf(within);
    const source = key === 'messages' ? entries[Number(within[0])]?.source : undefined;
    return file.placeOf(source == null ? [] : body ? ['messages', source] : [source]);
  };
  const value = { id, tools, messages, probes };
  return readDatasetFile({ path: file.path, value, placeOf }).sessions[0] as Session;
}
