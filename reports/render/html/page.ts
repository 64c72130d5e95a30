import { join } from 'node:path';
import { intervalText, percent, rateText, whole } from '../../format.ts';
import type { SavedRun } from '../../saved-run.ts';
import { billNotes } from '../../stats/bills.ts';
import { isIdle } from '../../stats/preset-summary.ts';
import type { Rate } from '../../stats/rate.ts';
import { isControl } from '../../stats/served.ts';
import type { Summary } from '../../summary.ts';
import { costText, describeRun, hasOverflows, READER_NOTE, resultNotes } from '../closing-table.ts';
import {
  againstTitle,
  costRows,
  differenceRows,
  FACETS,
  facetRates,
  marked,
  outcomeRows,
  ranked,
  speedRows,
} from '../decision-tables.ts';
import { needsDetails, servedNotes, servedRows } from '../needs-tables.ts';
import { liveRows, questionRows } from '../tool-tables.ts';
import { type Point, stepsOf, timelineChart, tradeOffChart } from './charts.ts';
import { explorerData, probeGrid } from './explorer-data.ts';
import { html, type Markup, meter, soft, table, trusted } from './markup.ts';
import { recommendationPart } from './recommendation.ts';
import { type Section, section, wholePage } from './shell.ts';

const LEAD_TITLES = {
  served: 'Served calls against cost, misses included',
  kept: 'Kept against cost',
  recall: 'Recall against cost',
};

function bar(rate: Rate | null | undefined): Markup {
  if (!rate) return html`-`;
  return html`${rateText(rate)} <span class="soft">${intervalText(rate)}</span>${meter(rate.value)}`;
}

function opening(summary: Summary): Markup {
  const { alarms, prices } = summary;
  const sheets = prices.map(({ id, date }) => `${id} (${date})`).join(', ');
  return html`${soft(`context-evals: ${summary.datasets.join(', ')}`)}${recommendationPart(summary)}
${soft(`${describeRun(summary)}. ${sheets ? `Prices: ${sheets}.` : 'No price sheet.'}`)}${soft(!summary.languageModel && READER_NOTE)}
${alarms.length > 0 && html`<div class="alarms" role="note"><p><b>Alarms</b></p><ul>${alarms.map(({ text }) => html`<li>${text}</li>`)}</ul></div>`}`;
}

const isPriced = ({ mode, prices }: Summary): boolean => mode !== 'once' && prices.length > 0;

function tradeOff(summary: Summary): Markup {
  const { presets, lead, prices } = summary;
  const priced = isPriced(summary);
  const charts = (
    priced ? prices.map(({ id }) => id) : ['By size, as there is no session cost']
  ).map((title, sheet) => {
    const points = presets.flatMap((preset, index): Point[] => {
      const rate = preset[lead];
      const shared = preset.costs[sheet]?.shared;
      const cost = priced
        ? (lead === 'served' ? shared?.withMisses : shared)?.perTurnUsd
        : !preset.statuses.overflow && !preset.overflows && preset.peakContext;
      const counts =
        preset.builtIn !== 'no_history' &&
        !preset.readerSummaries &&
        !isControl(preset) &&
        preset.fits;
      return rate && cost && !isIdle(preset)
        ? [{ number: index + 1, cost, value: rate.value, interval: rate.interval, counts }]
        : [];
    });
    return (
      points.length > 0 &&
      html`<figure><figcaption>${title}</figcaption>${tradeOffChart(points, { headline: lead, axis: priced ? 'cost' : 'context' })}</figure>`
    );
  });
  return html`<div class="charts wide">${charts}</div>`;
}

function served(summary: Summary): Markup {
  const rows = servedRows(
    summary,
    (preset) => `${summary.presets.indexOf(preset) + 1}. ${marked(preset)}`,
  );
  return html`${table(rows, 'Served calls')}${servedNotes(summary).map(soft)}`;
}

function results(summary: Summary): Markup {
  const { presets, headline, prices } = summary;
  const sheets = isPriced(summary) ? prices : [];
  const [probed, overflows] = [summary.probes > 0, hasOverflows(summary)];
  const rows = presets.map((preset, index) => [
    `${index + 1}. ${marked(preset)}`,
    ...(isIdle(preset)
      ? ['same as full history']
      : [
          ...(probed ? [bar(preset[headline]), preset[headline]?.n ?? 0] : []),
          whole(preset.peakContext),
          ...(overflows ? [preset.overflows] : []),
          ...sheets.map((_, sheet) => {
            const cost = preset.costs[sheet];
            return html`${costText(preset, cost, summary)} <span class="soft">${cost?.shared && `${percent(cost.shared.cachedShare)} cached`}</span>`;
          }),
        ]),
  ]);
  const header = [
    'Preset',
    ...(probed ? [`${headline}, with its 95% interval`, 'n'] : []),
    'peak context',
    ...(overflows ? ['overflows'] : []),
    ...sheets.map(({ id }) => `a turn on ${id}`),
  ];
  return html`${table([header, ...rows], 'Results')}${resultNotes(summary).map(soft)}`;
}

function timelines({ replays, manifest }: SavedRun, summary: Summary): Section | undefined {
  const [sheet] = manifest.prices;
  const longest = replays.reduce(
    (best, replay) => (replay.peakContext > best.peakContext ? replay : best),
    replays[0] as SavedRun['replays'][number],
  );
  if (!sheet || !longest || manifest.mode === 'once') return undefined;
  const lines = ranked(summary).flatMap((preset) => {
    const replay = replays.find(
      ({ preset: name, session }) => name === preset.name && session === longest.session,
    );
    return replay?.trace.calls.length
      ? [{ preset, status: replay.status, steps: stepsOf(replay, sheet) }]
      : [];
  });
  const reference = lines.find(({ preset }) => preset.builtIn === 'full_history')?.steps ?? [];
  const figures = lines.map(({ preset, status, steps }) => {
    const known = (['context', 'spent'] as const).filter((y) =>
      steps.every((step) => !Number.isNaN(step[y])),
    );
    const charts = known.map((y) => {
      const top = lines
        .flatMap((line) => line.steps)
        .reduce((most, step) => Math.max(most, step[y] || 0), 0);
      return timelineChart(steps, { y, reference, top });
    });
    return html`<figure><figcaption>${marked(preset)}${status !== 'ok' && ` (stopped: ${status})`}</figcaption>${charts}</figure>`;
  });
  const note = `The largest session, ${longest.session}, on ${sheet.id}. ▲ marks a rewrite, × a call that read under half of its input from the cache, and the dotted line is full history.`;
  return section(
    'Turn by turn',
    figures.length > 0 && html`<div class="charts">${figures}</div>`,
    note,
  );
}

function facets(run: SavedRun, summary: Summary): (Section | undefined)[] {
  return (Object.keys(FACETS) as (keyof typeof FACETS)[]).map((facet) => {
    const kinds = facetRates(run, summary, facet);
    const header = [
      'Preset',
      ...kinds.map(
        ({ kind, rates }) => `${kind} (n=${Math.max(...rates.map((rate) => rate?.n ?? 0))})`,
      ),
    ];
    const rows = ranked(summary).map((preset, column) => [
      marked(preset),
      ...kinds.map(({ rates }) => bar(rates[column])),
    ]);
    const title = `${summary.headline === 'kept' ? 'Kept' : 'Recall'} by ${FACETS[facet]}`;
    return section(title, kinds.length > 0 && table([header, ...rows], title));
  });
}

/** The report as one page that needs no network, and lets no script run but its own. */
export function reportPage(run: SavedRun, summary: Summary): string {
  const rows = (
    title: string,
    given: string[][],
    note: string | false = false,
  ): Section | undefined => section(title, table(given, title), note);
  const notes = [...billNotes(summary.bills), ...summary.notes];
  const onNeeds = summary.lead === 'served';
  const reader =
    !summary.languageModel &&
    "These are the offline reader's, and say nothing of a language model.";
  return wholePage({
    title: 'context-evals report',
    opening: opening(summary),
    sections: [
      section(
        LEAD_TITLES[summary.lead],
        summary.sessions > 0 &&
          html`${tradeOff(summary)}${onNeeds ? served(summary) : results(summary)}`,
        'Up and to the left is better. Vertical lines are 95% intervals, and the dashed line is the frontier. A hollow point cannot be recommended.',
      ),
      ...needsDetails(run, summary).map(([title, given]) => rows(title, given)),
      section(summary.probes > 0 ? 'Planted facts' : 'Size and cost', onNeeds && results(summary)),
      rows(againstTitle(summary), differenceRows(summary)),
      timelines(run, summary),
      ...summary.prices.map(({ id, note }, sheet) =>
        rows(`Cost on ${id}`, costRows(summary, sheet), note ?? false),
      ),
      ...facets(run, summary),
      rows('Live sessions', liveRows(summary)),
      rows('Single-turn questions', questionRows(summary)),
      summary.probes > 0 && rows('Outcomes', outcomeRows(summary), reader),
      run.cells.length > 0 && rows('Latency and tool calls', speedRows(run, summary), reader),
      section(
        'Every probe',
        run.cells.length > 0 && probeGrid(run),
        'Choose a cell to see where its fact was planted, which step lost it, and the request. ✓ pass, ✗ miss, ? unknown, ! overflow or fault, · nothing to find.',
      ),
      section('Notes', notes.length > 0 && html`${notes.map(soft)}`),
    ],
    closing: html`<dialog><button type="button" id="close">Close</button><article></article></dialog>
<script type="text/plain" id="data">${trusted(explorerData(run))}</script>`,
    assets: [join(import.meta.dirname, 'explorer.js')],
  });
}
