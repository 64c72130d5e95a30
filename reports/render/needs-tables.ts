import { counted } from '../../core/counted.ts';
import { dollars, intervalText, points, type Rows, rateText, rowsOf, whole } from '../format.ts';
import type { SavedRun } from '../saved-run.ts';
import type { ComparedCost } from '../stats/compared-cost.ts';
import { isIdle, type PresetSummary } from '../stats/preset-summary.ts';
import { isControl } from '../stats/served.ts';
import type { Summary } from '../summary.ts';
import { marked, ranked, verdictText } from './decision-tables.ts';
import { instructionDetails } from './instruction-tables.ts';
import { missTables } from './miss-tables.ts';

const rangeText = (cost: ComparedCost | null | undefined): string =>
  cost?.withMisses ? [...new Set(cost.withMisses.range.map(dollars))].join('-') : '-';

/** The table that leads: served calls, and a turn's cost on the first price sheet. */
export function servedRows({ presets, prices }: Summary, label = marked): Rows {
  const costOf = ({ costs }: PresetSummary): ComparedCost | null | undefined => costs[0]?.shared;
  const money = (preset: PresetSummary, usd: number | undefined): string =>
    usd === undefined ? (preset.overflows ? 'overflow' : '-') : dollars(usd);
  const rows = rowsOf(presets, {
    preset: label,
    served: ({ served }) => rateText(served),
    '95% CI': ({ served }) => intervalText(served),
    n: ({ served }) => whole(served?.n ?? 0),
    ...(presets.some(({ needs }) => needs?.againstRecency) && {
      'vs recency': ({ needs }) =>
        needs?.againstRecency ? points(needs.againstRecency.value) : '-',
    }),
    ...(presets.some(({ overflows }) => overflows) && {
      overflows: ({ overflows }) => whole(overflows),
    }),
    ...(prices.length > 0 && {
      'with misses': (preset) => money(preset, costOf(preset)?.withMisses?.perTurnUsd),
      range: (preset) => rangeText(costOf(preset)),
    }),
  });
  const full = presets.some(({ builtIn }) => builtIn === 'full_history');
  return rows.map((row, index) => {
    const preset = presets[index - 1];
    return preset && full && isIdle(preset) ? [label(preset), 'same as full history'] : row;
  });
}

/** How to read `servedRows`. */
export function servedNotes({ presets, prices }: Summary): string[] {
  const [recorded, oracle] = ['as_recorded', 'oracle'].map((wanted) =>
    presets.find((preset) => preset.builtIn === wanted),
  );
  const gap = oracle?.fits && !isIdle(oracle) && oracle.needs?.againstRecency;
  const faults = presets.filter(({ faults }) => faults > 0);
  return [
    `Served: of the calls that reused older text word for word, those whose request still held all of it.${prices[0] ? ` "with misses" is a turn on ${prices[0].id}, plus an estimate for fetching missed text again.` : ''}`,
    recorded &&
      `${recorded.name} is what the client sent. It is not ranked: the agent could only reuse what was left to it, so this measure favours it.`,
    oracle &&
      `${oracle.name} knows the future and cannot be shipped. It shows what is left to win${gap ? `: ${points(gap.value)} points on recency` : ''}.`,
    faults.length > 0 &&
      `Left out for errors: ${faults.map(({ name, faults }) => `${counted(faults, 'session')} of ${name}`).join(', ')}.`,
  ].filter((note) => typeof note === 'string');
}

export function againstRecencyRows(summary: Summary): Rows {
  const differences = ranked(summary).flatMap((preset) =>
    preset.needs?.againstRecency ? [{ ...preset.needs.againstRecency, preset }] : [],
  );
  return rowsOf(differences, {
    Preset: ({ preset }) => marked(preset),
    'served, in points': ({ value }) => points(value),
    '95% interval': ({ interval }) => interval.map(points).join(' to '),
    'paired calls': ({ n }) => whole(n),
    verdict: (difference) =>
      isControl(difference.preset) ? 'left to win' : verdictText(difference),
  });
}

/** What is ranked: the cost with misses, on every session that any preset can fit. */
export function missPriceRows(summary: Summary): Rows {
  const costs = ranked(summary).flatMap((preset) =>
    preset.costs.flatMap(({ prices, ranked: cost }) =>
      cost?.withMisses ? [{ preset, prices, cost, ...cost.withMisses }] : [],
    ),
  );
  return rowsOf(costs, {
    Preset: ({ preset }) => marked(preset),
    prices: ({ prices }) => prices,
    sessions: ({ cost }) => whole(cost.sessions),
    'a turn': ({ cost }) => dollars(cost.perTurnUsd),
    'with misses': ({ perTurnUsd }) => dollars(perTurnUsd),
    range: ({ cost }) => rangeText(cost),
    'extra calls a turn': ({ callsPerTurn }) => callsPerTurn.toFixed(2),
  });
}

/** The tables under the leading one, by title. */
export function needsDetails(run: SavedRun, summary: Summary): [title: string, rows: Rows][] {
  if (summary.lead !== 'served') return instructionDetails(run, summary);
  return [
    ['Against recency', againstRecencyRows(summary)],
    ['The price of misses', missPriceRows(summary)],
    ...missTables(summary),
    ...instructionDetails(run, summary),
  ];
}
