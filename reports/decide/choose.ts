import { isIdle, type PresetSummary } from '../stats/preset-summary.ts';
import { isControl } from '../stats/served.ts';
import { type Constraint, costOf, type Lead } from './describe.ts';

/** What a choice is made from. */
export interface Field {
  presets: PresetSummary[];
  lead: Lead;
  constraint: Constraint;
  /** The cost model's error, as a share. A smaller saving is no reason to switch. */
  costError: number;
}

/** A lead over recency that is worth paying for, even on too few sessions to prove it. */
export const CLEAR_LEAD = 0.05;

export const isRival = (preset: PresetSummary): boolean =>
  preset.builtIn !== 'no_history' && !isControl(preset);

/** Those whose figures are not missing, borrowed or the reader's own. */
export function candidatesOf({ presets, lead }: Field): PresetSummary[] {
  const hasFull = presets.some(({ builtIn }) => builtIn === 'full_history');
  return presets.filter((preset) => {
    const { readerSummaries, statuses, stopped } = preset;
    const faulty =
      lead === 'served'
        ? !preset.fits || preset.faults || statuses.invalid
        : statuses.error || statuses.invalid || statuses.overflow || stopped;
    return (
      isRival(preset) &&
      !readerSummaries &&
      !(hasFull && isIdle(preset)) &&
      !faulty &&
      preset.complete &&
      (preset[lead]?.atMost ?? 0) > 0
    );
  });
}

export function meets(
  preset: PresetSummary,
  { minRecall = 0, maxCost, maxContext }: Constraint,
  lead: Lead,
): boolean {
  const affordable =
    maxCost === undefined || (costOf(preset, lead) ?? Number.POSITIVE_INFINITY) <= maxCost;
  return (
    (preset[lead]?.value ?? 0) >= minRecall &&
    affordable &&
    preset.peakContext <= (maxContext ?? Number.POSITIVE_INFINITY)
  );
}

export const qualifiedIn = (field: Field): PresetSummary[] =>
  candidatesOf(field).filter((preset) => meets(preset, field.constraint, field.lead));

/** The share of the reference's cost that a preset saves. Null unless both have a cost. */
export function savingOf(
  preset: PresetSummary,
  reference: PresetSummary,
  lead: Lead,
): number | null {
  const [own, other] = [costOf(preset, lead), costOf(reference, lead)];
  if (own === null || other === null) return null;
  return own === other ? 0 : 1 - own / other;
}

const editsOf = ({ builtIn }: PresetSummary): number => Number(builtIn !== 'full_history');

/** An edit that saves nothing loses to full history. Where there is no price, the smaller comes first. */
function costOrder(a: PresetSummary, b: PresetSummary, lead: Lead): number {
  const [first, second] = [costOf(a, lead), costOf(b, lead)];
  if (first === null || second === null)
    return Number(first === null) - Number(second === null) || a.peakContext - b.peakContext;
  return first - second || editsOf(a) - editsOf(b) || a.peakContext - b.peakContext;
}

const rateOrder = (a: PresetSummary, b: PresetSummary, lead: Lead): number =>
  (b[lead]?.value ?? 0) - (a[lead]?.value ?? 0);

/** The best rate first, and of equals the cheapest. */
export const bestFirst = (presets: PresetSummary[], lead: Lead): PresetSummary[] =>
  presets.toSorted((a, b) => rateOrder(a, b, lead) || costOrder(a, b, lead));

/** Under a floor, by costing less. Without one, by serving clearly more, or as much for less. */
function beats(
  preset: PresetSummary,
  recency: PresetSummary,
  { constraint, costError }: Field,
): boolean {
  const saving = savingOf(preset, recency, 'served');
  // A summariser with no price may cost anything, however small the requests are.
  const smaller =
    preset.peakContext < recency.peakContext &&
    !(costOf(recency, 'served') !== null && preset.costs[0]?.unpriced);
  const cheaper = saving === null ? smaller : saving > costError;
  const { value = 0, verdict } = preset.needs?.againstRecency ?? {};
  if (constraint.minRecall !== undefined) return cheaper;
  return verdict === 'better' || value >= CLEAR_LEAD || (value >= 0 && cheaper);
}

/**
 * With a floor on the rate, the cheapest that meets it. Without one, the best rate, and of equals
 * the cheapest. Costs within the cost model's error count as equal.
 */
export function choose(field: Field, among = qualifiedIn(field)): PresetSummary | undefined {
  const { lead, constraint, costError } = field;
  const floored = constraint.minRecall !== undefined;
  const bar = among.find(({ builtIn }) => lead === 'served' && builtIn === 'recency');
  const ahead = among.filter((preset) => !bar || (preset !== bar && beats(preset, bar, field)));
  const ranked = bestFirst(ahead, lead);
  const [first = bar] = floored ? ranked.toSorted((a, b) => costOrder(a, b, lead)) : ranked;
  if (!first) return undefined;
  const asGood = bestFirst(among, lead).filter(
    (other) =>
      rateOrder(other, first, lead) <= 0 &&
      (savingOf(first, other, lead) ?? 1) <= costError &&
      (other.builtIn === 'full_history' || (floored && ahead.includes(other))),
  );
  return asGood.sort((a, b) => rateOrder(a, b, lead) || editsOf(a) - editsOf(b))[0] ?? first;
}
