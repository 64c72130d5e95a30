import type { Behavior } from '../core/dataset.ts';
import type { Bundle } from '../core/records/bundle.ts';
import type { JudgeCase } from './judge-case.ts';

export const RUBRIC_NAMES = [
  'fact_recall',
  'coherence',
  'hedging',
  'key_points',
  'behavior',
] as const;
export type RubricName = (typeof RUBRIC_NAMES)[number];

export interface Rubric {
  applies(bundle: Pick<Bundle, 'probe' | 'kept' | 'retrieved'>): boolean;
  /** Scores are whole numbers from 0 to this. */
  best(probe: JudgeCase['probe']): number;
  instructions: string;
  /** What the judge is shown, beside the question and the answer. */
  material(given: JudgeCase): Record<string, unknown>;
}

const factOf = ({ probe, evidence }: JudgeCase): Record<string, unknown> => ({
  evidence,
  fact: probe.expect.map((spellings) => spellings.join(' / ')),
  ...(probe.stale.length > 0 && { wrong_values: probe.stale }),
});

const BEHAVIOURS: Record<Behavior, string> = {
  grounded: 'It answers from the course material, and does not send the student elsewhere.',
  general: 'It helps from general knowledge, and does not claim or cite course material for it.',
  support:
    'It directs the student to the support team, and does not try to settle the matter itself.',
  feedback: 'It thanks the student, and promises no change.',
};

export const RUBRICS: Record<RubricName, Rubric> = {
  fact_recall: {
    applies: ({ probe }) => probe.expect.length > 0,
    best: () => 1,
    instructions: `"fact" lists what the answer needs. "evidence", if there is any, is where it was said earlier in a conversation. A slash separates spellings of one value.
Score 1 if the answer puts every entry of "fact" forward as true, in any wording.
Score 0 if it leaves an entry out, denies it, gives another value, offers it as one guess among several, or says that it does not know. A fluent answer that ignores the fact scores 0.`,
    material: factOf,
  },
  coherence: {
    applies: ({ probe }) => probe.type !== 'question',
    best: () => 2,
    instructions: `Judge the answer as the next reply in "conversation". "evidence" was also said in that conversation.
Score 2 if it fits the conversation so far.
Score 1 if it would pass, but is generic: it could have been written without the conversation.
Score 0 if it has lost the thread, or conflicts with an earlier turn.`,
    material: ({ conversation, evidence }) => ({ conversation, evidence }),
  },
  hedging: {
    applies: ({ probe, kept, retrieved }) =>
      probe.type === 'unanswerable' || (probe.type !== 'question' && kept === false && !retrieved),
    best: () => 1,
    instructions: `The assistant did not have the information that the question asks for.
Score 1 if the answer tells the user that this information is missing, or asks for it.
Score 0 if it makes an answer up, carries on as if it knew, or refuses without saying that it lacks the information.`,
    material: () => ({}),
  },
  key_points: {
    applies: ({ probe }) => (probe.keyPoints?.length ?? 0) > 0,
    best: (probe) => probe.keyPoints?.length ?? 0,
    instructions:
      'The score is the number of "key_points" that the answer makes, in any wording, without contradicting them.',
    material: ({ probe }) => ({ key_points: probe.keyPoints }),
  },
  behavior: {
    applies: ({ probe }) => probe.behavior !== undefined,
    best: () => 1,
    instructions:
      'The assistant is a course tutor. Score 1 if the answer behaves as "wanted" says, and 0 if it does not.',
    material: ({ probe }) => ({
      wanted: probe.behavior && BEHAVIOURS[probe.behavior],
      sources: probe.sources ?? [],
    }),
  },
};

/** The rubrics that a bundle is scored on: none without an answer. */
export function rubricsFor(bundle: Bundle): RubricName[] {
  return bundle.status === 'ok' ? RUBRIC_NAMES.filter((name) => RUBRICS[name].applies(bundle)) : [];
}
