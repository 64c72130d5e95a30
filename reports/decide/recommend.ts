import { counted } from '../../core/counted.ts';
import { dollars, intervalText, percent, rateText, whole } from '../format.ts';
import type { Difference } from '../stats/paired.ts';
import { isIdle, type PresetSummary } from '../stats/preset-summary.ts';

export interface Constraint {
  minRecall?: number;
  /** Dollars a turn, on the first price sheet. */
  maxCost?: number;
  maxContext?: number;
}

export interface Recommendation {
  preset: string | null;
  /** One sentence. */
  text: string;
  /** How sure it is. */
  caveats: string[];
}

/** `whole` is false for a shard, or a run that did not finish. */
interface Figures {
  presets: PresetSummary[];
  headline: 'kept' | 'recall';
  whole: boolean;
}

const NO_CANDIDATE =
  'No preset can be recommended: each overflowed, had errors, is incomplete, scored 0% or used the offline reader for its summaries.';
const NO_COST =
  'This run has no session cost to hold to a limit: that needs a price sheet, and a mode other than once.';

const costOf = ({ costs: [cost] }: PresetSummary): number | null =>
  typeof cost?.perTurnUsd === 'number' ? cost.perTurnUsd + (cost.probeUsd ?? 0) : null;

/** Not the control, nor one whose figures are missing, borrowed or the reader's own. */
function isCandidate(preset: PresetSummary, { presets, headline }: Figures): boolean {
  const { builtIn, readerSummaries, statuses, stopped } = preset;
  const duplicate = isIdle(preset) && presets.some((other) => other.builtIn === 'full_history');
  const faulty = statuses.error || statuses.invalid || statuses.overflow || stopped;
  return (
    builtIn !== 'no_history' &&
    !readerSummaries &&
    !duplicate &&
    !faulty &&
    preset.complete &&
    (preset[headline]?.atMost ?? 0) > 0
  );
}

export function meets(
  preset: PresetSummary,
  { minRecall = 0, maxCost, maxContext }: Constraint,
  headline: Figures['headline'],
): boolean {
  const affordable =
    maxCost === undefined || (costOf(preset) ?? Number.POSITIVE_INFINITY) <= maxCost;
  return (
    (preset[headline]?.value ?? 0) >= minRecall &&
    affordable &&
    preset.peakContext <= (maxContext ?? Number.POSITIVE_INFINITY)
  );
}

/** An edit that saves nothing loses to full history. Where there is no price, the smaller comes first. */
function byCost(a: PresetSummary, b: PresetSummary): number {
  const [first, second] = [costOf(a), costOf(b)];
  if (first === null || second === null)
    return Number(first === null) - Number(second === null) || a.peakContext - b.peakContext;
  const edits = ({ builtIn }: PresetSummary): number => Number(builtIn !== 'full_history');
  return first - second || edits(a) - edits(b) || a.peakContext - b.peakContext;
}

function describeConstraint(
  { minRecall, maxCost, maxContext }: Constraint,
  headline: string,
): string {
  return [
    minRecall !== undefined && `${headline} of at least ${percent(minRecall)}`,
    maxCost !== undefined && `at most ${dollars(maxCost)} a turn`,
    maxContext !== undefined && `at most ${whole(maxContext)} tokens of context`,
  ]
    .filter(Boolean)
    .join(' and ');
}

export function describePreset(preset: PresetSummary, headline: Figures['headline']): string {
  const [rate, cost] = [preset[headline], costOf(preset)];
  const price =
    cost === null
      ? `with requests of up to ${whole(preset.peakContext)} tokens`
      : `for ${dollars(cost)} a turn on ${preset.costs[0]?.prices}`;
  return `${headline === 'kept' ? 'keeps' : 'recalls'} ${rateText(rate)} of ${counted(rate?.n ?? 0, 'fact')} (95% interval ${intervalText(rate)}) ${price}`;
}

export function closeCall({ moreSessions }: Difference): string {
  return moreSessions
    ? `about ${counted(moreSessions, 'more session')} would settle it`
    : 'they are level here';
}

/** With a floor on recall, the cheapest that meets it. Without one, the best recall, and of equals the cheapest. */
export function recommend(
  figures: Figures,
  constraint: Constraint,
  compare: (preset: string, reference: string) => Difference | null,
): Recommendation {
  const { headline } = figures;
  const value = (preset: PresetSummary): number => preset[headline]?.value ?? 0;
  const candidates = figures.presets.filter((preset) => isCandidate(preset, figures));
  const byRecall = (a: PresetSummary, b: PresetSummary): number =>
    value(b) - value(a) || byCost(a, b);
  const qualified = candidates.filter((preset) => meets(preset, constraint, headline));
  const [best] = qualified.toSorted(
    constraint.minRecall === undefined ? byRecall : (a, b) => byCost(a, b) || byRecall(a, b),
  );
  const wanted = describeConstraint(constraint, headline);
  const priced = candidates.some((preset) => costOf(preset) !== null);
  if (candidates.length === 0) return { preset: null, text: NO_CANDIDATE, caveats: [] };
  if (constraint.maxCost !== undefined && !priced)
    return { preset: null, text: NO_COST, caveats: [] };
  if (!best) {
    const nearest = candidates.toSorted(byRecall)[0] as PresetSummary;
    const caveat = `The best, ${nearest.name}, ${describePreset(nearest, headline)}.`;
    return { preset: null, text: `No preset gives ${wanted}.`, caveats: [caveat] };
  }

  const caveats = figures.whole ? [] : ['This is only part of a run.'];
  if ((best[headline]?.interval[0] ?? 0) < (constraint.minRecall ?? 0)) {
    caveats.push(
      'Its interval reaches below that floor, so these sessions do not prove that it meets it.',
    );
  }
  const [rival] = qualified
    .filter(
      (other) =>
        priced &&
        byCost(other, best) < 0 &&
        compare(other.name, best.name)?.verdict === 'too close to call',
    )
    .sort(byRecall);
  const difference = rival && compare(rival.name, best.name);
  if (rival && difference) {
    caveats.push(
      `${rival.name} ${describePreset(rival, headline)}, which is too close to call: ${closeCall(difference)}.`,
    );
  }
  if (!priced)
    caveats.push(
      'There is no session cost here, and with prompt caching the smaller preset is often the dearer.',
    );
  if (headline === 'kept')
    caveats.push(
      'No model was asked, so this says what would reach one, not what it would recall.',
    );
  const why =
    constraint.minRecall === undefined
      ? wanted && `, the best with ${wanted}`
      : `, the ${priced ? 'cheapest' : 'smallest'} with ${wanted}`;
  // An error is the run's fault, not the preset's, so one that had any may be the better choice.
  const erred = figures.presets
    .filter((other) => other.statuses.error && other.builtIn !== 'no_history')
    .map(({ name }) => name);
  const aside = erred.length > 0 ? `, leaving aside ${erred.join(' and ')} for errors` : '';
  return {
    preset: best.name,
    text: `Use ${best.name}${why}${aside}: it ${describePreset(best, headline)}.`,
    caveats,
  };
}
