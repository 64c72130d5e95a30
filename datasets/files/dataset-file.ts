import type { Corpus } from '../../core/corpus.ts';
import type { Probe, Session } from '../../core/dataset.ts';
import { InputError } from '../../core/errors.ts';
import { messageMentions } from '../../core/matching/mentions.ts';
import type { Message } from '../../core/message.ts';
import { historyFault } from '../../core/validity.ts';
import type { Contents, Note } from '../notes.ts';
import { origins } from '../origins.ts';
import { corpusBeside, readQuestion } from '../questions.ts';
import { fileSchema, parseAt, type SessionEntry, sessionSchema } from '../schema.ts';
import { type Fields, isFields, type Path, scalarText } from '../values.ts';
import { type SourceFile, undamaged } from './document.ts';

export const VERSION = 1;

type Refuse = (path: Path, cause: string, remedy: string) => InputError;

/** `given` stands in for the file's corpus, for a dataset that is built rather than read. */
export function readDatasetFile(file: SourceFile, given?: Corpus): Contents {
  const refuse: Refuse = (path, cause, remedy) =>
    new InputError({ place: file.placeOf(path), cause, remedy });
  const records = recordsOf(undamaged(file), refuse);
  const folder = records.find(({ kind }) => kind === 'corpus');
  const { corpus, notes }: { corpus?: Corpus; notes: Note[] } = folder
    ? corpusBeside(file.path, String(folder.value), file.placeOf(folder.path))
    : { corpus: given, notes: [] };
  const sessions = new Map<string, Session>();
  let names = 0;
  for (const { kind, value, path } of records.filter((record) => record.kind !== 'corpus')) {
    const id = isFields(value) ? scalarText(value.id) : undefined;
    const name = id ? `${kind} "${id}"` : `${kind} ${sessions.size + 1}`;
    const placeOf = (within: Path): string => file.placeOf([...path, ...within]);
    let session: Session;
    if (kind === 'question') session = readQuestion(value, { name, placeOf, corpus });
    else {
      const entry = parseAt(sessionSchema, value, { name, placeOf });
      session = Object.assign(toSession(entry, placeOf), corpus && { corpus });
      names += entry.messages.filter(({ role, name }) => name && role !== 'tool').length;
    }
    if (sessions.has(session.id))
      throw refuse([...path, 'id'], `two ${kind}s have the id "${session.id}".`, 'Rename one.');
    sessions.set(session.id, session);
  }
  if (sessions.size === 0) {
    throw refuse(
      [],
      'the dataset has no sessions.',
      'Add one under `sessions`, or a question under `questions`.',
    );
  }
  if (names > 0) notes.push({ what: 'Message fields "name" left out', count: names });
  return { sessions: [...sessions.values()], notes };
}

interface FileRecord {
  kind: 'session' | 'question' | 'corpus';
  value: unknown;
  path: Path;
}

/** The parts of a whole dataset, or of a list of lines that are each a session, a question or a header. */
function recordsOf(file: SourceFile, refuse: Refuse): FileRecord[] {
  const lines: { value: unknown; path: Path }[] = Array.isArray(file.value)
    ? file.value.map((value, index) => ({ value, path: [index] }))
    : [{ value: file.value, path: [] }];
  return lines.flatMap(({ value, path }): FileRecord[] => {
    if (!isFields(value)) return [{ kind: 'session', value, path }];
    checkVersion(value, (key, cause, remedy) => refuse([...path, ...key], cause, remedy));
    const { version: _version, ...rest } = value;
    if ('question' in rest) return [{ kind: 'question', value: rest, path }];
    if (['id', 'messages', 'probes'].some((key) => key in rest) && !('sessions' in rest)) {
      return [{ kind: 'session', value: rest, path }];
    }
    const placeOf = (within: Path): string => file.placeOf([...path, ...within]);
    const { sessions, questions, corpus } = parseAt(fileSchema, rest, { name: 'dataset', placeOf });
    const each = (kind: 'session' | 'question', items: unknown[]): FileRecord[] =>
      items.map((item, index) => ({ kind, value: item, path: [...path, `${kind}s`, index] }));
    const folder: FileRecord[] = corpus
      ? [{ kind: 'corpus', value: corpus, path: [...path, 'corpus'] }]
      : [];
    return [...folder, ...each('session', sessions), ...each('question', questions)];
  });
}

function checkVersion(record: Fields, refuse: Refuse): void {
  const version = Number(scalarText(record.version ?? VERSION));
  if (version !== VERSION) {
    const newer = version > VERSION;
    throw refuse(
      ['version'],
      `version ${JSON.stringify(record.version)} is ${newer ? 'newer than this release reads' : 'not a version of the dataset format'}.`,
      newer
        ? `Upgrade context-evals: this one reads version ${VERSION}.`
        : `Use \`version: ${VERSION}\`.`,
    );
  }
}

function toSession(entry: SessionEntry, placeOf: (path: Path) => string): Session {
  const refuse: Refuse = (path, cause, remedy) =>
    new InputError({ place: placeOf(path), cause: `session "${entry.id}"${cause}`, remedy });
  const messages = entry.messages.map(({ role, content = null, name: _name, ...rest }, index) => {
    const message: Message = { role, content, ...rest };
    origins.set(message, { place: () => placeOf(['messages', index]) });
    return message;
  });
  if (messages.every(({ role }) => role === 'system')) {
    throw refuse(['messages'], ' has no conversation.', 'Add a user message.');
  }
  const fault = historyFault(messages);
  if (fault) {
    const index = fault.messages[0] ?? 0;
    const remedy =
      'Give each message some content, and follow each call with a `tool` message that has its id as `tool_call_id`.';
    throw refuse(['messages', index], `, message ${index}: ${fault.cause}.`, remedy);
  }
  const probes = entry.probes.map((given, index) => {
    const refuseProbe: Refuse = (path, cause, remedy) =>
      refuse(['probes', index, ...path], `, probe "${given.id}": ${cause}`, remedy);
    if (entry.probes.findIndex(({ id }) => id === given.id) < index) {
      throw refuseProbe(['id'], 'an earlier probe has this id.', 'Rename one.');
    }
    const probe = toProbe(given, messages, refuseProbe);
    const place = (): string => placeOf(['probes', index]);
    origins.set(probe, { place, evidenceFound: !given.evidence?.length });
    return probe;
  });
  const tools = entry.tools.map(({ type, function: { strict: _strict, ...definition } }) => ({
    type,
    function: definition,
  }));
  const { id, recorded } = entry;
  for (const [number, { before, sent = [] }] of recorded?.edits?.entries() ?? []) {
    const isOutside = (run: unknown): boolean =>
      Array.isArray(run) && (run[0] > run[1] || run[1] >= before);
    if (before <= messages.length && !sent.some(isOutside)) continue;
    const remedy =
      'After adding or removing messages, correct the indexes in `recorded.edits`, or remove it.';
    throw refuse(
      ['recorded', 'edits', number],
      `: edit ${number} names messages that do not come before it.`,
      remedy,
    );
  }
  const session = { id, tools, messages, probes, ...(recorded && { recorded }) };
  origins.set(session, { place: () => placeOf([]) });
  return session;
}

function toProbe(
  given: SessionEntry['probes'][number],
  messages: Message[],
  refuse: Refuse,
): Probe {
  const last = messages.length - 1;
  const { type, expect, inferred, after = last, evidence = [] } = given;
  const range = `Indexes count from 0, so use 0 to ${last}.`;
  if (after > last) throw refuse(['after'], `\`after\` is ${after}, past the last message.`, range);
  if (messages[after + 1]?.role === 'tool') {
    const next = messages.findIndex((_, i) => i > after && messages[i + 1]?.role !== 'tool');
    const cause = `\`after: ${after}\` falls between a tool call and its results.`;
    throw refuse(['after'], cause, `Use \`after: ${next}\`, the last of those results.`);
  }
  for (const index of evidence) {
    if (index > last)
      throw refuse(['evidence'], `evidence ${index} is past the last message.`, range);
    if (index > after) {
      const cause = `evidence ${index} comes later than \`after: ${after}\`.`;
      throw refuse(['evidence'], cause, 'Ask the probe after its evidence.');
    }
  }
  if (type !== 'unanswerable' && expect.length === 0) {
    const remedy = 'Add the answer, or mark the probe `type: unanswerable`.';
    throw refuse([], 'it has no `expect`.', remedy);
  }
  if (type === 'unanswerable' && expect.length > 0) {
    throw refuse(['expect'], 'it is unanswerable, yet has `expect`.', 'Remove one or the other.');
  }
  if (inferred && type !== 'unanswerable' && evidence.length === 0) {
    const remedy = 'List the messages that the answer follows from.';
    throw refuse([], 'an inferred answer needs `evidence`.', remedy);
  }
  const found = (): number[] =>
    messages.flatMap((message, i) =>
      i <= after && messageMentions(message, expect.flat()) ? [i] : [],
    );
  const stated = [...new Set(evidence)].sort((a, b) => a - b);
  const { key_points: keyPoints, ...rest } = given;
  return {
    ...rest,
    ...(keyPoints && { keyPoints }),
    after,
    evidence: stated.length > 0 ? stated : found(),
  };
}
