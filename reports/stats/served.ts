import type { Manifest, Replay } from '../../core/records/bundle.ts';
import { type Miss, type NeedsRecord, servedCalls } from '../../core/records/needs.ts';
import { clustersIn, hasResult, type SavedRun } from '../saved-run.ts';
import { type Difference, differenceOf } from './paired.ts';
import { groups, mean, type Observation, type Rate, rateOf, sum } from './rate.ts';

const AGE_EDGES = [5, 20, 60];
export const AGES = ['up to 5', '6 to 20', '21 to 60', 'over 60'] as const;

const EXAMPLES = 3;

export type Example = Miss & { session: string };

export interface NeedsSummary {
  /** Counts are of one trial: the mean, where there are several. */
  needs: number;
  met: number;
  /** Served calls less the other preset's, paired on the same calls. */
  againstRecency: Difference | null;
  againstFullHistory: Difference | null;
  /** By how many calls ago the text was last seen, by who wrote it, and by the tool that returned it. */
  misses: Record<'age' | 'source' | 'tool', Record<string, number>>;
  examples: Example[];
}

export const needsLead = ({ sessions }: Manifest): boolean => sessions.some(({ needy }) => needy);

/** A column to judge by, which nobody can ship. */
export const isControl = ({ builtIn }: { builtIn?: string }): boolean =>
  builtIn === 'as_recorded' || builtIn === 'oracle';

/** A replay that ended in a fault says nothing of its preset, so it has none. */
export const needsIn = (replay: Replay): NeedsRecord | undefined =>
  hasResult(replay) ? replay.needs : undefined;

/** A preset's replays that count toward its rate. Where needs lead, the bundled sessions do not. */
export function needyReplays(
  { manifest, replays }: SavedRun,
  preset: string,
): (Replay & { needs: NeedsRecord })[] {
  const needy = new Set(manifest.sessions.filter(({ needy }) => needy).map(({ id }) => id));
  return replays.filter(
    (replay): replay is Replay & { needs: NeedsRecord } =>
      replay.preset === preset &&
      (needy.size === 0 || needy.has(replay.session)) &&
      Boolean(needsIn(replay)?.calls.length),
  );
}

/** Each call that has needs, by its number as `probe`, with the share of its trials that were served. */
export function callsOf(run: SavedRun, preset: string): (Observation & { value: number })[] {
  const clusters = clustersIn(run.manifest);
  return groups(needyReplays(run, preset), ({ session }) => session).flatMap((trials) => {
    const [{ session, needs }] = trials;
    const served = trials.map((trial) => new Set(servedCalls(trial.needs)));
    return needs.calls.map((call) => ({
      session,
      cluster: clusters.get(session),
      probe: String(call),
      value: mean(served.map((calls) => Number(calls.has(call)))),
    }));
  });
}

export const servedRate = (run: SavedRun, preset: string): Rate | null =>
  rateOf(callsOf(run, preset));

/** A preset's served calls less a reference's, on the calls that both have a result for. */
export function compareServed(run: SavedRun, preset: string, reference: string): Difference | null {
  const keyOf = ({ session, probe }: Observation): string => `${probe} ${session}`;
  const references = new Map(callsOf(run, reference).map((call) => [keyOf(call), call.value]));
  return differenceOf(
    callsOf(run, preset).flatMap((call) => {
      const other = references.get(keyOf(call));
      return other === undefined ? [] : { ...call, change: call.value - other };
    }),
  );
}

/** From calls spread over the run. The misses after an overflow say nothing of what a preset drops. */
function examplesOf(run: SavedRun, preset: string): Example[] {
  const misses = needyReplays(run, preset).flatMap(({ session, needs }) =>
    needs.misses
      .filter(({ lostBy }) => lostBy !== 'overflow')
      .map((miss) => ({ session, ...miss })),
  );
  const calls = groups(misses, ({ session, call }) => `${call} ${session}`);
  const step = Math.ceil(calls.length / EXAMPLES);
  return calls.filter((_, index) => index % step === 0).map(([first]) => first);
}

export function needsSummary(
  run: SavedRun,
  { name, builtIn }: Manifest['presets'][number],
): NeedsSummary | null {
  const sessions = groups(needyReplays(run, name), ({ session }) => session);
  if (sessions.length === 0) return null;
  const misses = sessions.flatMap((trials) =>
    trials.flatMap(({ needs }) => needs.misses.map((miss) => ({ miss, share: 1 / trials.length }))),
  );
  const count = (some: typeof misses): number =>
    Number(sum(some.map(({ share }) => share)).toFixed(3));
  const by = (kindOf: (miss: Miss) => string | undefined): Record<string, number> =>
    Object.fromEntries(
      [...Map.groupBy(misses, ({ miss }) => kindOf(miss))].flatMap(([kind, same]) =>
        kind === undefined ? [] : [[kind, count(same)]],
      ),
    );
  const against = (wanted: string): Difference | null => {
    const reference = run.manifest.presets.find((other) => other.builtIn === wanted)?.name;
    return reference && reference !== name && builtIn !== 'as_recorded'
      ? compareServed(run, name, reference)
      : null;
  };
  const needs = sum(sessions.map(([first]) => first.needs.needs));
  return {
    needs,
    met: needs - count(misses),
    againstRecency: against('recency'),
    againstFullHistory: against('full_history'),
    misses: {
      age: by(({ age }) => AGES[AGE_EDGES.filter((edge) => age > edge).length]),
      source: by(({ source }) => source),
      tool: by(({ tool }) => tool),
    },
    examples: examplesOf(run, name),
  };
}
