import { basename } from 'node:path';
import type { Dataset, Session } from '../core/dataset.ts';
import { InputError } from '../core/errors.ts';
import { fingerprint } from '../core/io/files.ts';
import type { Manifest, Mode } from '../core/records/bundle.ts';
import { checkDataset } from '../datasets/check/check.ts';
import { describeCredentials, findCredentials } from '../datasets/check/credentials.ts';
import { isBundled, loadDataset, readPath } from '../datasets/load.ts';
import { type Contents, type Note, noteText } from '../datasets/notes.ts';
import { addProbes } from '../datasets/probes/add-probes.ts';
import { withUniqueIds } from '../datasets/unique-ids.ts';
import type { Baseline } from '../reports/gate/baseline.ts';
import { withoutNewcomers } from './first-edition.ts';
import type { Settings } from './settings.ts';

const MOST_COUNTS = 8;

/** A leaked or absent fact bends the figures, but the check is a heuristic, so the run goes on. */
function doubtsAbout(dataset: Dataset): string[] {
  const [first, ...rest] = checkDataset(dataset).filter(({ severity }) => severity === 'error');
  if (!first) return [];
  const more = rest.length > 0 ? ` \`context-evals check\` lists ${rest.length} more.` : '';
  return [`WARNING, the figures may be wrong: ${first.place} ${first.cause}${more}`];
}

function credentialWarning(sessions: readonly Session[]): string[] {
  const found = findCredentials(sessions);
  if (found.length === 0) return [];
  const remedy = 'To replace them, use `context-evals import --redact`.';
  return [`WARNING, ${describeCredentials(found, 3)}. ${remedy}`];
}

/** A big folder has dozens of counts of what was skipped or repaired, which would bury the result. */
function withFewCounts(notes: readonly Note[]): Note[] {
  const counts = notes.filter((note) => typeof note !== 'string' && !note.sentence && !note.where);
  if (counts.length <= MOST_COUNTS) return [...notes];
  const rest = `\`context-evals check\` lists ${counts.length} counts of what was read, skipped or repaired.`;
  return [...notes.filter((note) => !counts.includes(note)), rest];
}

/** Whether the log tells what its client really sent. */
export const recordsRequests = ({ messages, recorded }: Session): boolean =>
  Boolean(recorded?.edits?.length) || messages.some(({ usage }) => usage?.input);

/** A raw transcript, or a dataset file that was imported from one and kept what it recorded. */
export const holdsLog = ({ raw, sessions }: Contents): boolean =>
  raw || sessions.some((session) => session.recorded || recordsRequests(session));

type Source = Dataset & { isLog?: boolean; isPlanted?: boolean };

async function loadSource(source: string, baseDir: string, legacy: boolean): Promise<Source> {
  if (isBundled(source)) return loadDataset(source);
  const given = await readPath(source, { baseDir, legacy });
  const added = await addProbes(given.sessions, { legacy });
  const dataset = { source, sessions: added.sessions, notes: [] };
  const editable =
    'To read and edit the probes, write them out with `context-evals import FILE --out mine.yaml`.';
  const notes = [
    ...withFewCounts(given.notes).map(noteText),
    ...added.notes,
    ...(added.notes.length > 0 ? [editable] : []),
    ...credentialWarning(given.sessions),
    ...doubtsAbout(dataset),
  ];
  return { ...dataset, notes, isLog: holdsLog(given), isPlanted: added.notes.length > 0 };
}

/** With no probes, only the recorded calls are left to measure. */
const hasCalls = ({ messages }: Session): boolean =>
  messages
    .filter(({ role }) => role !== 'system')
    .some(({ role }, index) => role === 'assistant' && index > 0);

export interface Loaded {
  sessions: Map<string, Session>;
  /** The ids of the sessions that are not bundled. */
  own: Set<string>;
  /** Some source is a log. */
  hasLog: boolean;
  /** Some source was given probes. */
  hasPlanted: boolean;
  notes: string[];
}

/** With `legacy`, a baseline of the first release, the sessions are as that release made them. */
export async function loadSessions(
  sources: string[],
  { baseDir, mode, legacy }: { baseDir: string; mode: Mode; legacy?: Baseline },
): Promise<Loaded> {
  const datasets: Source[] = [];
  for (const source of new Set(sources))
    datasets.push(await loadSource(source, baseDir, Boolean(legacy)));
  const unique = withUniqueIds(
    datasets.flatMap(({ source, sessions }) =>
      sessions.filter(
        (session) =>
          session.probes.length > 0 ||
          (!isBundled(source) && mode === 'replay' && hasCalls(session)),
      ),
    ),
  );
  const all = legacy ? withoutNewcomers(unique.sessions, legacy) : unique.sessions;
  // A session may have been renamed, so it is known by its probes.
  const bundled = new Set(
    datasets.flatMap(({ source, sessions }) =>
      isBundled(source) ? sessions.map(({ probes }) => probes) : [],
    ),
  );
  if (all.length > 0) {
    return {
      sessions: new Map(all.map((session) => [session.id, session])),
      own: new Set(all.flatMap(({ id, probes }) => (bundled.has(probes) ? [] : id))),
      hasLog: datasets.some(({ isLog }) => isLog),
      hasPlanted: datasets.some(({ isPlanted }) => isPlanted),
      notes: [
        ...datasets.flatMap(({ source, notes }) =>
          notes.length > 0 ? `${basename(source)}: ${notes.join(' ')}` : [],
        ),
        ...unique.notes,
      ],
    };
  }
  throw new InputError({
    place: sources.join(', '),
    cause: 'there is nothing to ask.',
    remedy: 'Add a probe to a session.',
  });
}

/** Baselines hold it, so it leaves out what a log only tells of its own run, and no cell depends on. */
export function fingerprintOf(session: Session): string {
  const {
    parent: _parent,
    forkOf: _forkOf,
    edits: _edits,
    otherCalls: _calls,
    ...recorded
  } = session.recorded ?? {};
  return fingerprint({
    ...session,
    messages: session.messages.map(({ model: _model, phase: _phase, ...message }) => message),
    ...(session.recorded && { recorded }),
  });
}

/** Every nth session. All shards of a dataset have the same `whole`, which is how a merge knows them. */
export function shardOf(
  sessions: Map<string, Session>,
  shard: Settings['shard'],
): { sessions: Map<string, Session>; shard?: Manifest['shard'] } {
  if (!shard) return { sessions };
  if (shard.total > sessions.size) {
    const cause = `${sessions.size} sessions cannot fill ${shard.total} shards.`;
    throw new InputError({ place: 'shard:', cause, remedy: `Use ${sessions.size} or fewer.` });
  }
  const own = [...sessions].filter((_, position) => position % shard.total === shard.index - 1);
  return {
    sessions: new Map(own),
    shard: { ...shard, whole: fingerprint([...sessions.values()].map(fingerprintOf)) },
  };
}
