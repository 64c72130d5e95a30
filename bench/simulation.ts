// How often the intervals and the sampled gate are right, on simulated runs with a known truth.
import { type Random, seededRandom } from '../core/random.ts';
import { type Change, judgeDrops } from '../reports/stats/paired.ts';
import { mean, type Rate, rateOf } from '../reports/stats/rate.ts';

const TRUTHS = [0.03, 0.1, 0.3, 0.5, 0.7, 0.9, 0.97];
/** How alike the probes of one session are. */
const CORRELATION = 0.15;
const FLIPS = 0.1;

/** A run's results: 3 to 6 probes a session (140 on 32 sessions), correlated within it by Pólya's urn. */
function simulate(
  sessions: number,
  truth: number,
  random: Random,
): { session: string; probe: string; value: number }[] {
  const weight = 1 / CORRELATION - 1;
  return Array.from({ length: sessions }, (_, session) => {
    let hits = 0;
    return Array.from({ length: [3, 4, 5, 6, 4, 4, 5, 4][session % 8] ?? 0 }, (_, probe) => {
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

/** A baseline against a second run. A tenth of the probes flip, as many up as down, and then `drop` are lost. */
function rerun(truth: number, drop: number, random: Random): Change[] {
  return simulate(32, truth, random).map(({ value, ...probe }) => {
    const flipped = random.next() < FLIPS / 2 / (value ? truth : 1 - truth) ? 1 - value : value;
    return { ...probe, change: (random.next() < drop / truth ? 0 : flipped) - value };
  });
}

/** Over 8 presets: how often any is wrongly failed, and how often a drop of 20 points in one is caught. */
export function gateRates(runs: number): {
  falseAlarms: number;
  caught: number;
  inconclusive: number;
} {
  const random = seededRandom('gate');
  const truths = [0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.85, 0.9];
  const steady = Array.from({ length: runs }, () =>
    judgeDrops(truths.map((truth) => rerun(truth, 0, random))),
  );
  const dropped = Array.from({ length: runs }, (_, run) => {
    const victim = run % truths.length;
    return judgeDrops(
      truths.map((truth, preset) => rerun(truth, preset === victim ? 0.2 : 0, random)),
    )[victim];
  });
  return {
    falseAlarms: mean(steady.map((verdicts) => Number(verdicts.includes('regression')))),
    inconclusive: mean(steady.map((verdicts) => Number(verdicts.includes('inconclusive')))),
    caught: mean(dropped.map((verdict) => Number(verdict === 'regression'))),
  };
}

if (process.argv[1] === import.meta.filename) {
  console.log('gate', gateRates(2000));
  for (const sessions of [3, 8, 32]) console.log(`${sessions} sessions`, coverage(sessions, 2000));
}
