import type { Bill } from '../core/bill.ts';
import { addSpend, type Manifest, type Mode, RUN_VERSION, type Status } from '../core/bundle.ts';
import { type Agreement, agreementsOf } from './agreement.ts';
import { type Alarm, alarmsOf } from './alarms.ts';
import {
  type LiveSummary,
  liveSummary,
  type QuestionSummary,
  questionSummary,
} from './questions.ts';
import { groups, mean, type Rate, sum } from './rate.ts';
import { headlineOf, isScored, measure, rateOver, type SavedRun } from './saved-run.ts';
import type { SessionCost } from './session-cost.ts';

export interface PresetCost {
  prices: string;
  /** Modelled, for all sessions of one trial. Null unless every session has a cost. */
  totalUsd: number | null;
  perTurnUsd: number | null;
  cachedShare: number | null;
}

export interface PresetSummary {
  name: string;
  builtIn?: string;
  /** It chooses its own tools or search. */
  ownTools?: boolean;
  fired: boolean;
  /** The offline reader wrote its summaries, so its figures measure that extractor. */
  readerSummaries: boolean;
  kept: Rate | null;
  /** Facts that the model fetched with a tool, where it had one. */
  retrieved: Rate | null;
  /** The mean that was retrieved or read back for a probe. It is not in the session's cost. */
  retrievedTokens: number | null;
  recall: Rate | null;
  /** Unanswerable probes where the answer admitted as much. */
  hedged: Rate | null;
  /** The judge's or a person's scores, where there are any. */
  hedging: Rate | null;
  keyPoints: Rate | null;
  behavior: Rate | null;
  coherence: { mean: number; n: number } | null;
  questions: QuestionSummary | null;
  live: LiveSummary | null;
  statuses: Partial<Record<Status, number>>;
  outcomes: Record<string, number>;
  peakContext: number;
  costs: PresetCost[];
}

export interface Summary {
  version: typeof RUN_VERSION;
  model: string;
  /** False for the offline reader. */
  languageModel: boolean;
  judge: string | null;
  headline: 'kept' | 'recall';
  mode: Mode;
  window: number;
  datasets: string[];
  sessions: number;
  probes: number;
  questions: number;
  trials: number;
  prices: { id: string; source: string; date: string }[];
  /** What this run paid, which has nothing to do with the modelled costs. Null where unknown. */
  spentUsd: number | null;
  presets: PresetSummary[];
  /** Modelled beside recorded, for each session that has usage. */
  bills: Bill[];
  agreements: Agreement[];
  alarms: Alarm[];
  notes: string[];
}

/** A preset that never fired is the same as full history, and takes no rank of its own. */
export function isIdle({ fired, builtIn, ownTools, statuses }: PresetSummary): boolean {
  return !fired && !ownTools && builtIn !== 'full_history' && !statuses.error && !statuses.invalid;
}

function tally(values: readonly string[]): Record<string, number> {
  return Object.fromEntries(groups(values, (value) => value).map((same) => [same[0], same.length]));
}

function presetCost(costs: SessionCost[], { manifest }: SavedRun): PresetCost {
  const whole =
    costs.length === manifest.sessions.filter(({ question }) => !question).length * manifest.trials;
  const total = whole ? addSpend(...costs.map(({ costUsd }) => costUsd)) : null;
  const turns = sum(costs.map((cost) => cost.turns));
  const cached = sum(costs.map(({ cachedTokens }) => cachedTokens ?? 0));
  const known = total !== null && turns > 0;
  return {
    prices: costs[0]?.prices ?? '',
    totalUsd: known ? total / manifest.trials : null,
    perTurnUsd: known ? total / turns : null,
    cachedShare: known ? cached / sum(costs.map(({ inputTokens }) => inputTokens)) : null,
  };
}

function presetSummary(
  { name, builtIn, ownTools }: Manifest['presets'][number],
  run: SavedRun,
  costs: readonly SessionCost[],
): PresetSummary {
  const cells = run.cells.filter(({ preset }) => preset === name);
  const replays = run.replays.filter(({ preset }) => preset === name);
  const records = [...cells, ...replays];
  const scored = cells.filter(isScored);
  const unanswerable = cells.filter(
    ({ probe, status }) =>
      probe.type === 'unanswerable' && (status === 'ok' || status === 'overflow'),
  );
  const judged = (name: 'hedging' | 'keyPoints' | 'behavior'): Rate | null =>
    rateOver(
      cells.filter(({ score }) => score[name] !== null),
      ({ score }) => score[name],
    );
  const fetched = cells.flatMap(({ retrievedTokens }) => retrievedTokens ?? []);
  const coherences = cells.flatMap(({ score }) => score.coherence ?? []);
  const own = costs.filter(({ replay }) => replay.preset === name);
  return {
    name,
    builtIn,
    ownTools,
    fired: records.some(({ fired }) => fired),
    readerSummaries:
      run.manifest.model === 'reader' && records.some(({ summaries }) => summaries.length > 0),
    kept: rateOver(scored, (cell) => measure(cell, 'kept')),
    retrieved: scored.some(
      ({ retrieved, retrievedTokens }) => retrieved || (retrieved === false && retrievedTokens),
    )
      ? rateOver(scored, ({ retrieved }) => Number(retrieved ?? false))
      : null,
    retrievedTokens: fetched.length > 0 ? Math.round(mean(fetched)) : null,
    recall: rateOver(scored, (cell) => measure(cell, 'recall')),
    hedged: rateOver(unanswerable, ({ score }) => Number(score.outcome === 'hedged')),
    hedging: judged('hedging'),
    keyPoints: judged('keyPoints'),
    behavior: judged('behavior'),
    coherence: coherences.length > 0 ? { mean: mean(coherences), n: coherences.length } : null,
    questions: questionSummary(cells),
    live: liveSummary(replays),
    statuses: tally(cells.map(({ status }) => status)),
    outcomes: tally(
      cells.flatMap(({ score, probe }) => (probe.type === 'question' ? [] : (score.outcome ?? []))),
    ),
    peakContext: records.reduce((peak, { peakContext = 0 }) => Math.max(peak, peakContext), 0),
    costs: groups(own, ({ prices }) => prices).map((sheet) => presetCost(sheet, run)),
  };
}

export function summarise(run: SavedRun, costs: readonly SessionCost[]): Summary {
  const { model, mode, window, datasets, sessions, trials, prices, presets, notes } = run.manifest;
  const conversations = sessions.filter(({ question }) => !question);
  return {
    version: RUN_VERSION,
    model,
    languageModel: model !== 'reader',
    judge: run.manifest.judge ?? null,
    headline: headlineOf(run.manifest),
    mode,
    window,
    datasets,
    sessions: conversations.length,
    probes: sum(conversations.map(({ probes }) => probes.length)),
    questions: sessions.length - conversations.length,
    trials,
    prices: prices.map(({ id, source, date }) => ({ id, source, date })),
    spentUsd: [...run.cells, ...run.replays].reduce<number | null>(
      (total, { spentUsd }) => addSpend(total, spentUsd),
      0,
    ),
    presets: presets.map((preset) => presetSummary(preset, run, costs)),
    bills: run.manifest.bills ?? [],
    agreements: agreementsOf(run.cells),
    alarms: alarmsOf(run),
    notes,
  };
}
