import { readFileSync } from 'node:fs';
import type {
  Assertion,
  AssertionValueFunctionContext,
  GradingResult,
  ScoringFunction,
} from 'promptfoo';
import * as checks from '../assertions/checks.ts';
import { headline } from '../assertions/headline.ts';
import { type Served, served } from '../assertions/served.ts';
import type { Probe } from '../core/dataset.ts';
import { printable } from '../core/printable.ts';
import type { Bundle } from '../core/records/bundle.ts';
import { RUBRIC_NAMES, RUBRICS, type RubricName } from '../graders/rubrics.ts';
import { judgedVerdict } from '../graders/verdicts.ts';
import type { Plan } from '../run/plan.ts';
import { run } from './current.ts';

/** The viewer shows `comment` under a cell's output. */
type Result = checks.Verdict & { comment?: string };
type Check = (bundle: Bundle) => Result | Promise<Result>;
type OnCell = (output: string, context: AssertionValueFunctionContext) => ReturnType<Check>;

const NOT_OURS = { pass: false, score: 0, reason: 'This provider is not a context-evals preset.' };

function onBundle(check: Check): OnCell {
  return (_output, { providerResponse }) => {
    const path = providerResponse?.metadata?.bundle;
    if (typeof path !== 'string') return NOT_OURS;
    return check(JSON.parse(readFileSync(path, 'utf8')));
  };
}

/** With a judge, a code check on the answer stands beside the judge's score, and no longer decides. */
function onAnswer(verdict: checks.Verdict): checks.Verdict {
  return run.plan?.judge ? { ...verdict, pass: true, score: 1 } : verdict;
}

/** The last failure gives the reason. */
function together(verdicts: checks.Verdict[]): checks.Verdict {
  const failure = verdicts.findLast(({ pass }) => !pass);
  return {
    pass: !failure,
    score: Number(!failure),
    reason: failure?.reason ?? verdicts.map(({ reason }) => reason).join(' '),
    namedScores: Object.assign({}, ...verdicts.map(({ namedScores }) => namedScores)),
  };
}

function judged(name: RubricName): OnCell {
  return onBundle(async (bundle) => {
    const grades = await run.grades(bundle);
    return grades ? judgedVerdict(name, bundle, grades) : checks.skipped('There is no judge.');
  });
}

const code = onBundle((bundle) => {
  const recall = onAnswer(checks.recall(bundle));
  const own =
    bundle.probe.type === 'question'
      ? [recall, checks.retrieval(bundle)]
      : [checks.trigger(bundle), onAnswer(checks.outcome(bundle)), checks.kept(bundle), recall];
  // The reader's cells have the headline in their output.
  const comment = bundle.byModel ? headline(bundle) : undefined;
  return { ...together([...own, checks.validity(bundle)]), comment };
});

/** promptfoo would import a file's assertion again for each cell, so these are functions. */
function asAssertion(name: string, check: OnCell): Assertion {
  const shown: OnCell = async (output, context) => {
    const { reason, comment, ...result } = await check(output, context);
    const cost = context.providerResponse?.metadata?.session_cost;
    const note = [comment, cost].filter(Boolean).join(' ');
    return { ...result, reason: printable(reason), ...(note && { comment: printable(note) }) };
  };
  // The viewer shows this in place of the function's source.
  const value = Object.assign(shown, { toString: () => `context-evals: ${name}` });
  return { type: 'javascript', value };
}

export const needsAssertion = (): Assertion =>
  asAssertion('needs', (_output, { providerResponse: { metadata } = {} }) =>
    metadata?.replay ? served(metadata as Served) : NOT_OURS,
  );

/** The code checks, and with a judge each rubric that can apply to the probe. */
export function assertionsFor(probe: Probe, { judge }: Plan): Assertion[] {
  const rubrics = RUBRIC_NAMES.filter(
    (name) => judge && RUBRICS[name].applies({ probe, kept: false }),
  );
  return [asAssertion('code', code), ...rubrics.map((name) => asAssertion(name, judged(name)))];
}

/** A cell passes or fails whole, where promptfoo would average its assertions, and takes the first one's comment. */
export const cellResult: ScoringFunction = (_scores, { componentResults = [] } = {}) => {
  const results: GradingResult[] = [];
  // The members of an `assert-set` follow it in the list, and count only through it.
  for (let index = 0; index < componentResults.length; index++) {
    const result = componentResults[index] as GradingResult;
    results.push(result);
    index += result.componentResults?.length ?? 0;
  }
  const failure = results.findLast(({ pass }) => !pass);
  return {
    pass: !failure,
    score: Number(!failure),
    reason: failure?.reason ?? 'All assertions passed',
    comment: results.find(({ comment }) => comment)?.comment,
  };
};
