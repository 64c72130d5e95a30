import { basename } from 'node:path';
import type { Dataset, Session } from '../core/dataset.ts';
import { InputError } from '../core/errors.ts';
import { fingerprint } from '../core/io/files.ts';
import type { Manifest, Mode } from '../core/records/bundle.ts';
import { checkDataset } from '../datasets/check/check.ts';
import { describeCredentials, findCredentials } from '../datasets/check/credentials.ts';
import { isBundled, loadDataset, readPath } from '../datasets/load.ts';
import { type Note, noteText } from '../datasets/notes.ts';
import { addProbes } from '../datasets/probes/add-probes.ts';
import { withUniqueIds } from '../datasets/unique-ids.ts';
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

async function loadSource(source: string, baseDir: string): Promise<Dataset> {
  if (isBundled(source)) return loadDataset(source);
  const given = await readPath(source, { baseDir });
  const added = await addProbes(given.sessions, {});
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
  return { ...dataset, notes };
}

/** With no probes, only the recorded calls are left to measure. */
const hasCalls = ({ messages }: Session): boolean =>
  messages
    .filter(({ role }) => role !== 'system')
    .some(({ role }, index) => role === 'assistant' && index > 0);

/** `own` names the sessions that are not bundled. */
export async function loadSessions(
  sources: string[],
  baseDir: string,
  mode: Mode,
): Promise<{ sessions: Map<string, Session>; own: Set<string>; notes: string[] }> {
  const loaded: Session[][] = [];
  /** A session may be renamed or copied below, but it keeps its list of probes. */
  const bundled = new Set<Session['probes']>();
  const notes = [];
  for (const source of new Set(sources)) {
    const dataset = await loadSource(source, baseDir);
    if (dataset.notes.length > 0) notes.push(`${basename(source)}: ${dataset.notes.join(' ')}`);
    const isOwn = !isBundled(source);
    const measurable = dataset.sessions.filter(
      (session) => session.probes.length > 0 || (isOwn && mode === 'replay' && hasCalls(session)),
    );
    if (!isOwn) for (const { probes } of measurable) bundled.add(probes);
    loaded.push(measurable);
  }
  const unique = withUniqueIds(loaded.flat());
  notes.push(...unique.notes);
  const sessions = new Map(unique.sessions.map((session) => [session.id, session]));
  const own = new Set(unique.sessions.flatMap(({ id, probes }) => (bundled.has(probes) ? [] : id)));
  if (sessions.size > 0) return { sessions, own, notes };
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
