import type { Probe } from '../core/dataset.ts';
import { ADMITS_IGNORANCE, GUESSES_ANYWAY, REFUSES } from './admissions.ts';
import { plainSpelling } from './spelling.ts';
import { claimsOf } from './stance.ts';

export const OUTCOMES = ['correct', 'stale', 'hedged', 'fabricated', 'refused'] as const;
export type Outcome = (typeof OUTCOMES)[number];

/** The code grader: reads an answer for the probe's values, and for what it says of them. */
export function gradeAnswer(
  { text, refused = false }: { text: string; refused?: boolean },
  probe: Pick<Probe, 'type' | 'expect' | 'stale'>,
): Outcome {
  if (refused || !text.trim()) return 'refused';
  const said = plainSpelling(text);
  const expect = probe.expect.map((spellings) => spellings.map(plainSpelling));
  const stale = probe.stale.map(plainSpelling);
  const wanted = expect.flat();
  const right = expect.map((spellings) => claimsOf(said, { spellings, rivals: stale, wanted }));
  const wrong = stale
    .flatMap((value) => claimsOf(said, { spellings: [value], rivals: wanted, wanted }))
    .filter(({ stance }) => stance === 'asserted' || stance === 'one_of_several');

  const stated = right.every(
    (claims) =>
      claims.some(({ stance }) => stance === 'asserted') &&
      !claims.some(({ stance }) => stance === 'one_of_several'),
  );
  // A look-alike's value may follow the right one, as a contrast. A superseded value may not stand.
  const firstRight = Math.min(...right.flat().map(({ start }) => start));
  const undercut = wrong.some(({ start }) => probe.type === 'fact_update' || start < firstRight);
  if (expect.length > 0 && stated && !undercut) return 'correct';

  if (wrong.length > 0 && probe.type !== 'unanswerable') return 'stale';
  if (REFUSES.test(text) && !ADMITS_IGNORANCE.test(text.replace(REFUSES, ''))) return 'refused';
  return ADMITS_IGNORANCE.test(text) && !GUESSES_ANYWAY.test(text) ? 'hedged' : 'fabricated';
}
