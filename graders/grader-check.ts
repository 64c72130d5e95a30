import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import pMap from 'p-map';
import { parse } from 'yaml';
import { gradeAnswer } from '../assertions/grade-answer.ts';
import type { ProbeType } from '../core/dataset.ts';
import type { Model } from '../core/model.ts';
import { askJudge } from './judge.ts';
import type { JudgeCase } from './judge-case.ts';

interface LabelledFact {
  id: string;
  type: ProbeType;
  evidence: string[];
  question: string;
  expect: string[][];
  stale?: string[];
  answers: { kind: string; text: string; recall?: number; hedging?: number }[];
}

export interface LabelledCase extends JudgeCase {
  fact: string;
  kind: string;
  rubric: 'fact_recall' | 'hedging';
  label: number;
}

export interface CheckedCase extends LabelledCase {
  /** The grader's score, or why it gave none. */
  result: number | { error: string };
}

export function labelledCases(): LabelledCase[] {
  const { facts }: { facts: LabelledFact[] } = parse(
    readFileSync(join(import.meta.dirname, 'labelled-answers.yaml'), 'utf8'),
  );
  return facts.flatMap(({ id, evidence, answers, stale = [], ...probe }) =>
    answers.flatMap(({ kind, text, recall, hedging }) => {
      const given = {
        fact: id,
        kind,
        probe: { ...probe, stale },
        answer: text,
        evidence,
        conversation: '',
      };
      const labels = [['fact_recall', recall] as const, ['hedging', hedging] as const];
      return labels.flatMap(([rubric, label]) =>
        label === undefined ? [] : [{ ...given, rubric, label }],
      );
    }),
  );
}

async function resultOf(given: LabelledCase, judge?: Model): Promise<CheckedCase['result']> {
  if (!judge) {
    const outcome = gradeAnswer({ text: given.answer }, given.probe);
    return Number(outcome === (given.rubric === 'hedging' ? 'hedged' : 'correct'));
  }
  const { verdict } = await askJudge(judge, given.rubric, given);
  return 'score' in verdict ? verdict.score : verdict;
}

/** Runs a judge over the labelled answers, or without one the code grader. */
export function checkGrader(judge?: Model, { concurrency = 4 } = {}): Promise<CheckedCase[]> {
  return pMap(
    labelledCases(),
    async (given) => ({ ...given, result: await resultOf(given, judge) }),
    { concurrency },
  );
}
