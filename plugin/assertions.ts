import { readFileSync } from 'node:fs';
import type { AssertionValueFunctionContext } from 'promptfoo';
import * as checks from '../assertions/checks.ts';
import type { Bundle } from '../core/bundle.ts';
import { type Grades, gradeBundle } from '../graders/grades.ts';
import type { RubricName } from '../graders/rubrics.ts';
import { judgedVerdict } from '../graders/verdicts.ts';
import { current } from './current.ts';

type Check = (bundle: Bundle, path: string) => checks.Verdict | Promise<checks.Verdict>;
type Assertion = (output: string, context: AssertionValueFunctionContext) => ReturnType<Check>;

function onBundle(check: Check): Assertion {
  return (_output, { providerResponse }) => {
    const path = providerResponse?.metadata?.bundle;
    if (typeof path !== 'string')
      return { pass: false, score: 0, reason: 'This provider is not a context-evals preset.' };
    return check(JSON.parse(readFileSync(path, 'utf8')), path);
  };
}

/** With a judge, a code check on the answer stands beside the judge's score, and no longer decides. */
function onAnswer(check: (bundle: Bundle) => checks.Verdict): Assertion {
  return onBundle((bundle) =>
    current.plan?.judge ? { ...check(bundle), pass: true, score: 1 } : check(bundle),
  );
}

// promptfoo runs a cell's assertions at once, and they share one pass of the judge.
const grading = new Map<string, Promise<Grades>>();

function judged(name: RubricName): Assertion {
  return onBundle(async (bundle, path) => {
    const { plan, dir } = current;
    const messages = plan?.sessions.get(bundle.session)?.messages;
    if (!plan?.judge || !dir || !messages) return checks.skipped('There is no judge.');
    const grades = grading.get(path) ?? gradeBundle(bundle, { dir, judge: plan.judge, messages });
    grading.set(path, grades);
    return judgedVerdict(name, bundle, await grades);
  });
}

export const validity = onBundle(checks.validity);
export const trigger = onBundle(checks.trigger);
export const kept = onBundle(checks.kept);
export const retrieval = onBundle(checks.retrieval);
export const recall = onAnswer(checks.recall);
export const outcome = onAnswer(checks.outcome);

export const fact_recall = judged('fact_recall');
export const coherence = judged('coherence');
export const hedging = judged('hedging');
export const key_points = judged('key_points');
export const behavior = judged('behavior');
