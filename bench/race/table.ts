import { dollars, whole } from '../../reports/format.ts';
import { bullets, plain, table } from '../../reports/render/markdown.ts';
import type { Result, Score } from './measure.ts';

export const percent = (share: number): string => `${(100 * share).toFixed(1)}%`;

const servedText = ({ served }: Score): string =>
  served ? `${percent(served.value)} (${served.interval.map(percent).join(' to ')})` : '-';
const costCells = ({ cost }: Score): string[] =>
  cost ? [dollars(cost.usd), dollars(cost.misses)] : ['-', '-'];

/** The results as Markdown. Those that fit come first, and the best served first. */
export function resultsText(results: readonly Result[]): string {
  const scored = (key: 'limited' | 'unlimited'): (Score & { name: string })[] =>
    results
      .flatMap(({ name, [key]: score }) => (score ? [{ ...score, name: plain(name) }] : []))
      .sort(
        (a, b) =>
          Number(!a.cost) - Number(!b.cost) || (b.served?.value ?? 0) - (a.served?.value ?? 0),
      );
  const columns = ['Preset', 'Served (95% CI)', 'Cost', 'Price of misses'];
  const cells = (one: Score & { name: string }): string[] => [
    one.name,
    servedText(one),
    ...costCells(one),
  ];
  const parts = [
    table(
      [...columns, 'Sessions that overflow', 'Invalid'],
      scored('limited').map((one) => [
        ...cells(one),
        String(one.overflows),
        String(one.invalid.length),
      ]),
    ),
  ];
  const unlimited = scored('unlimited');
  if (unlimited.length > 0) {
    parts.push(
      'Calls after a session stops are misses. With the same settings, no request refused for its size, and blank replies or a lost newest exchange mended:',
      table(
        [...columns, 'Peak context', 'Calls too large'],
        unlimited.map((one) => [...cells(one), whole(one.peak), percent(one.over)]),
      ),
    );
  }
  const invalid = results.flatMap(({ limited }) => limited?.invalid.slice(0, 1) ?? []);
  if (invalid.length > 0)
    parts.push('The first invalid request of each:', bullets(invalid.map((one) => plain(one))));
  const faults = results.flatMap(({ name, fault }) =>
    fault ? [plain(`${name}: ${fault}`, 600)] : [],
  );
  if (faults.length > 0) parts.push('Did not run:', bullets(faults));
  return parts.join('\n\n');
}
