// Whether a change from the baseline is more than a model's noise.
import jStat from 'jstat';
import { type Change, differenceOf, signFlipP } from '../stats/paired.ts';
import { clusterOf, groups, mean, sum } from '../stats/rate.ts';

export type Verdict = 'regression' | 'inconclusive' | 'pass';

export interface Evidence {
  /** The chance of a result this bad, if nothing got worse. Absent where there is no noise. */
  p?: number;
  /** Its share of the false alarms, against other tests'. Default 1. */
  weight?: number;
  /** The verdict, unless `p` proves a regression. */
  otherwise: Verdict;
}

const FALSE_ALARMS = 0.05;
/** A pass means that a drop of this size is ruled out. */
export const UNSEEN_DROP = 0.15;
/** A cost of this many times what is allowed needs no test. */
const BEYOND_NOISE = 4;
/** Flipping signs has no power to spare on a few sessions, and a t-test has. */
const COST_WEIGHT = 0.25;

export const exactly = (isWorse: boolean): Evidence => ({
  otherwise: isWorse ? 'regression' : 'pass',
});

/** That a rate dropped by more than `tolerance`. */
export function dropEvidence(changes: readonly Change[], tolerance = 0): Evidence {
  const excess = changes.map((probe) => ({ ...probe, change: probe.change + tolerance }));
  const p = sum(excess.map(({ change }) => change)) < 0 ? signFlipP(excess) : 1;
  const [low, high] = differenceOf(changes)?.interval ?? [0, 0];
  const floor = -UNSEEN_DROP - tolerance;
  // Flipping a few signs can never reach significance, but a collapse shows in the interval all the same.
  if (high < floor) return { p, otherwise: 'regression' };
  const lostNothing = changes.every(({ change }) => change >= 0);
  return { p, otherwise: lostNothing || low > floor ? 'pass' : 'inconclusive' };
}

export interface CostPair {
  session: string;
  cluster?: string;
  before: number;
  after: number;
}

export const totalsOf = (pairs: readonly CostPair[]): [before: number, after: number] => [
  sum(pairs.map(({ before }) => before)),
  sum(pairs.map(({ after }) => after)),
];

/** That the total cost rose by more than `tolerance`: a one-sided t-test on each session's log ratio. */
export function riseEvidence(pairs: readonly CostPair[], tolerance: number): Evidence {
  const [before, after] = totalsOf(pairs);
  const allowed = before * (1 + tolerance);
  if (after <= allowed) return { p: 1, weight: COST_WEIGHT, otherwise: 'pass' };
  const excess = groups(pairs, clusterOf)
    .map(totalsOf)
    .map(([was, is]) => Math.log(is / was / (1 + tolerance)))
    .filter(Number.isFinite);
  const [n, middle] = [excess.length, mean(excess)];
  const variance = sum(excess.map((value) => (value - middle) ** 2)) / (n - 1);
  const t = middle / Math.max(1e-9, Math.sqrt(variance / n));
  return {
    p: n < 2 ? 1 : jStat.studentt.cdf(-t, n - 1),
    weight: COST_WEIGHT,
    otherwise: after > allowed * BEYOND_NOISE ? 'regression' : 'inconclusive',
  };
}

/** Holm's weighted correction holds false alarms to 5% over all the tests together. */
export function judge(all: readonly Evidence[]): Verdict[] {
  const ranked = all
    .flatMap(({ p, weight = 1 }, index) => (p === undefined ? [] : [{ p, weight, index }]))
    .sort((a, b) => a.p / a.weight - b.p / b.weight);
  const firstUnproven = ranked.findIndex(
    ({ p, weight }, rank) =>
      p > (FALSE_ALARMS * weight) / sum(ranked.slice(rank).map((test) => test.weight)),
  );
  const proven = new Set(
    ranked.slice(0, firstUnproven < 0 ? undefined : firstUnproven).map(({ index }) => index),
  );
  return all.map(({ otherwise }, index) => (proven.has(index) ? 'regression' : otherwise));
}
