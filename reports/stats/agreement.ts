import { RUBRIC_NAMES, type RubricName } from '../../graders/rubrics.ts';
import type { Cell } from '../saved-run.ts';
import { mean, sum } from './rate.ts';

type Grader = keyof Cell['score']['by'];
const PAIRS: [Grader, Grader][] = [
  ['code', 'judge'],
  ['code', 'person'],
  ['judge', 'person'],
];

export interface Agreement {
  rubric: RubricName;
  graders: [Grader, Grader];
  n: number;
  /** The share of answers that both scored the same. */
  agreement: number;
  /** Null where both gave every answer one and the same score, so that chance alone explains it. */
  kappa: number | null;
  disagreements: {
    preset: string;
    session: string;
    probe: string;
    trial: number;
    scores: [number, number];
  }[];
}

/** Cohen's kappa, unweighted: how far the agreement exceeds what chance would give. */
export function kappa(pairs: readonly (readonly [number, number])[]): number | null {
  const share = (side: 0 | 1, value: number): number =>
    mean(pairs.map((pair) => Number(pair[side] === value)));
  const chance = sum([...new Set(pairs.flat())].map((value) => share(0, value) * share(1, value)));
  return chance === 1
    ? null
    : (mean(pairs.map(([a, b]) => Number(a === b))) - chance) / (1 - chance);
}

export function agreementsOf(cells: readonly Cell[]): Agreement[] {
  return RUBRIC_NAMES.flatMap((rubric) =>
    PAIRS.flatMap((graders) => {
      const both = cells.flatMap(({ preset, session, probe, trial, score }) => {
        const [a, b] = graders.map((grader) => score.by[grader][rubric]);
        return a === undefined || b === undefined
          ? []
          : [{ preset, session, probe: probe.id, trial, scores: [a, b] as [number, number] }];
      });
      if (both.length === 0) return [];
      const disagreements = both.filter(({ scores: [a, b] }) => a !== b);
      const n = both.length;
      const agreement = 1 - disagreements.length / n;
      const pairs = both.map(({ scores }) => scores);
      return [{ rubric, graders, n, agreement, kappa: kappa(pairs), disagreements }];
    }),
  );
}
