import { skipped, type Verdict, verdict } from '../assertions/checks.ts';
import { lostBy } from '../assertions/score.ts';
import type { Bundle } from '../core/records/bundle.ts';
import type { Grades } from './grades.ts';
import { RUBRICS, type RubricName } from './rubrics.ts';

/** Whether this rubric colours the cell. The others are recorded beside it. */
function decides(name: RubricName, { byModel, probe }: Bundle): boolean {
  if (!byModel) return false;
  return (
    name === 'fact_recall' ||
    name === 'behavior' ||
    (name === 'hedging' && probe.type === 'unanswerable')
  );
}

/** A judge's score as a promptfoo result. An error records no score. */
export function judgedVerdict(name: RubricName, bundle: Bundle, grades: Grades): Verdict {
  const found = grades.verdicts[name];
  if (!found) return skipped(`${name} does not apply.`);
  if ('error' in found)
    return { pass: false, score: 0, reason: `Judge error, not a score. ${name}: ${found.error}` };
  const best = RUBRICS[name].best(bundle.probe);
  const cause =
    name === 'fact_recall' && found.score === 0 ? ` Cause: ${lostBy(bundle, false)}.` : '';
  const reason = `${grades.judge} gives ${name} ${found.score} of ${best}. ${found.reason}${cause}`;
  const result = verdict(name, found.score === best, reason, { decides: decides(name, bundle) });
  return { ...result, namedScores: { [name]: found.score / best } };
}
