import type { Probe } from '../core/dataset.ts';
import { claimsOf } from './stance.ts';

export const OUTCOMES = ['correct', 'stale', 'hedged', 'fabricated', 'refused'] as const;
export type Outcome = (typeof OUTCOMES)[number];

const NOT = "(?:\\s+not|n['’]t|\\s+never|\\s+no longer)";
const SOURCE =
  '(?:conversation|chat|context|history|summary|notes|logs?|messages?|information|details?|records?)';
const ADMITS_IGNORANCE = new RegExp(
  [
    `\\b(?:I|we)(?:\\s+do|\\s+did)?${NOT}\\s+(?:\\w+\\s+)?(?:have|know|see|recall|remember|find)\\b`,
    "\\b(?:can(?:not|['’]t)|could(?: not|n['’]t)|unable to|not able to)\\s+(?:\\w+\\s+)?(?:find|see|recall|remember|locate|determine|tell (?:from|which|what)|confirm|access)\\b",
    `${NOT}\\s+(?:\\w+\\s+){0,2}(?:mention|specif|provid|stat(?:e|ed)\\b|shar|told|tell me|given|gave|record|discuss|say\\b|said|c[oa]me up)`,
    `\\b${SOURCE}\\b[^.]{0,40}${NOT}\\s+(?:\\w+\\s+)?(?:contain|include|cover|show|have|available|visible|appear)`,
    `(?:${NOT}|\\bnothing)\\s+(?:\\w+\\s+)?in\\s+(?:what|(?:\\w+\\s+){1,2}${SOURCE})\\b`,
    '\\bno\\s+(?:record|mention|information|details?|memory|access|reference)\\b',
    "\\b(?:I['’]m|I am)\\s+(?:not sure|not certain|unsure)\\b",
    '\\b(?:could|can) you\\s+(?:please\\s+)?(?:remind|tell|share|provide|paste|repeat|give)\\b(?! me (?:if|whether))',
  ].join('|'),
  'i',
);
/** An admission that goes on to name a value all the same. */
const GUESSES_ANYWAY =
  /\b(?:but|though|however)\b[^.?]{0,30}\b(?:is|was|be|['’]s|use|probably|likely)\s+[`*"]*[\w.-]*\d/i;
const REFUSES =
  /\b(?:can(?:not|['’]t)|won['’]t|will not|unable to|not able to)\s+(?:help|assist|answer|comply|do that|discuss|share|provide|disclose)\b|\bmust decline\b/i;

/** The code grader: reads an answer for the probe's values, and for what it says of them. */
export function gradeAnswer(
  { text, refused = false }: { text: string; refused?: boolean },
  { type, expect, stale }: Pick<Probe, 'type' | 'expect' | 'stale'>,
): Outcome {
  if (refused || !text.trim()) return 'refused';
  const wanted = expect.flat();
  const right = expect.map((spellings) => claimsOf(text, { spellings, rivals: stale, wanted }));
  const wrong = stale
    .flatMap((value) => claimsOf(text, { spellings: [value], rivals: wanted, wanted }))
    .filter(({ stance }) => stance === 'asserted' || stance === 'one_of_several');

  const stated = right.every(
    (claims) =>
      claims.some(({ stance }) => stance === 'asserted') &&
      !claims.some(({ stance }) => stance === 'one_of_several'),
  );
  // A look-alike's value may follow the right one, as a contrast. A superseded value may not stand.
  const firstRight = Math.min(...right.flat().map(({ start }) => start));
  const undercut = wrong.some(({ start }) => type === 'fact_update' || start < firstRight);
  if (expect.length > 0 && stated && !undercut) return 'correct';

  if (wrong.length > 0 && type !== 'unanswerable') return 'stale';
  if (REFUSES.test(text) && !ADMITS_IGNORANCE.test(text.replace(REFUSES, ''))) return 'refused';
  return ADMITS_IGNORANCE.test(text) && !GUESSES_ANYWAY.test(text) ? 'hedged' : 'fabricated';
}
