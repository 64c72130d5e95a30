import { lostBy } from '../../assertions/score.ts';
import { adviceFor } from '../decide/advice.ts';
import { surprisesOf } from '../decide/surprises.ts';
import { percent, whole } from '../format.ts';
import { type Cell, isScored, measure, type SavedRun } from '../saved-run.ts';
import { billSection } from '../stats/bills.ts';
import { isIdle } from '../stats/preset-summary.ts';
import { groups, mean, sum } from '../stats/rate.ts';
import type { Summary } from '../summary.ts';
import {
  costNote,
  costText,
  describeRun,
  READER_NOTE,
  READER_SUMMARY_NOTE,
  retrievalNotes,
} from './closing-table.ts';
import {
  costRows,
  differenceRows,
  FACETS,
  facetRows,
  outcomeRows,
  speedRows,
  withInterval,
} from './decision-tables.ts';
import { bullets, folded, plain, section, table } from './markdown.ts';
import { smallestCases } from './smallest-cases.ts';
import { liveRows, questionRows } from './tool-tables.ts';

/** Up to this many cells are each written out. A larger run must still fit a pull request. */
const FEW_CELLS = 120;

const cellLabel = (
  cell: Pick<Cell, 'preset' | 'session' | 'trial'> & { probe: string },
  { trials }: Summary,
): string =>
  `**${plain(cell.preset)}**, ${plain(`${cell.session}/${cell.probe}`)}${trials > 1 ? `, trial ${cell.trial}` : ''}`;
const labelOf = (cell: Cell, summary: Summary): string =>
  cellLabel({ ...cell, probe: cell.probe.id }, summary);
const quoted = ({ answer, byModel }: Cell): string =>
  answer && byModel ? ` Answer: "${plain(answer.text, 200)}"` : '';

const textTable = ([header, ...rows]: string[][]): string | undefined =>
  header &&
  table(
    header,
    rows.map((row) => row.map((cell) => plain(cell))),
  );

function results(summary: Summary): string {
  const { presets, languageModel, prices, mode } = summary;
  const rates = (['recall', 'kept', 'hedging', 'keyPoints', 'behavior'] as const).filter(
    (name) => presets.some((preset) => preset[name]) && (languageModel || name !== 'recall'),
  );
  const coherent = presets.some(({ coherence }) => coherence);
  const sheets = mode === 'once' ? [] : prices;
  const header = [
    'Preset',
    ...rates.map((name) => `${name === 'keyPoints' ? 'key points' : name} (95% interval)`),
    ...(coherent ? ['coherence, 0 to 2'] : []),
    'peak context',
    ...sheets.map(({ id }) => `a turn on ${plain(id)}`),
  ];
  const rows = presets.map((preset) =>
    isIdle(preset)
      ? [plain(preset.name), 'same as full history', ...header.slice(2).map(() => '')]
      : [
          plain(preset.name) + (preset.readerSummaries ? ' †' : ''),
          ...rates.map((name) => withInterval(preset[name])),
          ...(coherent
            ? [
                preset.coherence
                  ? `${preset.coherence.mean.toFixed(2)} (n=${preset.coherence.n})`
                  : '-',
              ]
            : []),
          whole(preset.peakContext),
          ...sheets.map((_, sheet) => plain(costText(preset, preset.costs[sheet], summary))),
        ],
  );
  const marked = presets.some(({ readerSummaries }) => readerSummaries);
  return section(
    'Results',
    table(header, rows),
    marked && `† ${READER_SUMMARY_NOTE}`,
    ...retrievalNotes(summary).map((note) => plain(note)),
    plain(costNote(summary)),
  );
}

function details(run: SavedRun, summary: Summary): string {
  const facets = Object.entries(FACETS).map(
    ([facet, title]) =>
      [`By ${title}`, facetRows(run, summary, facet as keyof typeof FACETS)] as const,
  );
  const answers = summary.languageModel
    ? [
        ['Outcomes', outcomeRows(summary)] as const,
        ['Latency and tool calls', speedRows(run, summary)] as const,
      ]
    : [];
  return section(
    'In detail',
    ...[...facets, ...answers].map(
      ([title, rows]) => rows.length > 1 && folded(title, textTable(rows) ?? ''),
    ),
  );
}

function byConversation({ cells }: SavedRun, { headline }: Summary): string {
  const rows = groups(
    cells.filter(({ probe }) => probe.type !== 'question'),
    ({ preset, session }) => JSON.stringify([preset, session]),
  ).map((own) => {
    const { preset, session } = own[0] as Cell;
    const scored = own.filter(isScored);
    const average = (
      values: (number | null | undefined)[],
      format: (value: number) => string,
    ): string => {
      const known = values.filter((value) => typeof value === 'number');
      return known.length > 0 ? format(mean(known)) : '-';
    };
    return [
      plain(preset),
      plain(session),
      `${sum(scored.map((cell) => measure(cell, headline) ?? 0))} of ${scored.length}`,
      average(
        own.map(({ score }) => score.coherence),
        (value) => value.toFixed(2),
      ),
      average(
        own.map(({ score }) => score.hedging),
        percent,
      ),
      average(
        own.map(({ answer }) => answer?.usage.input),
        whole,
      ),
      average(
        own.map(({ answer }) => answer?.usage.output),
        whole,
      ),
    ];
  });
  const content = table(
    [
      'Preset',
      'Conversation',
      headline,
      'coherence',
      'hedging',
      'mean input tokens',
      'mean output tokens',
    ],
    rows.slice(0, 200),
  );
  const rest = rows.length > 200 && `The other ${rows.length - 200} rows follow from results.csv.`;
  if (rows.length === 0) return '';
  return section(
    'By conversation',
    cells.length <= FEW_CELLS ? content : folded('Each preset on each conversation', content),
    rest,
  );
}

function keptAndLost({ cells }: SavedRun, summary: Summary): string {
  const few = cells.length <= FEW_CELLS;
  const parts = groups(cells.filter(isScored), ({ preset }) => preset).map((own) => {
    const fact = ({ session, probe }: Cell): string =>
      plain(`${session}/${probe.id} (${probe.expect.map(([value]) => value).join(', ')})`, 120);
    const kept = own.filter((cell) => cell.kept);
    const lost = own
      .filter((cell) => !cell.kept)
      .map((cell) => `Lost ${fact(cell)}: ${plain(lostBy(cell, null))}.`);
    const title = `### ${plain(own[0]?.preset ?? '')}: kept ${kept.length} of ${own.length}`;
    const names =
      few && kept.length > 0 ? [`Kept ${[...new Set(kept.map(fact))].join('; ')}.`] : [];
    return [title, bullets([...names, ...new Set(lost)], few ? FEW_CELLS : 5)].join('\n\n').trim();
  });
  return section('What each preset kept and lost', summary.probes > 0 && parts.join('\n\n'));
}

function surprises(run: SavedRun, summary: Summary): string {
  const found = surprisesOf(run).map(
    ({ cell, why }) => `${labelOf(cell, summary)}: ${plain(why)}.${quoted(cell)}`,
  );
  const expectable = summary.languageModel || run.cells.some(({ probe }) => probe.predictions);
  return section(
    'Cells that differ from expectation',
    found.length > 0 ? bullets(found) : expectable && 'None in this run.',
  );
}

function graders({ cells }: SavedRun, summary: Summary): string {
  const rows = summary.agreements.map(({ rubric, graders: pair, n, agreement, kappa }) => [
    rubric,
    pair.join(' and '),
    String(n),
    percent(agreement),
    kappa === null ? 'undefined: all scores alike' : kappa.toFixed(2),
  ]);
  const disagreements = summary.agreements.flatMap(
    ({ rubric, graders: [a, b], disagreements: found }) =>
      found.map(
        (cell) =>
          `${cellLabel(cell, summary)}, ${rubric}: ${a} ${cell.scores[0]}, ${b} ${cell.scores[1]}.`,
      ),
  );
  const notes = cells.flatMap((cell) => {
    const { note } = cell.score.by.person;
    return note ? [`${labelOf(cell, summary)}: ${plain(note, Number.POSITIVE_INFINITY)}`] : [];
  });
  return [
    section(
      'Agreement between graders',
      rows.length > 0 && table(['Score', 'Graders', 'n', 'Agreement', "Cohen's kappa"], rows),
      disagreements.length > 0 &&
        `Disagreements (all are in summary.json):\n\n${bullets(disagreements, 60)}`,
    ),
    section('Notes from scoring by hand', bullets(notes, notes.length)),
  ]
    .filter(Boolean)
    .join('\n\n');
}

/** The run's write-up. Every sentence in it comes from the run's data. */
export function analysis(run: SavedRun, summary: Summary): string {
  const advice = summary.presets.map(
    (preset) => `**${plain(preset.name)}**: ${plain(adviceFor(preset, summary, run), 1000)}`,
  );
  const parts = [
    `# context-evals: ${plain(summary.datasets.join(', '))}`,
    summary.sessions > 0 &&
      [
        `**${plain(summary.recommendation.text, 1000)}**`,
        ...summary.recommendation.caveats.map((text) => plain(text, 1000)),
      ].join(' '),
    `${plain(describeRun(summary))}. Prices: ${plain(summary.prices.map(({ id, date }) => `${id} (${date})`).join(', ') || 'unknown')}.`,
    !summary.languageModel && READER_NOTE,
    section(
      'Alarms',
      bullets(summary.alarms.map(({ text }) => plain(text, 600))),
      ...smallestCases(run),
    ),
    (summary.sessions > 0 || summary.judge) && results(summary),
    billSection(summary.bills),
    section('Against full history', textTable(differenceRows(summary))),
    ...summary.prices.map(({ id }, sheet) =>
      section(`Cost on ${plain(id)}`, textTable(costRows(summary, sheet))),
    ),
    section('Live sessions', textTable(liveRows(summary))),
    section('Single-turn questions', textTable(questionRows(summary))),
    summary.sessions > 0 && section('When to use each preset', bullets(advice, advice.length)),
    details(run, summary),
    byConversation(run, summary),
    keptAndLost(run, summary),
    surprises(run, summary),
    graders(run, summary),
    section('Notes on the input', bullets(summary.notes.map((note) => plain(note, 1000)))),
  ];
  return `${parts.filter(Boolean).join('\n\n')}\n`;
}
