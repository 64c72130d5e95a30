import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { writeAtomically } from '../../core/io/files.ts';
import { wrap } from '../format.ts';
import { escaped } from '../render/html/markup.ts';
import { bullets, plain, table } from '../render/markdown.ts';
import type { Check } from './check.ts';
import type { GateResult } from './gate.ts';

const TITLES = {
  pass: 'passed',
  inconclusive: 'inconclusive',
  regression: 'regression',
  error: 'failed',
};

const titleOf = ({ verdict, baseline }: GateResult): string =>
  `Gate: ${TITLES[verdict]}, against ${baseline}.`;

function text(result: GateResult): string {
  const lines = result.checks
    .filter(({ verdict }) => verdict !== 'pass')
    .flatMap(({ name, message, details }) => [
      wrap(`${name}: ${message}.`, { indent: '  ' }),
      ...details.map((line) => `  ${wrap(line, { width: 98, indent: '    ' })}`),
    ]);
  return [titleOf(result), ...lines].join('\n');
}

/** XML cannot hold most control characters, even escaped. */
const xml = (value: string): string =>
  escaped(value.toWellFormed().replace(/(?![\n\t])[\p{Cc}\uFFFE\uFFFF]/gu, ' '));

function junit({ checks }: GateResult): string {
  const tags = { pass: '', regression: 'failure', error: 'error', inconclusive: 'skipped' };
  const count = (verdict: Check['verdict']): number =>
    checks.filter((check) => check.verdict === verdict).length;
  const cases = checks.map(({ name, verdict, message, details }) => {
    const tag = tags[verdict];
    const body = tag && `<${tag} message="${xml(message)}">${xml(details.join('\n'))}</${tag}>`;
    return `    <testcase classname="context-evals" name="${xml(name)}">${body}</testcase>\n`;
  });
  const totals = `name="context-evals" tests="${checks.length}" failures="${count('regression')}" errors="${count('error')}"`;
  return `<?xml version="1.0" encoding="UTF-8"?>\n<testsuites ${totals}>\n  <testsuite ${totals} skipped="${count('inconclusive')}">\n${cases.join('')}  </testsuite>\n</testsuites>\n`;
}

function markdown(result: GateResult): string {
  const rows = result.checks.map(({ name, verdict, message }) => [
    plain(name),
    TITLES[verdict],
    plain(message),
  ]);
  const details = result.checks.flatMap((check) => check.details.map((line) => plain(line)));
  return `## ${plain(titleOf(result))}\n\n${table(['Check', 'Verdict', 'Why'], rows)}\n\n${bullets(details, 50)}\n`;
}

/** Writes junit.xml in the run's folder and, on GitHub, the step summary. Gives the text for a terminal. */
export function publishGate(result: GateResult, dir: string): string {
  writeAtomically(join(dir, 'junit.xml'), junit(result));
  const { GITHUB_STEP_SUMMARY: summary } = process.env;
  if (summary) appendFileSync(summary, markdown(result));
  return text(result);
}
