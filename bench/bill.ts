// Modelled input tokens and cost against what logs recorded: node bench/bill.ts FILE...
import type { Bill } from '../core/records/bill.ts';
import { loadDataset } from '../datasets/load.ts';
import { billOf } from '../providers/replay/bill.ts';
import { table } from '../reports/render/markdown.ts';
import { errorsOf, median, signed } from '../reports/stats/bills.ts';
import { groups } from '../reports/stats/rate.ts';

const FEWEST_CALLS = 15;
const VENDORS = { claude: 'Anthropic', gpt: 'OpenAI', gemini: 'Google' };

const vendorOf = ({ model }: Bill): string =>
  Object.entries(VENDORS).find(([family]) => model?.includes(family))?.[1] ?? 'other';
const counts = ({ calls, compactions }: Bill): boolean =>
  calls >= FEWEST_CALLS && compactions === 0;

function medians(name: string, bills: Bill[]): string[] {
  const errors = bills.map(errorsOf);
  const of = (key: 'tokens' | 'cost'): string =>
    signed(median(errors.flatMap((error) => error[key] ?? []).map(Math.abs))).replace('+', '');
  return [name, String(bills.length), of('tokens'), of('cost')];
}

const files = process.argv.slice(2);
if (files.length === 0) {
  console.error('Name the logs: node bench/bill.ts FILE...');
  process.exit(1);
}
const bills: Bill[] = [];
for (const file of files) {
  const { sessions } = await loadDataset(file, { plant: 0 });
  bills.push(...sessions.flatMap((session) => billOf(session) ?? []));
}
const rows = bills.map((bill) => [
  bill.session.slice(0, 24),
  bill.model ?? '-',
  String(bill.calls),
  String(bill.compactions),
  signed(errorsOf(bill).tokens),
  signed(errorsOf(bill).cost),
]);
console.log(table(['Log', 'Model', 'Calls', 'Compactions', 'Input tokens', 'Input cost'], rows));

const counted = bills.filter(counts);
const byVendor = groups(counted, vendorOf).map((own) => medians(vendorOf(own[0] as Bill), own));
console.log(
  `\nMedian absolute error, on logs with ${FEWEST_CALLS} calls or more and no compaction:\n`,
);
console.log(
  table(['Vendor', 'Logs', 'Input tokens', 'Input cost'], [...byVendor, medians('All', counted)]),
);
