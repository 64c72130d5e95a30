import { basename } from 'node:path';
import type { Manifest } from '../core/bundle.ts';
import type { Dataset, Session } from '../core/dataset.ts';
import { InputError } from '../core/errors.ts';
import { fingerprint } from '../core/files.ts';
import type { Model } from '../core/model.ts';
import { loadSheets } from '../core/price-file.ts';
import { findSheet, type PriceSheet, scaleFor } from '../core/prices.ts';
import { addProbes } from '../datasets/add-probes.ts';
import { checkDataset } from '../datasets/check.ts';
import { describeCredentials, findCredentials } from '../datasets/credentials.ts';
import { isBundled, isLab, loadDataset } from '../datasets/load.ts';
import { withUniqueIds } from '../datasets/unique-ids.ts';
import { openJudge } from '../graders/open-judge.ts';
import { openModel } from '../models/open-model.ts';
import type { Run } from '../providers/run.ts';
import { openEmbedder, openReranker } from '../retrieval/models.ts';
import { cacheDirOf, type Settings } from './settings.ts';
import { budgetFor, stoppingWhenDenied } from './spending.ts';

const OFFLINE_PRICES = ['deepseek-flash', 'claude-sonnet-5-5'];
const OFFLINE_WINDOW = 1_000_000;
const MOST_COUNTS = 8;

/** Everything that a run's settings come to, checked before any cell starts. */
export interface Plan {
  settings: Settings;
  run: Run;
  judge?: Model;
  datasets: string[];
  sessions: Map<string, Session>;
  shard?: Manifest['shard'];
  prices: PriceSheet[];
  notes: string[];
}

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
function withFewCounts(notes: readonly string[]): string[] {
  const counts = notes.filter((note) => /: [\d,]+\.$/.test(note));
  if (counts.length <= MOST_COUNTS) return [...notes];
  const rest = `\`context-evals check\` lists ${counts.length} counts of what was read, skipped or repaired.`;
  return [...notes.filter((note) => !counts.includes(note)), rest];
}

async function loadSource(source: string, baseDir: string): Promise<Dataset> {
  if (isBundled(source)) return loadDataset(source);
  const given = await loadDataset(source, { baseDir, plant: 0 });
  const added = await addProbes(given.sessions, {});
  const dataset = { ...given, sessions: added.sessions };
  const editable =
    'To read and edit the probes, write them out with `context-evals import FILE --out mine.yaml`.';
  const notes = [
    ...withFewCounts(given.notes),
    ...added.notes,
    ...(added.notes.length > 0 ? [editable] : []),
    ...credentialWarning(given.sessions),
    ...doubtsAbout(dataset),
  ];
  return { ...dataset, notes };
}

async function loadSessions(
  sources: string[],
  baseDir: string,
): Promise<Pick<Plan, 'sessions' | 'notes'>> {
  const loaded: Session[][] = [];
  const notes = [];
  for (const source of new Set(sources)) {
    const dataset = await loadSource(source, baseDir);
    if (dataset.notes.length > 0) notes.push(`${basename(source)}: ${dataset.notes.join(' ')}`);
    loaded.push(dataset.sessions.filter(({ probes }) => probes.length > 0));
  }
  const unique = withUniqueIds(loaded.flat());
  notes.push(...unique.notes);
  const sessions = new Map(unique.sessions.map((session) => [session.id, session]));
  if (sessions.size > 0) return { sessions, notes };
  throw new InputError({
    place: sources.join(', '),
    cause: 'there is nothing to ask.',
    remedy: 'Add a probe to a session.',
  });
}

/** Every nth session. All shards of a dataset have the same `whole`, which is how a merge knows them. */
function shardOf(
  sessions: Plan['sessions'],
  shard: Settings['shard'],
): Pick<Plan, 'sessions' | 'shard'> {
  if (!shard) return { sessions };
  if (shard.total > sessions.size) {
    const cause = `${sessions.size} sessions cannot fill ${shard.total} shards.`;
    throw new InputError({ place: 'shard:', cause, remedy: `Use ${sessions.size} or fewer.` });
  }
  const own = [...sessions].filter((_, position) => position % shard.total === shard.index - 1);
  return {
    sessions: new Map(own),
    shard: { ...shard, whole: fingerprint([...sessions.values()].map(fingerprint)) },
  };
}

async function openModels(
  settings: Settings,
  basePath: string,
): Promise<Pick<Run, 'model' | 'embedder' | 'reranker'> & Pick<Plan, 'judge'>> {
  if (settings['dry-run']) return { model: await openModel('reader') };
  const { model: id = 'reader', embeddings, reranker } = settings;
  const cacheDir = cacheDirOf(settings);
  const where = { cacheDir, basePath, budget: budgetFor(settings, [id, settings.judge]) };
  const judge = await openJudge({ ...settings, ...where });
  return {
    model: stoppingWhenDenied(await openModel(id, { baseUrl: settings['base-url'], ...where })),
    judge: judge && stoppingWhenDenied(judge),
    embedder: embeddings
      ? await openEmbedder(embeddings, { baseUrl: settings['embeddings-base-url'], cacheDir })
      : undefined,
    reranker: reranker ? await openReranker(reranker, { cacheDir }) : undefined,
  };
}

export async function makePlan(settings: Settings, configDir: string): Promise<Plan> {
  const { model: id = 'reader', datasets = ['sessions', 'tutor'] } = settings;
  const mode =
    settings.mode ?? (datasets.every((source) => isLab(source, configDir)) ? 'once' : 'replay');
  const offline = id === 'reader';
  if (offline && settings['base-url'] && !settings.model && !settings.judge) {
    throw new InputError({
      place: 'base-url:',
      cause: 'no model is named.',
      remedy: 'Add one, such as --model openai:NAME.',
    });
  }
  const sheet = findSheet(id);
  const names = settings.prices ?? (offline ? OFFLINE_PRICES : sheet ? [sheet.id] : []);
  const prices = loadSheets(names, configDir);
  const models = await openModels(settings, configDir);
  const { sessions, notes } = await loadSessions(datasets, configDir);
  const window = settings.window ?? sheet?.window;
  if (!window && !offline) {
    notes.push(
      `The window of ${id} is unknown, so overflows show only where its server reports them. Set it with --window.`,
    );
  }
  const all = [...sessions.values()];
  if (id.startsWith('promptfoo:') && all.some(({ corpus }) => corpus)) {
    notes.push('A promptfoo: model is offered no tools, so it cannot search the corpus.');
  }
  if (
    mode === 'live' &&
    all.some(({ corpus, messages }) => !corpus && messages.some(({ role }) => role === 'tool'))
  ) {
    notes.push(
      'In mode live, recorded tools cannot run, so a fact that came from one never enters the conversation.',
    );
  }
  const { judge, ...used } = models;
  const run = {
    ...used,
    mode,
    window: window ?? OFFLINE_WINDOW,
    scale: scaleFor(id),
    prices: prices[0],
  };
  return {
    settings,
    run,
    judge,
    datasets: datasets.map((source) => basename(source)),
    ...shardOf(sessions, settings.shard),
    prices,
    notes,
  };
}
