import { addSpend } from '../../core/records/bundle.ts';
import type { SavedRun } from '../saved-run.ts';
import { groups, sum } from './rate.ts';
import { isControl } from './served.ts';
import type { SessionCost } from './session-cost.ts';

/** One preset's cost on a set of sessions that it finished, so that presets are held to the same ones. */
export interface ComparedCost {
  sessions: number;
  perTurnUsd: number;
  cachedShare: number;
  /** With the estimated price of fetching missed text again. Null where needs were not measured. */
  withMisses: { perTurnUsd: number; range: [number, number]; callsPerTurn: number } | null;
}

export interface Comparison {
  /** The sessions that all presets finished, but for any preset that would leave under half of them. */
  shared: Set<string>;
  /** All but those that nothing fits: even recency overflowed, and no other preset finished. */
  fitting: Set<string>;
}

/** The sessions of which a preset finished every trial. */
export function finishedBy({ replays, manifest }: SavedRun, preset: string): Set<string> {
  const done = replays.filter((replay) => replay.preset === preset && replay.status === 'ok');
  return new Set(
    groups(done, ({ session }) => session)
      .filter((trials) => trials.length === manifest.trials)
      .map(([{ session }]) => session),
  );
}

export function comparisonOf(run: SavedRun): Comparison {
  const { presets, sessions } = run.manifest;
  const real = presets.filter((preset) => !isControl(preset) && preset.builtIn !== 'no_history');
  const finished = (real.length > 0 ? real : presets)
    .map(({ name }) => finishedBy(run, name))
    .sort((a, b) => b.size - a.size);
  const [most = new Set<string>()] = finished;
  let shared = most;
  for (const own of finished) {
    const both = [...shared].filter((session) => own.has(session));
    if (both.length * 2 >= most.size) shared = new Set(both);
  }
  const recency = presets.find(({ builtIn }) => builtIn === 'recency')?.name;
  const tooLarge = new Set(
    run.replays
      .filter(({ preset, status }) => preset === recency && status === 'overflow')
      .map(({ session }) => session),
  );
  const fitting = sessions
    .filter(({ question }) => !question)
    .map(({ id }) => id)
    .filter((id) => !tooLarge.has(id) || finished.some((own) => own.has(id)));
  return { shared, fitting: new Set(fitting) };
}

/** `costs` are one preset's on one sheet. Null unless it has one for every trial of these sessions. */
export function costOver(
  costs: readonly SessionCost[],
  sessions: ReadonlySet<string>,
  trials: number,
): ComparedCost | null {
  const own = costs.filter(({ replay }) => sessions.has(replay.session));
  const total = addSpend(...own.map(({ costUsd }) => costUsd));
  const turns = sum(own.map((cost) => cost.turns));
  if (total === null || turns === 0 || own.length < sessions.size * trials) return null;
  const refetches = own.flatMap(({ refetch }) => refetch ?? []);
  const perTurnWith = (part: 'usd' | 'low' | 'high'): number =>
    (total + sum(refetches.map((refetch) => refetch[part]))) / turns;
  return {
    sessions: sessions.size,
    perTurnUsd: total / turns,
    cachedShare:
      sum(own.map(({ cachedTokens }) => cachedTokens ?? 0)) /
      sum(own.map(({ inputTokens }) => inputTokens)),
    withMisses:
      refetches.length === own.length
        ? {
            perTurnUsd: perTurnWith('usd'),
            range: [perTurnWith('low'), perTurnWith('high')],
            callsPerTurn: sum(refetches.map(({ calls }) => calls)) / turns,
          }
        : null,
  };
}
