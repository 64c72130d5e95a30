import { counted } from '../../core/counted.ts';
import { HIT_RATE_RANGE } from '../../core/pricing/fitted.ts';
import type { PriceSheet } from '../../core/pricing/prices.ts';
import { percent, rateText, whole } from '../format.ts';
import type { SavedRun } from '../saved-run.ts';
import { comparisonOf, costOver } from '../stats/compared-cost.ts';
import type { PresetSummary } from '../stats/preset-summary.ts';
import { probeCharge } from '../stats/probe-charge.ts';
import { sessionCosts } from '../stats/session-cost.ts';
import { bestFirst, choose, type Field, isRival, qualifiedIn, savingOf } from './choose.ts';
import { costOf, describeSaving } from './describe.ts';
import { IDLE_MINUTES, withGaps } from './repricing.ts';

/** Presets that fill the window differ by a few tokens, which says nothing of a smaller one. */
const CLEARLY_SMALLER = 0.8;

export interface Choice {
  field: Field;
  best: PresetSummary;
  runnerUp?: PresetSummary;
}

/** The same requests at other prices, or with the user away for `minutes` between turns. */
interface Scenario {
  when: string;
  sheet: PriceSheet;
  minutes?: number;
}

function repriced(field: Field, run: SavedRun, { sheet, minutes }: Scenario): Field {
  const manifest = { ...run.manifest, prices: [sheet] };
  const { fitting } = comparisonOf(run);
  const presets = field.presets.map((preset) => {
    const [cost] = preset.costs;
    if (!cost || !isRival(preset) || costOf(preset, field.lead) === null) return preset;
    const replays = run.replays
      .filter((replay) => replay.preset === preset.name)
      .map((replay) => (minutes ? withGaps(replay, minutes) : replay));
    const ranked = costOver(sessionCosts(replays, manifest), fitting, manifest.trials);
    const cells = run.cells.filter((cell) => cell.preset === preset.name);
    const perTurnUsd = cost.perTurnUsd && (ranked?.perTurnUsd ?? null);
    const probeUsd = probeCharge(cells, replays, sheet);
    return { ...preset, costs: [{ ...cost, ranked, perTurnUsd, probeUsd }] };
  });
  return { ...field, presets };
}

/** Makes the choice again. Where it stands, says so if the runner-up has become the cheaper. */
function outcomes({ field, best, runnerUp }: Choice, run: SavedRun, scenarios: Scenario[]): string {
  const undercuts = ({ presets, lead, costError }: Field): number | undefined => {
    const [own, other] = [runnerUp, best].map((one) =>
      presets.find(({ name }) => name === one?.name),
    );
    const saving = (own && other && savingOf(own, other, lead)) ?? 0;
    return saving > costError ? saving : undefined;
  };
  const resultOf = (scenario: Scenario): string => {
    const other = repriced(field, run, scenario);
    const name = choose(other)?.name;
    if (name !== best.name) return name ? `the choice is ${name}` : 'no preset qualifies';
    const saving = !undercuts(field) && undercuts(other);
    return saving
      ? `no change, though ${runnerUp?.name} then ${describeSaving(saving)}`
      : 'no change';
  };
  const results = [...Map.groupBy(scenarios, resultOf)].map(
    ([result, same]) => `${same.map(({ when }) => when).join(' or ')}, ${result}`,
  );
  return `${results.join('; ')}.`;
}

function priceScenarios(sheet: PriceSheet, others: PriceSheet[]): Scenario[] {
  const { cache, rates } = sheet;
  const assumed = cache.hitRate ?? 1;
  const hitRates = (assumed < 1 ? HIT_RATE_RANGE : []).map((hitRate) => ({
    when: `with ${percent(hitRate)} cache hits (${percent(assumed)} is assumed)`,
    sheet: { ...sheet, cache: { ...cache, hitRate } },
  }));
  const uncached: Scenario = {
    when: 'without prompt caching',
    sheet: {
      ...sheet,
      rates: { ...rates, cacheRead: rates.input, cacheWrite: rates.input },
      cache: { ...cache, rule: 'none' },
    },
  };
  return [
    ...others.map((other) => ({ when: `on ${other.id}`, sheet: other })),
    ...hitRates,
    ...(cache.rule === 'none' ? [] : [uncached]),
  ];
}

function onCost(choice: Choice, run: SavedRun): string[] {
  const [sheet, ...others] = run.manifest.prices;
  if (!sheet || costOf(choice.best, choice.field.lead) === null) {
    const remedy = run.manifest.mode === 'once' ? 'Run with --mode replay' : 'Name --prices';
    return [`Pauses and prices: this run cannot tell, as it has no session cost. ${remedy}.`];
  }
  const pauses = run.manifest.prices.map((priced) => {
    const scenarios = IDLE_MINUTES.map((minutes) => ({
      when: `at ${minutes} minutes`,
      sheet: priced,
      minutes,
    }));
    return `Pauses between turns, on ${priced.id}: ${outcomes(choice, run, scenarios)}`;
  });
  const prices = priceScenarios(sheet, others);
  const untried = others.length > 0 ? [] : ['To try another model, use report --prices.'];
  return [
    ...pauses,
    ['Prices:', ...(prices.length > 0 ? [outcomes(choice, run, prices)] : []), ...untried].join(
      ' ',
    ),
  ];
}

/** A preset may size itself to the window, so only a run can say what it does in another. */
function onWindow({ field, best }: Choice, { manifest }: SavedRun): string {
  const limit = best.peakContext * CLEARLY_SMALLER;
  const smaller = choose(
    field,
    qualifiedIn(field).filter(({ peakContext }) => peakContext <= limit),
  );
  const below = smaller
    ? `Of the presets that stayed well below that, the choice is ${smaller.name} (${whole(smaller.peakContext)}).`
    : 'No other candidate stayed well below that.';
  const tooLarge = field.presets
    .filter((preset) => isRival(preset) && (preset.overflows || preset.statuses.overflow))
    .map(({ name }) => name);
  const above =
    tooLarge.length > 0
      ? ` A larger window may favour what overflowed: ${tooLarge.length > 3 ? counted(tooLarge.length, 'preset') : tooLarge.join(', ')}.`
      : '';
  return `The window: its largest request is ${whole(best.peakContext)} of ${whole(manifest.window)} tokens. ${below}${above} This run cannot tell what a preset does in another window: run with --window.`;
}

/** The highest floor at which something cheaper would be chosen. */
function onFloor({ field, best }: Choice): string[] {
  const { lead, costError } = field;
  const lowered = { ...field, constraint: { ...field.constraint, minRecall: 0 } };
  const isCheaper = (other: PresetSummary): boolean =>
    (savingOf(other, best, lead) ?? 0) > costError;
  const [next] = bestFirst(qualifiedIn(lowered).filter(isCheaper), lead);
  if (!next) return [];
  const floor = Math.floor((next[lead]?.value ?? 0) * 100 + 1e-9);
  const chosen = choose({ ...field, constraint: { ...field.constraint, minRecall: floor / 100 } });
  if (!chosen || !isCheaper(chosen)) return [];
  return [
    `A lower bar: with report --min-recall ${floor}%, the choice is ${chosen.name} (${rateText(chosen[lead])}), which ${describeSaving(savingOf(chosen, best, lead) ?? 0)}.`,
  ];
}

/** What would change the choice, found by making it again on the run's own requests. */
export function whatWouldChange(choice: Choice, run: SavedRun): string[] {
  return [...onCost(choice, run), onWindow(choice, run), ...onFloor(choice)];
}
