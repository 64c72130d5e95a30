import { counted } from '../../core/counted.ts';
import type { Difference } from '../stats/paired.ts';
import { isIdle, type PresetSummary } from '../stats/preset-summary.ts';
import { isControl } from '../stats/served.ts';
import {
  type Constraint,
  closeCall,
  costOf,
  describeConstraint,
  describeDifference,
  describePreset,
  type Lead,
} from './describe.ts';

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
  headline: Lead;
  whole: boolean;
}

const NO_CANDIDATE =
  'No preset can be recommended: each overflowed, had errors, is incomplete, scored 0% or used the offline reader for its summaries.';
const NO_COST =
  'This run has no session cost to hold to a limit: that needs a price sheet, and a mode other than once.';

const NO_MEASURE =
  'No preset can be recommended: these sessions have no needs and no facts to score. Add probes, or plant some with `context-evals import --plant`.';
/** A lead over recency that is worth paying for, even on too few sessions to prove it. */
const CLEAR_LEAD = 0.05;

/** Not a control, nor one whose figures are missing, borrowed or the reader's own. */
function isCandidate(preset: PresetSummary, { presets, headline }: Figures): boolean {
  const { builtIn, readerSummaries, statuses, stopped } = preset;
  const duplicate = isIdle(preset) && presets.some((other) => other.builtIn === 'full_history');
  const faulty =
    headline === 'served'
      ? !preset.fits || preset.faults || statuses.invalid
      : statuses.error || statuses.invalid || statuses.overflow || stopped;
  return (
    builtIn !== 'no_history' &&
    !isControl(preset) &&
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
  headline: Lead,
): boolean {
  const affordable =
    maxCost === undefined || (costOf(preset, headline) ?? Number.POSITIVE_INFINITY) <= maxCost;
  return (
    (preset[headline]?.value ?? 0) >= minRecall &&
    affordable &&
    preset.peakContext <= (maxContext ?? Number.POSITIVE_INFINITY)
  );
}

/** An edit that saves nothing loses to full history. Where there is no price, the smaller comes first. */
function costOrder(a: PresetSummary, b: PresetSummary, lead: Lead): number {
  const [first, second] = [costOf(a, lead), costOf(b, lead)];
  if (first === null || second === null)
    return Number(first === null) - Number(second === null) || a.peakContext - b.peakContext;
  const edits = ({ builtIn }: PresetSummary): number => Number(builtIn !== 'full_history');
  return first - second || edits(a) - edits(b) || a.peakContext - b.peakContext;
}

/** Under a floor, by costing less. Without one, by serving clearly more, or as much for less. */
function beats(preset: PresetSummary, recency: PresetSummary, { minRecall }: Constraint): boolean {
  const [own, bar] = [costOf(preset, 'served'), costOf(recency, 'served')];
  // A summariser with no price may cost anything, however small the requests are.
  const smaller =
    preset.peakContext < recency.peakContext && !(bar !== null && preset.costs[0]?.unpriced);
  const cheaper = own === null || bar === null ? smaller : own < bar;
  const { value = 0, verdict } = preset.needs?.againstRecency ?? {};
  if (minRecall !== undefined) return cheaper;
  return verdict === 'better' || value >= CLEAR_LEAD || (value >= 0 && cheaper);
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
  const byCost = (a: PresetSummary, b: PresetSummary): number => costOrder(a, b, headline);
  const byRecall = (a: PresetSummary, b: PresetSummary): number =>
    value(b) - value(a) || byCost(a, b);
  const qualified = candidates.filter((preset) => meets(preset, constraint, headline));
  const bar = qualified.find(({ builtIn }) => headline === 'served' && builtIn === 'recency');
  const ahead = qualified.filter(
    (preset) => !bar || (preset !== bar && beats(preset, bar, constraint)),
  );
  const [best = bar] = ahead.toSorted(
    constraint.minRecall === undefined ? byRecall : (a, b) => byCost(a, b) || byRecall(a, b),
  );
  const wanted = describeConstraint(constraint, headline);
  const priced = candidates.some((preset) => costOf(preset, headline) !== null);
  const healthy = figures.presets.every(
    ({ complete, faults, statuses }) => complete && !faults && !statuses.error && !statuses.invalid,
  );
  if (healthy && figures.presets.every((preset) => !preset[headline]))
    return { preset: null, text: NO_MEASURE, caveats: [] };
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
  const [top] = qualified.toSorted(byRecall);
  if (
    best === bar &&
    constraint.minRecall === undefined &&
    top?.needs?.againstRecency &&
    value(top) > value(best)
  )
    caveats.push(
      `${top.name} serves a little more, for no less: ${describeDifference(top.needs.againstRecency)}.`,
    );
  if (!priced)
    caveats.push(
      'There is no session cost here, and with prompt caching the smaller preset is often the dearer.',
    );
  if (headline === 'served')
    caveats.push(
      'Served counts text reused word for word, and a miss is a cost: the agent fetches it again.',
    );
  if (best.overflows)
    caveats.push(
      `It overflows in ${counted(best.overflows, 'session')} that no preset here can fit.`,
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
    .filter((other) => (headline === 'served' ? other.faults : other.statuses.error))
    .filter((other) => other.builtIn !== 'no_history' && !isControl(other))
    .map(({ name }) => name);
  const aside = erred.length > 0 ? `, leaving aside ${erred.join(' and ')} for errors` : '';
  const barred = figures.presets.some((other) => other.builtIn === 'recency' && !isIdle(other));
  const lead = headline === 'served' && barred && best.needs?.againstRecency;
  const against = lead ? `; against recency, ${describeDifference(lead)}` : '';
  const verdict =
    best === bar
      ? `Nothing here beats plain recency${wanted && ` for ${wanted}`}`
      : `Use ${best.name}${why}`;
  const text = `${verdict}${aside}: it ${describePreset(best, headline)}${against}.`;
  return { preset: best.name, text, caveats };
}
