// Fits the cost model's constants on every other log, and checks it on the rest: node bench/bill.ts PATH...
import type { Session } from '../core/dataset.ts';
import { SCALES } from '../core/pricing/fitted.ts';
import { scaleFor } from '../core/pricing/prices.ts';
import { loadDataset } from '../datasets/load.ts';
import { billOf } from '../providers/replay/bill.ts';
import { loggedCalls } from '../providers/replay/logged-calls.ts';
import { table } from '../reports/render/markdown.ts';
import { isComparable, median, signed } from '../reports/stats/bills.ts';
import { type Errors, errorsOn } from './bill/errors.ts';
import { fitHitRate, fitScale, stepsOf } from './bill/fit.ts';

const FEWEST_CALLS = 15;
const KEYS = ['tokens', 'firstCall', 'secondHalf', 'run'] as const;
const COLUMNS = ['Input tokens', 'Cost, from the first call', 'from the first half', 'as in run'];

interface Log {
  session: Session;
  family: string;
  isHeldOut: boolean;
  errors: Errors;
}

const familyOf = ({ recorded }: Session): string | undefined =>
  Object.entries(SCALES).find(([, scale]) => scale === scaleFor(recorded?.model ?? ''))?.[0];

function medians(name: string, logs: Log[]): string[] {
  const cells = KEYS.map((key) => {
    const known = logs.map(({ errors }) => errors[key]).filter(Number.isFinite);
    return `${signed(median(known.map(Math.abs))).replace('+', '')} (${signed(median(known))})`;
  });
  return [name, String(logs.length), ...cells];
}

const paths = process.argv.slice(2);
if (paths.length === 0) {
  console.error('Name the logs: node bench/bill.ts PATH...');
  process.exit(1);
}
const logs: Log[] = [];
// A log that is too short to report on still has steps to fit.
const short: Session[] = [];
let unknown = 0;
for (const path of paths) {
  const { sessions } = await loadDataset(path, { plant: 0 });
  const comparable = sessions.filter((session) => {
    const bill = billOf(session);
    if (bill && !isComparable(bill)) unknown++;
    return bill && isComparable(bill);
  });
  const long = comparable
    .filter((session) => loggedCalls(session).length >= FEWEST_CALLS)
    .sort((a, b) => Number(a.id > b.id) - Number(a.id < b.id));
  short.push(...comparable.filter((session) => !long.includes(session)));
  // Each path is halved apart, so that one more path moves no log to the other half.
  for (const [family = 'other', own] of Map.groupBy(long, familyOf))
    for (const [at, session] of own.entries())
      logs.push({ session, family, isHeldOut: at % 2 === 1, errors: errorsOn(session) });
}

const rows = logs.map(({ session, isHeldOut, errors }) => [
  session.id.slice(-24),
  session.recorded?.model ?? '-',
  isHeldOut ? 'held out' : 'fit',
  fitHitRate([session])?.toFixed(2) ?? '-',
  ...KEYS.map((key) => signed(Number.isFinite(errors[key]) ? errors[key] : null)),
]);
console.log(table(['Log', 'Model', 'Half', 'Hit rate', ...COLUMNS], rows));

const { held = [], fit = [] } = Object.groupBy(logs, (log) => (log.isHeldOut ? 'held' : 'fit'));
const fits = [...Map.groupBy(fit, ({ family }) => family)].map(([family, own]) => {
  const fitted = [
    ...own.map(({ session }) => session),
    ...short.filter((one) => familyOf(one) === family),
  ];
  const steps = fitted.flatMap(stepsOf);
  const { factor, perStep } = fitScale(steps);
  const hitRate = fitHitRate(fitted)?.toFixed(2) ?? '-';
  return [family, ...[fitted.length, steps.length, factor, perStep].map(String), hitRate];
});
console.log('\nThe constants that the fit half gives, for core/pricing/fitted.ts:\n');
console.log(table(['Family', 'Logs', 'Steps', 'Factor', 'Overhead a step', 'Hit rate'], fits));

const main = held.filter(({ session }) => !session.recorded?.parent);
console.log(`\nMedian absolute (and signed) error, on logs of ${FEWEST_CALLS} calls or more:\n`);
console.log(
  table(
    ['Logs', 'Count', ...COLUMNS],
    [
      ...[...Map.groupBy(held, ({ family }) => family)].map(([name, own]) => medians(name, own)),
      medians('Held out, without sub-agents', main),
      medians('Held out', held),
      medians('Fit', fit),
    ],
  ),
);
console.log(`\nLeft out, since what followed a compaction cannot be rebuilt: ${unknown}.`);
