// How often the gate is right about a model's noisy runs, with all its checks together.
import { type Random, seededRandom } from '../core/random.ts';
import { COST_TOLERANCE } from '../reports/gate/cost-checks.ts';
import {
  type CostPair,
  dropEvidence,
  type Evidence,
  judge,
  riseEvidence,
} from '../reports/gate/noise.ts';
import type { Change } from '../reports/stats/paired.ts';
import { mean } from '../reports/stats/rate.ts';
import { simulate } from './simulation.ts';

const TRUTHS = [0.6, 0.3, 0.9, 0.5, 0.8, 0.4, 0.7, 0.85];
const FLIPS = 0.1;
const CALLS = [10, 20, 40, 15];
/** The standard deviation of a session's log cost, from run to run. Between sessions it is 1. */
const COST_NOISE = 0.25;

const normal = (random: Random): number =>
  Math.sqrt(-2 * Math.log(1 - random.next())) * Math.cos(2 * Math.PI * random.next());

/** A baseline against a second run. A tenth of the results flip, as many up as down, and then `drop` are lost. */
function rerun(
  results: ReturnType<typeof simulate>,
  truth: number,
  drop: number,
  random: Random,
): Change[] {
  return results.map(({ value, ...probe }) => {
    const flipped = random.next() < FLIPS / 2 / (value ? truth : 1 - truth) ? 1 - value : value;
    return { ...probe, change: (random.next() < drop / truth ? 0 : flipped) - value };
  });
}

function costs(sessions: number, factor: number, random: Random): CostPair[] {
  return Array.from({ length: sessions }, (_, index) => {
    const size = Math.exp(normal(random));
    const draw = (): number => size * Math.exp(COST_NOISE * normal(random));
    return { session: `s${index}`, before: draw(), after: draw() * factor };
  });
}

const FAULTS = {
  'recall −20': { check: 'recall', size: 0.2 },
  'served −20': { check: 'served', size: 0.2 },
  'cost ×2': { check: 'cost', size: 2 },
  'cost ×8': { check: 'cost', size: 8 },
} as const;
const CHECKS = ['recall', 'served', 'cost'] as const;

interface Design {
  sessions: number;
  presets: number;
  runs: number;
}

/** How often any check of an unchanged run fails, and how often each fault in one preset fails its check. */
export function gateRates({ sessions, presets, runs }: Design): Record<string, number> {
  const random = seededRandom(`gate ${sessions} ${presets}`);
  const truthOf = (preset: number): number => TRUTHS[preset % TRUTHS.length] as number;
  const draw = {
    recall: (truth: number, drop = 0): Evidence =>
      dropEvidence(rerun(simulate(sessions, truth, random), truth, drop, random)),
    served: (truth: number, drop = 0): Evidence =>
      dropEvidence(rerun(simulate(sessions, truth, random, CALLS), truth, drop, random)),
    cost: (_: number, factor = 1): Evidence =>
      riseEvidence(costs(sessions, factor, random), COST_TOLERANCE),
  };
  const outcomes = Array.from({ length: runs }, (_, run): Record<string, boolean> => {
    const rates = Array.from({ length: presets }, (_, preset) =>
      [draw.recall, draw.served].map((made) => made(truthOf(preset))),
    );
    const withCost = (tolerance: number): Evidence[] =>
      rates.flatMap((own) => [...own, riseEvidence(costs(sessions, 1, random), tolerance)]);
    const steady = withCost(COST_TOLERANCE);
    const victim = run % presets;
    const caught = Object.entries(FAULTS).map(([name, { check, size }]) => {
      const place = victim * CHECKS.length + CHECKS.indexOf(check);
      const verdicts = judge(steady.with(place, draw[check](truthOf(victim), size)));
      return [name, verdicts[place] === 'regression'];
    });
    return {
      'false alarms': judge(steady).includes('regression'),
      'with no tolerance': judge(withCost(0)).includes('regression'),
      inconclusive: judge(steady).includes('inconclusive'),
      ...Object.fromEntries(caught),
    };
  });
  return Object.fromEntries(
    Object.keys(outcomes[0] ?? {}).map((name) => [
      name,
      mean(outcomes.map((own) => Number(own[name]))),
    ]),
  );
}

if (process.argv[1] === import.meta.filename) {
  for (const sessions of [3, 8, 32]) {
    for (const presets of [1, 8]) {
      const rates = Object.entries(gateRates({ sessions, presets, runs: 2000 }));
      const cells = rates.map(([name, rate]) => `${name} ${(rate * 100).toFixed(1)}%`);
      console.log(`${sessions} sessions, ${presets} presets: ${cells.join(', ')}`);
    }
  }
}
