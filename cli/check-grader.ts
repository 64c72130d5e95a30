import { Command } from 'commander';
import { counted } from '../core/counted.ts';
import { type CheckedCase, checkGrader } from '../graders/grader-check.ts';
import { judgeUrl, openJudge } from '../graders/open-judge.ts';
import { intervalText, rateText, wrap } from '../reports/format.ts';
import { groups, rateOf } from '../reports/stats/rate.ts';
import { concurrencyOption } from './arguments.ts';
import { JUDGE_SETTINGS, servingOf, settingsOf, withSettings } from './settings-flags.ts';

function rateLine(name: string, all: CheckedCase[], wanted: number): string {
  const cases = all.filter(({ label }) => label === wanted);
  const right = cases.filter(({ result, label }) => result === label).length;
  // Answers about one fact are alike, so the interval is clustered by fact.
  const rate = rateOf(
    cases.map(({ fact, answer, result, label }) => ({
      session: fact,
      probe: answer,
      value: Number(result === label),
    })),
  );
  return `  ${name.padEnd(20)}${rateText(rate).padStart(4)}  ${right} of ${cases.length}, 95% CI ${intervalText(rate)}`;
}

function report(grader: string, cases: CheckedCase[]): string {
  const graded = cases.filter(({ result }) => typeof result === 'number');
  const rates = groups(graded, ({ rubric }) => rubric).flatMap((own) => [
    own[0].rubric,
    rateLine('true-positive rate', own, 1),
    rateLine('true-negative rate', own, 0),
  ]);
  const misses = graded
    .filter(({ result, label }) => result !== label)
    .map(
      ({ rubric, kind, label, answer }) =>
        `  ${wrap(`${rubric} should be ${label} (${kind}): ${answer.slice(0, 240)}`, { width: 98, indent: '    ' })}`,
    );
  const errors = cases.flatMap(({ result }) => (typeof result === 'number' ? [] : [result.error]));
  return [
    `${grader}, on ${counted(new Set(cases.map(({ fact, answer }) => fact + answer)).size, 'model-labelled answer')}`,
    ...rates,
    ...(misses.length > 0 ? ['Misses', ...misses] : []),
    ...(errors.length > 0
      ? [wrap(`${counted(errors.length, 'error')}, left out of the rates. First: ${errors[0]}`)]
      : []),
  ].join('\n');
}

export function checkGraderCommand(): Command {
  const command = new Command('check-grader')
    .description('measure the code grader, or a judge, on labelled answers')
    .addOption(concurrencyOption())
    .action(async (options: { maxConcurrency?: number }) => {
      const settings = settingsOf(options);
      const judge = await openJudge({
        ...settings,
        ...servingOf(settings, settings.judge, judgeUrl(settings)),
      });
      const cases = await checkGrader(judge, { concurrency: options.maxConcurrency });
      console.log(report(judge?.id ?? 'The code grader', cases));
      if (cases.some(({ result }) => typeof result !== 'number')) process.exitCode = 1;
    });
  return withSettings(command, JUDGE_SETTINGS);
}
