// How often the intervals are right, on simulated runs with a known truth.
import { type Random, seededRandom } from '../core/random.ts';
import { mean, type Rate, rateOf } from '../reports/stats/rate.ts';

const TRUTHS = [0.03, 0.1, 0.3, 0.5, 0.7, 0.9, 0.97];
/** How alike the probes of one session are. */
const CORRELATION = 0.15;

/** A run's results: 3 to 6 probes a session (140 on 32 sessions), correlated within it by Pólya's urn. */
export function simulate(
  sessions: number,
  truth: number,
  random: Random,
  sizes = [3, 4, 5, 6, 4, 4, 5, 4],
): { session: string; probe: string; value: number }[] {
  const weight = 1 / CORRELATION - 1;
  return Array.from({ length: sessions }, (_, session) => {
    let hits = 0;
    return Array.from({ length: sizes[session % sizes.length] ?? 0 }, (_, probe) => {
      const value = Number(random.next() < (truth * weight + hits) / (weight + probe));
      hits += value;
      return { session: `s${session}`, probe: `p${probe}`, value };
    });
  }).flat();
}

/** The lowest coverage over the true rates, and the mean width. */
export function coverage(sessions: number, runs: number): { worst: number; width: number } {
  const random = seededRandom(sessions);
  const byTruth = TRUTHS.map((truth) => {
    const intervals = Array.from(
      { length: runs },
      () => (rateOf(simulate(sessions, truth, random)) as Rate).interval,
    );
    return {
      covered: mean(intervals.map(([low, high]) => Number(low <= truth && truth <= high))),
      width: mean(intervals.map(([low, high]) => high - low)),
    };
  });
  return {
    worst: Math.min(...byTruth.map(({ covered }) => covered)),
    width: mean(byTruth.map(({ width }) => width)),
  };
}

if (process.argv[1] === import.meta.filename) {
  for (const sessions of [3, 8, 32]) console.log(`${sessions} sessions`, coverage(sessions, 2000));
}
