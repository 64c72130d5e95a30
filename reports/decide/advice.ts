import { counted } from '../../core/counted.ts';
import { dollars, percent, whole } from '../format.ts';
import { placeOf } from '../places.ts';
import { type Cell, isScored, measure, type SavedRun } from '../saved-run.ts';
import { isIdle, type PresetSummary } from '../stats/preset-summary.ts';
import { mean, sum } from '../stats/rate.ts';
import type { Summary } from '../summary.ts';
import { describeDifference, describePreset } from './describe.ts';

/** The kinds of fact of which the preset kept all, and those of which it kept half or less. */
function strengths(cells: Cell[], run: SavedRun): { safe: string[]; weak: string[] } {
  const kinds = (['source', 'depth'] as const).flatMap((facet) =>
    [...Map.groupBy(cells, (cell) => placeOf(cell, run)?.[facet])].flatMap(([name, same]) => {
      const kept = sum(same.map((cell) => measure(cell, 'kept') ?? 0));
      const label = `${facet === 'source' ? 'in ' : ''}${name} (${kept} of ${same.length} kept)`;
      return name ? [{ label, share: kept / same.length }] : [];
    }),
  );
  const labels = (test: (share: number) => boolean): string[] =>
    kinds.filter(({ share }) => test(share)).map(({ label }) => label);
  return { safe: labels((share) => share === 1), weak: labels((share) => share <= 0.5) };
}

function priceOfUse(preset: PresetSummary, { presets }: Summary): string {
  const full = presets.find(({ builtIn }) => builtIn === 'full_history');
  const size = `Its largest request is ${whole(preset.peakContext)} tokens`;
  const [own, reference] = [preset, full].map((summary) => summary?.costs[0]?.perTurnUsd);
  const smaller =
    full && full !== preset && !full.statuses.overflow
      ? `, ${percent(preset.peakContext / full.peakContext)} of full history's`
      : '';
  const times =
    own && reference && full !== preset ? ` (${(own / reference).toFixed(2)}× full history)` : '';
  return `${size}${smaller}${own ? `, and a turn costs ${dollars(own)} on ${preset.costs[0]?.prices}${times}` : ''}.`;
}

/** When to use a preset, from this run's figures alone. */
export function adviceFor(preset: PresetSummary, summary: Summary, run: SavedRun): string {
  const cells = run.cells.filter((cell) => cell.preset === preset.name && isScored(cell));
  if (preset.builtIn === 'no_history') return 'The control. It shows what can be guessed.';
  if (preset.builtIn === 'as_recorded') return 'A control: what the client really sent.';
  if (preset.builtIn === 'oracle')
    return 'A control that knows the future. It shows what is left to win.';
  const onNeeds = summary.lead === 'served';
  if (onNeeds ? !preset.served : cells.length === 0)
    return onNeeds || summary.probes > 0
      ? 'No result: see the alarms.'
      : 'Nothing was scored here.';
  if (isIdle(preset)) return 'It never fired here, so this run says nothing about it.';
  if (preset.overflows && (onNeeds ? !preset.fits : !preset.statuses.overflow))
    return `Not with a window of ${whole(summary.window)} tokens: it overflowed in ${counted(preset.overflows, 'session')}.`;
  if (preset.statuses.overflow && !onNeeds) {
    return `Not with a window of ${whole(summary.window)} tokens: it overflowed in ${preset.statuses.overflow} cells.`;
  }
  if (preset.readerSummaries)
    return 'No advice: the offline reader wrote its summaries. Run it with --model.';
  if (onNeeds) {
    const lead = preset.needs?.againstRecency;
    return `It ${describePreset(preset, 'served')}.${lead ? ` Against recency: ${describeDifference(lead)}.` : ''}`;
  }

  const { safe, weak } = strengths(cells, run);
  const keptAll = mean(cells.map((cell) => measure(cell, 'kept') ?? 0)) === 1;
  const use = keptAll
    ? 'It lost no fact here, so use it wherever its size and cost are acceptable.'
    : safe.length > 0
      ? `Use it where what matters is ${safe.join(', or ')}.`
      : 'It lost facts of every kind here.';
  const avoid = weak.length > 0 ? ` Avoid it for facts ${weak.join(', or ')}.` : '';
  return `${use}${avoid} ${priceOfUse(preset, summary)}`;
}
