import { unpricedIn } from '../../core/pricing/ledger.ts';
import { addSpend, type Manifest } from '../../core/records/bundle.ts';
import { type Economics, economicsOf } from '../decide/repricing.ts';
import type { SavedRun } from '../saved-run.ts';
import type { ComparedCost } from './compared-cost.ts';
import { probeCharge } from './probe-charge.ts';
import { sum } from './rate.ts';
import type { SessionCost } from './session-cost.ts';

export interface PresetCost {
  prices: string;
  /** The models that wrote its summaries and have no sheet, which leaves its cost unknown. */
  unpriced?: string[];
  /** Modelled, for all sessions of one trial. Null unless every session has a cost. */
  totalUsd: number | null;
  perTurnUsd: number | null;
  cachedShare: number | null;
  /** Thirty days at the summary's `turnsPerDay`. */
  monthlyUsd: number | null;
  economics: Economics | null;
  /** What it adds for a probe and not for a recorded turn, as dollars a turn. Presets are ranked with it added. */
  probeUsd?: number;
  /** On the sessions that the presets all finished, which is what the tables show. Null if it stopped in one. */
  shared: ComparedCost | null;
  /** On every session that any preset can fit, which is what is ranked. Null if it stopped in one. */
  ranked: ComparedCost | null;
}

/** The preset that the others are compared with. */
export function referenceOf({ presets }: Manifest): string | undefined {
  return presets.find(({ builtIn }) => builtIn === 'full_history')?.name;
}

export function presetCost(
  costs: SessionCost[],
  { manifest, replays, cells }: SavedRun,
  turnsPerDay: number,
): Omit<PresetCost, 'shared' | 'ranked'> {
  const expected = manifest.sessions.filter(({ question }) => !question).length * manifest.trials;
  const total = costs.length === expected ? addSpend(...costs.map(({ costUsd }) => costUsd)) : null;
  const turns = sum(costs.map((cost) => cost.turns));
  const prices = costs[0]?.prices ?? '';
  const sheet = manifest.prices.find(({ id }) => id === prices);
  const own = costs.map(({ replay }) => replay);
  const asked = cells.filter(({ preset }) => preset === own[0]?.preset);
  const probeUsd = sheet && turns > 0 ? probeCharge(asked, own, sheet) : undefined;
  if (total === null || turns === 0 || !sheet) {
    const unpriced = [...new Set(own.flatMap(({ trace }) => unpricedIn(trace)))];
    return {
      prices,
      ...(unpriced.length > 0 && { unpriced }),
      totalUsd: null,
      perTurnUsd: null,
      cachedShare: null,
      monthlyUsd: null,
      economics: null,
      probeUsd,
    };
  }
  const full = replays.filter(
    ({ preset, status }) => preset === referenceOf(manifest) && status === 'ok',
  );
  const comparable = full.length === expected && full[0]?.preset !== own[0]?.preset;
  return {
    prices,
    totalUsd: total / manifest.trials,
    perTurnUsd: total / turns,
    cachedShare:
      sum(costs.map(({ cachedTokens }) => cachedTokens ?? 0)) /
      sum(costs.map(({ inputTokens }) => inputTokens)),
    monthlyUsd: (total / turns) * turnsPerDay * 30,
    economics: economicsOf(own, comparable ? full : undefined, sheet),
    probeUsd,
  };
}
