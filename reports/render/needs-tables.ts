import { counted } from '../../core/counted.ts';
import type { Miss } from '../../core/records/needs.ts';
import { dollars, intervalText, points, type Rows, rateText, rowsOf, whole } from '../format.ts';
import type { SavedRun } from '../saved-run.ts';
import type { ComparedCost } from '../stats/compared-cost.ts';
import { isIdle, type PresetSummary } from '../stats/preset-summary.ts';
import { groups } from '../stats/rate.ts';
import { AGES, isControl, needyReplays } from '../stats/served.ts';
import type { Summary } from '../summary.ts';
import { marked, ranked, verdictText } from './decision-tables.ts';
import { instructionDetails } from './instruction-tables.ts';

const MOST_KINDS = 6;
const EXAMPLES = 3;
const EXAMPLE_CHARS = 80;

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
      `${recorded.name} is what the client sent. It is not ranked: the agent could only reuse what was left to it, so it looks perfect.`,
    oracle &&
      `${oracle.name} knows the future and cannot be shipped. It shows what is left to win${gap ? `: ${points(gap.value)} points on recency` : ''}.`,
    faults.length > 0 &&
      `Left out for errors: ${faults.map(({ name, faults }) => `${counted(faults, 'session')} of ${name}`).join(', ')}.`,
  ].filter((note) => typeof note === 'string');
}

function againstRecencyRows(summary: Summary): Rows {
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
function missPriceRows(summary: Summary): Rows {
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

const MISS_FACETS = { age: 'age, in calls', source: 'source', tool: 'tool' };

/** Each preset's missed needs, for the commonest kinds. */
function missRows(summary: Summary, facet: keyof typeof MISS_FACETS): Rows {
  const presets = ranked(summary).flatMap((preset) =>
    preset.needs && preset.needs.met < preset.needs.needs
      ? [{ preset, ...preset.needs, counts: new Map(Object.entries(preset.needs.misses[facet])) }]
      : [],
  );
  const totals = new Map<string, number>();
  for (const [kind, count] of presets.flatMap(({ counts }) => [...counts]))
    totals.set(kind, (totals.get(kind) ?? 0) + count);
  if (totals.size === 0) return [];
  const commonest = [...totals].sort(([, a], [, b]) => b - a).map(([kind]) => kind);
  const kinds = facet === 'age' ? AGES : commonest.slice(0, MOST_KINDS);
  return [
    ['Preset', 'needs missed', ...kinds],
    ...presets.map(({ preset, needs, met, counts }) => [
      marked(preset),
      `${whole(needs - met)} of ${whole(needs)}${preset.overflows ? ', overflows included' : ''}`,
      ...kinds.map((kind) => whole(counts.get(kind) ?? 0)),
    ]),
  ];
}

/** A few of each preset's misses, from calls spread over the run. An overflow's say nothing of what it drops. */
function exampleRows(run: SavedRun, summary: Summary): Rows {
  const examples = ranked(summary).flatMap((preset) => {
    const all = needyReplays(run, preset.name).flatMap(({ session, needs }) =>
      needs.misses
        .filter(({ lostBy }) => lostBy !== 'overflow')
        .map((miss) => ({ ...miss, session, preset })),
    );
    const calls = isControl(preset) ? [] : groups(all, ({ session, call }) => `${call} ${session}`);
    const step = Math.ceil(calls.length / EXAMPLES);
    return calls.filter((_, index) => index % step === 0).map(([first]) => first);
  });
  const short = ({ text }: Miss): string =>
    (text.length > EXAMPLE_CHARS ? `${text.slice(0, EXAMPLE_CHARS)}…` : text)
      .toWellFormed()
      .replace(/\p{Cc}/gu, ' ');
  return rowsOf(examples, {
    Preset: ({ preset }) => marked(preset),
    text: short,
    source: ({ source, tool, age }) => `${tool ?? source}, ${counted(age, 'call')} before`,
    'wanted by': ({ session, call }) => `call ${call} of ${session}`,
    'lost by': ({ lostBy }) => lostBy,
  });
}

/** For a terminal: where the misses of the recommended preset, or else of the first that has any, came from. */
export function missNote({ presets, recommendation }: Summary): string[] {
  const missing = presets.filter(
    (preset) =>
      preset.needs && preset.needs.met < preset.needs.needs && preset.fits && !isControl(preset),
  );
  const { name, needs } =
    missing.find((preset) => preset.name === recommendation.preset) ?? missing[0] ?? {};
  if (!needs) return [];
  const top = (counts: Record<string, number>): string =>
    Object.entries(counts)
      .sort(([, a], [, b]) => b - a)
      .slice(0, 3)
      .map(([kind, count]) => `${kind}: ${whole(count)}`)
      .join(', ');
  const facets = (Object.keys(MISS_FACETS) as (keyof typeof MISS_FACETS)[]).flatMap((facet) => {
    const kinds = top(needs.misses[facet]);
    return kinds ? `By ${MISS_FACETS[facet]} (${kinds}).` : [];
  });
  return [
    `${name} misses ${whole(needs.needs - needs.met)} of ${counted(needs.needs, 'need')}. ${facets.join(' ')} Each is in misses.csv.`,
  ];
}

/** The tables under the leading one, by title. */
export function needsDetails(run: SavedRun, summary: Summary): [title: string, rows: Rows][] {
  if (summary.lead !== 'served') return instructionDetails(run, summary);
  return [
    ['Against recency', againstRecencyRows(summary)],
    ['The price of misses', missPriceRows(summary)],
    ...(Object.keys(MISS_FACETS) as (keyof typeof MISS_FACETS)[]).map((facet): [string, Rows] => [
      `Misses by ${MISS_FACETS[facet]}`,
      missRows(summary, facet),
    ]),
    ['Some misses, of those in misses.csv', exampleRows(run, summary)],
    ...instructionDetails(run, summary),
  ];
}
