import { closeCall } from '../decide/recommend.ts';
import { IDLE_MINUTES } from '../decide/repricing.ts';
import { dollars, intervalText, rateText, whole } from '../format.ts';
import { placeOf } from '../places.ts';
import { type Cell, isScored, measure, rateOver, type SavedRun } from '../saved-run.ts';
import type { Difference } from '../stats/paired.ts';
import { isIdle, type PresetSummary } from '../stats/preset-summary.ts';
import { groups, type Rate } from '../stats/rate.ts';
import type { Summary } from '../summary.ts';

/** Rows of plain text under a header, for Markdown and HTML alike. */
export type Rows = string[][];

const points = (share: number): string =>
  `${share > 0 ? '+' : ''}${Math.round(share * 100)}`.replace('-', '−');
export const withInterval = (rate: Rate | null): string =>
  rate ? `${rateText(rate)} (${intervalText(rate)}, n=${rate.n})` : '-';
export const marked = ({ name, readerSummaries }: PresetSummary): string =>
  name + (readerSummaries ? ' †' : '');
export const ranked = ({ presets }: Summary): PresetSummary[] =>
  presets.filter((preset) => !isIdle(preset));

function verdictText(difference: Difference): string {
  return difference.verdict === 'too close to call'
    ? `too close to call: ${closeCall(difference)}`
    : difference.verdict;
}

export function differenceRows(summary: Summary): Rows {
  const rows = ranked(summary).flatMap((preset) => {
    const found = preset.againstFullHistory;
    return found
      ? [
          [
            marked(preset),
            points(found.value),
            found.interval.map(points).join(' to '),
            String(found.n),
            verdictText(found),
          ],
        ]
      : [];
  });
  return rows.length > 0
    ? [
        ['Preset', `${summary.headline}, in points`, '95% interval', 'paired probes', 'verdict'],
        ...rows,
      ]
    : [];
}

/** What each preset costs on one price sheet. */
export function costRows(summary: Summary, sheet: number): Rows {
  const compared = summary.presets.some(
    ({ builtIn, costs }) => builtIn === 'full_history' && costs[sheet]?.perTurnUsd,
  );
  const rows = ranked(summary).flatMap((preset) => {
    const cost = preset.costs[sheet];
    if (!cost?.economics || cost.perTurnUsd === null || cost.monthlyUsd === null) return [];
    const { cheaperFromTurn: from, tieCachedPrice: tie, idlePerTurnUsd } = cost.economics;
    const against =
      compared && preset.againstFullHistory
        ? [from ? `from turn ${from}` : 'never', tie ? dollars(tie) : 'none']
        : ['-', '-'];
    return [
      [
        marked(preset),
        dollars(cost.perTurnUsd),
        dollars(cost.monthlyUsd),
        ...against,
        ...idlePerTurnUsd.map(dollars),
      ],
    ];
  });
  const header = [
    'Preset',
    'a turn',
    `a month, at ${whole(summary.turnsPerDay)} turns a day`,
    'cheaper than full history',
    'cached price of a tie, per million',
    ...IDLE_MINUTES.map((minutes) => `a turn, with gaps of ${minutes} min`),
  ];
  return rows.length > 0 ? [header, ...rows] : [];
}

export const FACETS = { type: 'probe type', depth: 'depth', source: 'where the fact was stated' };

/** The headline of each preset, for each kind of fact. */
export function facetRates(
  run: SavedRun,
  summary: Summary,
  facet: keyof typeof FACETS,
): { kind: string; rates: (Rate | null)[] }[] {
  const kindOf = (cell: Cell): string =>
    facet === 'type' ? cell.probe.type : (placeOf(cell, run)?.[facet] ?? 'unknown');
  const depthOf = ([{ probe }]: [Cell]): number =>
    facet === 'depth' ? probe.after - (probe.evidence.at(-1) ?? 0) : 0;
  return (groups(run.cells.filter(isScored), kindOf) as [Cell][])
    .sort((a, b) => depthOf(a) - depthOf(b) || kindOf(a[0]).localeCompare(kindOf(b[0]), 'en'))
    .map((cells) => ({
      kind: kindOf(cells[0]),
      rates: ranked(summary).map(({ name }) =>
        rateOver(
          cells.filter(({ preset }) => preset === name),
          (cell) => measure(cell, summary.headline),
        ),
      ),
    }));
}

export function facetRows(run: SavedRun, summary: Summary, facet: keyof typeof FACETS): Rows {
  const kinds = facetRates(run, summary, facet);
  if (kinds.length === 0) return [];
  const rows = ranked(summary).map((preset, column) => [
    marked(preset),
    ...kinds.map(({ rates }) => withInterval(rates[column] ?? null)),
  ]);
  return [['Preset', ...kinds.map(({ kind }) => kind)], ...rows];
}

function quantile(values: number[], share: number): string {
  const value = values.sort((a, b) => a - b)[Math.ceil(share * values.length) - 1];
  return value === undefined ? '-' : whole(value);
}

export function speedRows({ cells }: SavedRun, summary: Summary): Rows {
  const rows = ranked(summary).map((preset) => {
    const answers = cells.flatMap(
      ({ preset: name, answer }) => (name === preset.name && answer) || [],
    );
    const latencies = summary.languageModel ? answers.map(({ latencyMs }) => latencyMs) : [];
    const calls = answers.reduce((sum, { toolCalls }) => sum + toolCalls, 0) / answers.length;
    const first = quantile(
      answers.flatMap(({ ttftMs }) => ttftMs ?? []),
      0.5,
    );
    return [
      marked(preset),
      quantile(latencies, 0.5),
      quantile(latencies, 0.95),
      first,
      answers.length > 0 ? calls.toFixed(2) : '-',
      String(answers.length),
    ];
  });
  return [
    [
      'Preset',
      'median ms',
      '95th percentile ms',
      'median ms to first token',
      'tool calls an answer',
      'n',
    ],
    ...rows,
  ];
}

export function outcomeRows(summary: Summary): Rows {
  const outcomes = ['correct', 'stale', 'hedged', 'fabricated', 'refused'];
  const faults = ['overflow', 'invalid', 'error'] as const;
  const rows = ranked(summary).map((preset) => [
    marked(preset),
    ...outcomes.map((outcome) => String(preset.outcomes[outcome] ?? 0)),
    ...faults.map((status) => String(preset.statuses[status] ?? 0)),
  ]);
  return [['Preset', ...outcomes, ...faults], ...rows];
}
