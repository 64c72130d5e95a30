import { counted } from '../../core/counted.ts';
import { type Rows, rowsOf, whole } from '../format.ts';
import type { PresetSummary } from '../stats/preset-summary.ts';
import { AGES, type Example, isControl, type NeedsSummary } from '../stats/served.ts';
import type { Summary } from '../summary.ts';
import { marked, ranked } from './decision-tables.ts';

const MOST_KINDS = 6;
const EXAMPLE_CHARS = 80;
const FACETS = [
  ['age', 'age in calls'],
  ['source', 'source'],
  ['tool', 'tool'],
] as const;

type Missing = PresetSummary & { needs: NeedsSummary };

const missing = (summary: Summary): Missing[] =>
  ranked(summary).filter(
    (preset): preset is Missing => preset.needs !== null && preset.needs.met < preset.needs.needs,
  );

const commonest = (counts: Iterable<[string, number]>): [string, number][] =>
  [...counts].sort(([, a], [, b]) => b - a);

/** Each preset's missed needs, for the commonest kinds. */
function facetRows(summary: Summary, facet: keyof NeedsSummary['misses']): Rows {
  const presets = missing(summary).map((preset) => ({
    preset,
    counts: new Map(Object.entries(preset.needs.misses[facet])),
  }));
  const totals = new Map<string, number>();
  for (const [kind, count] of presets.flatMap(({ counts }) => [...counts]))
    totals.set(kind, (totals.get(kind) ?? 0) + count);
  if (totals.size === 0) return [];
  const kinds =
    facet === 'age'
      ? AGES
      : commonest(totals)
          .slice(0, MOST_KINDS)
          .map(([kind]) => kind);
  return [
    ['Preset', 'needs missed', ...kinds],
    ...presets.map(({ preset, counts }) => [
      marked(preset),
      `${whole(preset.needs.needs - preset.needs.met)} of ${whole(preset.needs.needs)}${preset.overflows ? ', overflows included' : ''}`,
      ...kinds.map((kind) => whole(counts.get(kind) ?? 0)),
    ]),
  ];
}

const textOf = ({ text }: Example): string =>
  (text.length > EXAMPLE_CHARS ? `${text.slice(0, EXAMPLE_CHARS)}…` : text)
    .toWellFormed()
    .replace(/\p{Cc}/gu, ' ');
const sourceOf = ({ source, tool, age }: Example): string =>
  `${tool ?? source}, ${counted(age, 'call')} before`;
const callOf = ({ session, call }: Example): string => `call ${call} of ${session}`;

export function missTables(summary: Summary): [title: string, rows: Rows][] {
  const examples = missing(summary)
    .filter((preset) => !isControl(preset))
    .flatMap((preset) => preset.needs.examples.map((example) => ({ ...example, preset })));
  const exampleRows = rowsOf(examples, {
    Preset: ({ preset }) => marked(preset),
    text: textOf,
    source: sourceOf,
    'wanted by': callOf,
    'lost by': ({ lostBy }) => lostBy,
  });
  return [
    ...FACETS.map(([facet, name]): [string, Rows] => [
      `Misses by ${name}`,
      facetRows(summary, facet),
    ]),
    ['Some misses, of those in misses.csv', exampleRows],
  ];
}

/** For a terminal: the misses of the recommended preset, or else of the first that has any. */
export function missNotes(summary: Summary): string[] {
  const presets = missing(summary).filter(
    (preset) => preset.needs.examples.length > 0 && !isControl(preset),
  );
  const preset = presets.find(({ name }) => name === summary.recommendation.preset) ?? presets[0];
  if (!preset) return [];
  const { needs, met, misses, examples } = preset.needs;
  const facets = FACETS.flatMap(([facet, name]) => {
    const kinds = commonest(Object.entries(misses[facet]))
      .slice(0, 3)
      .map(([kind, count]) => `${kind} (${whole(count)})`);
    return kinds.length > 0 ? `By ${name}: ${kinds.join(', ')}.` : [];
  });
  return [
    `${preset.name} misses ${whole(needs - met)} of ${counted(needs, 'need')}. ${facets.join(' ')} From misses.csv:`,
    ...examples.map(
      (miss) => `- "${textOf(miss)}" (${sourceOf(miss)}), for ${callOf(miss)}; ${miss.lostBy}.`,
    ),
  ];
}
