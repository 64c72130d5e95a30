import type { SavedRun } from '../saved-run.ts';
import type { Rate } from '../stats/rate.ts';

/** The widest 95% interval that a recommendation may rest on. */
export const WIDEST_INTERVAL = 0.4;
/** No fewer give such an interval at 100%, where its lower end is the nth root of 0.025. */
const FEWEST_SESSIONS = Math.ceil(Math.log(0.025) / Math.log(1 - WIDEST_INTERVAL));

/** About how many more independent sessions would narrow a rate's interval enough. */
export function sessionsWanted({ interval: [low, high], value, atMost, sessions }: Rate): number {
  // More sessions do not narrow the part that comes from results that cannot be known.
  const width = high - low - (atMost - value);
  if (width <= WIDEST_INTERVAL) return 0;
  const byScaling = value === 1 ? 0 : Math.ceil(sessions * (width / WIDEST_INTERVAL) ** 2);
  return Math.max(FEWEST_SESSIONS, byScaling) - sessions;
}

/** Why a run is not the whole of what it set out to compare, and how to get that. */
export function partOnly({ manifest, missing }: SavedRun): [string, string] | undefined {
  const { filtered, shard, finished } = manifest;
  if (filtered) return ['a filtered run', "run it whole, without promptfoo's --filter options"];
  if (shard && shard.total > 1)
    return [
      `shard ${shard.index} of ${shard.total}`,
      'merge all the shards, with context-evals report',
    ];
  if (missing > 0 || !finished)
    return ['an incomplete run', 'run it to the end, and merge every shard if it has any'];
  return undefined;
}
