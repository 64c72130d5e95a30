// Fits the price of a miss on real compactions, and tests it on others: node bench/refetch.ts FOLDER [OTHER...]
// Other folders are never fitted on, and test the constants that are in use.
import jStat from 'jstat';
import { loadDataset } from '../datasets/load.ts';
import { PER_GAP, STAY } from '../providers/needs/gaps.ts';
import { table } from '../reports/render/markdown.ts';
import { groups, mean, sum } from '../reports/stats/rate.ts';
import { type Compaction, compactionsOf } from './rereading.ts';

const MEASURES = ['tokens', 'calls'] as const;
type Measure = (typeof MEASURES)[number];
type Estimate = [value: number, low: number, high: number];

/** The ratio of two totals, with a 95% interval clustered by session. */
function ratio(
  compactions: readonly Compaction[],
  over: (one: Compaction) => number,
  under: (one: Compaction) => number = () => 1,
): Estimate {
  const total = sum(compactions.map(under));
  const value = sum(compactions.map(over)) / total;
  const errors = groups(compactions, ({ session }) => session).map((own) =>
    sum(own.map((one) => over(one) - value * under(one))),
  );
  const { length } = errors;
  const spread = Math.sqrt((length / (length - 1)) * sum(errors.map((error) => error ** 2)));
  const margin = (jStat.studentt.inv(0.975, length - 1) * spread) / total;
  return [value, value - margin, value + margin];
}

function shown(measure: Measure, estimate: readonly number[]): string {
  const [value, low, high] = estimate.map((one) => one.toFixed(measure === 'calls' ? 3 : 0));
  return `${value} (${low} to ${high})`;
}

async function compactionsIn(folder: string): Promise<Compaction[]> {
  return (await loadDataset(folder, { plant: 0 })).sessions.flatMap(compactionsOf);
}

const [folder, ...others] = process.argv.slice(2);
if (!folder) {
  console.error('Name a folder of logs: node bench/refetch.ts FOLDER');
  process.exit(1);
}
const foreign = (await Promise.all(others.map(compactionsIn))).flat();
const bySession = groups(await compactionsIn(folder), ({ session }) => session).sort(([a], [b]) =>
  a.session < b.session ? -1 : 1,
);
// In the order of their ids, the first, third, fifth... session is fitted on, and the rest held out.
const [fitted = [], heldOut = []] = [0, 1].map((half) =>
  bySession.filter((_, index) => index % 2 === half).flat(),
);
if (bySession.length < 4 || fitted.every(({ gaps }) => gaps === 0)) {
  console.error(
    `${folder}: too few compactions to fit. Give at least 4 sessions with needs that have one, with ${STAY} calls after it and ${2 * STAY} before.`,
  );
  process.exit(1);
}

const extra = (measure: Measure) => (one: Compaction) => one.after[measure] - one.control[measure];
const gapsIn = ({ gaps }: Compaction): number => gaps;
const fit = (measure: Measure): Estimate => ratio(fitted, extra(measure), gapsIn);
const estimated = (perGap: readonly number[], compactions: readonly Compaction[]): number[] =>
  perGap.map((one) => Math.max(0, one) * mean(compactions.map(gapsIn)));
const row = (name: string, of: (measure: Measure) => number[]): string[] => [
  name,
  ...MEASURES.map((measure) => shown(measure, of(measure))),
];
const inUse = (measure: Measure): number[] =>
  [PER_GAP.usd, PER_GAP.low, PER_GAP.high].map((one) => one[measure]);

for (const [name, half] of Object.entries({
  Fitted: fitted,
  'Held out': heldOut,
  Other: foreign,
})) {
  const count = new Set(half.map(({ session }) => session)).size;
  console.log(
    `${name}: ${half.length} compactions in ${count} sessions, ${sum(half.map(gapsIn))} gaps.`,
  );
}
console.log(`\nExtra re-reading in the ${STAY} calls after a compaction, with 95% intervals:\n`);
const rows = [
  row('A gap, fitted on half', fit),
  row('A held-out compaction, estimated', (measure) => estimated(fit(measure), heldOut)),
  row('A held-out compaction, observed', (measure) => ratio(heldOut, extra(measure))),
  row('A compaction of either half, observed', (measure) =>
    ratio(bySession.flat(), extra(measure)),
  ),
  row('A gap, fitted on both halves', (measure) => ratio(bySession.flat(), extra(measure), gapsIn)),
  row('A gap, in use', inUse),
];
if (groups(foreign, ({ session }) => session).length > 1) {
  rows.push(
    row('Another compaction, estimated', (measure) => estimated(inUse(measure), foreign)),
    row('Another compaction, observed', (measure) => ratio(foreign, extra(measure))),
  );
}
console.log(table(['', 'Tokens', 'Calls'], rows));
