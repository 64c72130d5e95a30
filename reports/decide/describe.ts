import { counted } from '../../core/counted.ts';
import { dollars, intervalText, percent, points, rateText, whole } from '../format.ts';
import type { Difference } from '../stats/paired.ts';
import type { PresetSummary } from '../stats/preset-summary.ts';

/** The rate that presets are ranked on. */
export type Lead = 'served' | 'kept' | 'recall';

export interface Constraint {
  /** Where needs lead, a floor on served calls. */
  minRecall?: number;
  /** Dollars a turn, on the first price sheet. */
  maxCost?: number;
  maxContext?: number;
}

/** A turn's cost on the first price sheet, with what probes add and, where needs lead, the price of misses. */
export function costOf({ costs: [cost] }: PresetSummary, lead: Lead): number | null {
  const usd = lead === 'served' ? cost?.ranked?.withMisses?.perTurnUsd : cost?.perTurnUsd;
  return typeof usd === 'number' ? usd + (cost?.probeUsd ?? 0) : null;
}

export function describeConstraint(
  { minRecall, maxCost, maxContext }: Constraint,
  lead: Lead,
): string {
  return [
    minRecall !== undefined &&
      (lead === 'served'
        ? `at least ${percent(minRecall)} of calls served`
        : `${lead} of at least ${percent(minRecall)}`),
    maxCost !== undefined && `at most ${dollars(maxCost)} a turn`,
    maxContext !== undefined && `at most ${whole(maxContext)} tokens of context`,
  ]
    .filter(Boolean)
    .join(' and ');
}

function describePrice(preset: PresetSummary, lead: Lead): string {
  const [cost, [sheet]] = [costOf(preset, lead), preset.costs];
  if (cost === null || !sheet) return `with requests of up to ${whole(preset.peakContext)} tokens`;
  const { ranked, shared, prices } = sheet;
  const [low = 0, high = 0] = lead === 'served' ? (ranked?.withMisses?.range ?? []) : [];
  const misses = high > low ? `, misses included (${dollars(low)} to ${dollars(high)})` : '';
  const over =
    ranked && ranked.sessions !== shared?.sessions
      ? ` over ${counted(ranked.sessions, 'session')}`
      : '';
  return `for ${dollars(cost)} a turn on ${prices}${over}${misses}`;
}

export function describePreset(preset: PresetSummary, lead: Lead): string {
  const rate = preset[lead];
  const figure =
    lead === 'served'
      ? `serves ${rateText(rate)} of ${counted(rate?.n ?? 0, 'call')} with needs`
      : `${lead === 'kept' ? 'keeps' : 'recalls'} ${rateText(rate)} of ${counted(rate?.n ?? 0, 'fact')}`;
  return `${figure} (95% interval ${intervalText(rate)}) ${describePrice(preset, lead)}`;
}

export function closeCall({ moreSessions }: Difference): string {
  return moreSessions
    ? `about ${counted(moreSessions, 'more session')} would settle it`
    : 'they are level here';
}

/** Such as "+12 points (95% interval +8 to +16), better". */
export function describeDifference({ value, interval, verdict }: Difference): string {
  return `${points(value)} points (95% interval ${interval.map(points).join(' to ')}), ${verdict}`;
}
