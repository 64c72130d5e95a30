import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { type Score, scoreOf } from '../assertions/score.ts';
import { type Bundle, type Manifest, type Replay, RUN_VERSION } from '../core/bundle.ts';
import { InputError } from '../core/errors.ts';
import { paths } from '../core/run-folder.ts';
import { readStored } from '../core/stored.ts';

export interface Cell extends Bundle {
  score: Score;
}

export interface SavedRun {
  manifest: Manifest;
  /** In the order of the manifest, whatever order they finished in. */
  cells: Cell[];
  replays: Replay[];
  /** How many of the manifest's cells have no bundle. */
  missing: number;
}

export function loadRun(dir: string): SavedRun {
  if (!existsSync(join(dir, paths.manifest))) {
    const remedy = "Name a run's folder, such as runs/latest.";
    throw new InputError({ place: dir, cause: `there is no ${paths.manifest} here.`, remedy });
  }
  const read = <T>(path: string, needed: (keyof T & string)[]): T[] =>
    existsSync(join(dir, path)) ? [readStored<T>(join(dir, path), RUN_VERSION, needed)] : [];
  const manifest = readStored<Manifest>(join(dir, paths.manifest), RUN_VERSION, [
    'presets',
    'sessions',
    'trials',
    'prices',
    'model',
  ]);
  const trials = manifest.presets.flatMap(({ name: preset }) =>
    manifest.sessions.flatMap(({ id: session, probes }) =>
      Array.from({ length: manifest.trials }, (_, index) => ({
        preset,
        session,
        probes,
        trial: index + 1,
      })),
    ),
  );
  const expected = trials.flatMap((trial) =>
    trial.probes.map((id) => paths.bundle({ ...trial, probe: { id } })),
  );
  const cells = expected
    .flatMap((path) => read<Bundle>(path, ['probe', 'status', 'summaries']))
    .map((bundle) => ({ ...bundle, score: scoreOf(bundle) }));
  const replays = trials.flatMap((trial) =>
    read<Replay>(paths.replay(trial), ['trace', 'status', 'summaries']),
  );
  return { manifest, cells, replays, missing: expected.length - cells.length };
}

/** Offline, the headline is whether the fact reached the model. With a model, whether the answer used it. */
export function headlineOf({ model }: Pick<Manifest, 'model'>): 'kept' | 'recall' {
  return model === 'reader' ? 'kept' : 'recall';
}

/** The cells that count toward kept and recall: a fault is no result, and an unanswerable probe has no fact. */
export function isScored({ status, probe }: Cell): boolean {
  return (status === 'ok' || status === 'overflow') && probe.type !== 'unanswerable';
}

/** A scored cell's result as 1 or 0, or null where it cannot be known. */
export function measure(cell: Cell, metric: 'kept' | 'recall'): number | null {
  const value = metric === 'kept' ? cell.kept : cell.score.recall;
  return value === null ? null : Number(value);
}
