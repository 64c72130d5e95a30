import { lostBy } from '../../assertions/score.ts';
import { counted } from '../../core/counted.ts';
import { dollars, percent, whole } from '../format.ts';
import { clustersIn, hasResult, questionIds, type SavedRun } from '../saved-run.ts';
import { differenceOf, judgeDrops, TOLERATED_DROP } from '../stats/paired.ts';
import { presetSummaries } from '../stats/preset-summary.ts';
import { groups } from '../stats/rate.ts';
import { isControl } from '../stats/served.ts';
import { sessionCosts } from '../stats/session-cost.ts';
import {
  type Baseline,
  baselineOf,
  checkComparable,
  editionRemedy,
  gated,
  type Limits,
  readBaseline,
} from './baseline.ts';
import { type Check, check } from './check.ts';
import { servedChecks } from './served-checks.ts';

export const EXIT = { healthy: 0, fault: 1, regression: 100 } as const;

export interface GateResult {
  baseline: string;
  verdict: Check['verdict'];
  exitCode: number;
  checks: Check[];
}

/** Whether every cell and session has a result. Red cells and overflows are results. */
export function isHealthy({ manifest, cells, replays, missing }: SavedRun): boolean {
  return manifest.finished && missing === 0 && [...cells, ...replays].every(hasResult);
}

interface Pair {
  preset: string;
  session: string;
  probe: string;
  /** Undefined where that side has no such cell. */
  before: number | null | undefined;
  after: number | null | undefined;
}

function pairsOf(before: Baseline['results'], after: Baseline['results']): Pair[] {
  const keys = (a: object = {}, b: object = {}): string[] => [
    ...new Set([...Object.keys(a), ...Object.keys(b)]),
  ];
  return keys(before, after).flatMap((preset) =>
    keys(before[preset], after[preset]).flatMap((session) => {
      const [old, now] = [before[preset]?.[session], after[preset]?.[session]];
      return keys(old, now).map((probe) => ({
        preset,
        session,
        probe,
        before: old?.[probe],
        after: now?.[probe],
      }));
    }),
  );
}

function lossLine({ preset, session, probe }: Pair, run: SavedRun): string {
  const own = run.cells.filter(
    (cell) => cell.preset === preset && cell.session === session && cell.probe.id === probe,
  );
  const missed = own.find((cell) => !gated(cell, run.manifest));
  return `${preset} lost ${session}/${probe} (${(missed && lostBy(missed, missed.score.recall)) || (missed?.probe.sources?.length ? 'its source was not found' : 'the answer is wrong')})`;
}

/** Exact for the offline reader, which always gives the same run. A paired test for a model, which does not. */
function recallChecks(pairs: Pair[], run: SavedRun): Check[] {
  // Questions are tested apart, or many steady ones would hide a loss of memory.
  const questions = questionIds(run.manifest);
  const nameOf = ({ preset, session }: Pair): string =>
    questions.has(session) ? `${preset} questions` : preset;
  const clusters = clustersIn(run.manifest);
  const presets = groups(pairs, nameOf).map((own) =>
    own.map((pair) => ({
      ...pair,
      cluster: clusters.get(pair.session),
      change: (pair.after ?? 0) - (pair.before ?? 0),
    })),
  );
  const sampled = run.manifest.model === 'reader' ? undefined : judgeDrops(presets);
  return presets.map((changes, index) => {
    const lost = changes.filter(({ change }) => change < 0);
    const verdict = sampled?.[index] ?? (lost.length > 0 ? 'regression' : 'pass');
    const tally = `${counted(lost.length, 'probe')} lost and ${changes.filter(({ change }) => change > 0).length} gained, of ${changes.length}`;
    const more = differenceOf(changes)?.moreSessions;
    const reading = {
      pass: lost.length > 0 ? ', which is within the noise' : '',
      regression: sampled ? ', which is more than noise' : '',
      inconclusive: `: a drop of ${percent(TOLERATED_DROP)} is not ruled out, but these sessions are too few to prove one${more ? `; about ${counted(more, 'more session')} would settle it` : ''}`,
    };
    const details = verdict === 'pass' ? [] : lost.map((pair) => lossLine(pair, run));
    return { ...check(nameOf(changes[0] as Pair), verdict, tally + reading[verdict]), details };
  });
}

function completenessChecks(pairs: Pair[], run: SavedRun, { served }: Baseline): Check[] {
  const gap = (side: 'before' | 'after', lacks: string): string[] => {
    const absent = pairs.filter((pair) => pair[side] === undefined);
    const presets = [...new Set(absent.map(({ preset }) => preset))].join(', ');
    return absent.length > 0
      ? [`cannot compare ${counted(absent.length, 'cell')} of ${presets}, which ${lacks} lacks`]
      : [];
  };
  const faults = [
    ...gap('before', 'the baseline'),
    ...gap('after', 'this run'),
    ...(pairs.length === 0 && !served
      ? ['there is no probe or question with a result to compare']
      : []),
    ...(isHealthy(run) ? [] : ['the run has errors, or did not finish']),
  ];
  return faults.map((message) => check('completeness', 'error', message));
}

function overflowChecks(baseline: Baseline, now: Baseline): Check[] {
  return Object.entries(now.overflows).flatMap(([preset, sessions]): Check[] => {
    const fresh = sessions.filter(
      (session) =>
        (baseline.results[preset] || baseline.served?.[preset]) &&
        Object.hasOwn(baseline.sessions, session) &&
        !baseline.overflows[preset]?.includes(session),
    );
    if (fresh.length === 0) return [];
    return [check(`${preset} window`, 'regression', `now overflows in ${fresh.join(', ')}`)];
  });
}

/** Limits are for what you ship, so the reference and the controls are exempt where there is anything else. */
function limitChecks({ maxCost, maxContext }: Limits, run: SavedRun): Check[] {
  if (maxCost === undefined && maxContext === undefined) return [];
  const all = presetSummaries(run, sessionCosts(run.replays, run.manifest));
  const shipped = all.filter(
    ({ builtIn }) =>
      builtIn !== 'full_history' && builtIn !== 'no_history' && !isControl({ builtIn }),
  );
  return (shipped.length > 0 ? shipped : all).flatMap(({ name, costs, peakContext }) => {
    const limits = [
      { what: 'cost a turn', value: costs[0]?.perTurnUsd ?? null, limit: maxCost, show: dollars },
      { what: 'peak context', value: peakContext, limit: maxContext, show: whole },
    ];
    return limits.flatMap(({ what, value, limit, show }): Check[] => {
      if (limit === undefined) return [];
      const verdict = value === null ? 'error' : value > limit ? 'regression' : 'pass';
      const message = `${value === null ? 'unknown' : show(value)}, and the limit is ${show(limit)}`;
      return [check(`${name} ${what}`, verdict, message)];
    });
  });
}

/** Compares a run with a baseline. `limits` replace those that the baseline holds. */
export function gate(run: SavedRun, path: string, limits: Limits = {}): GateResult {
  const baseline = readBaseline(path);
  checkComparable(baseline, run.manifest, path);
  const now = baselineOf(run);
  const pairs = pairsOf(baseline.results, now.results);
  const checks = [
    ...(baseline.served ? servedChecks(baseline.served, run) : []),
    ...recallChecks(
      pairs.filter(({ before, after }) => before !== undefined && after !== undefined),
      run,
    ),
    ...overflowChecks(baseline, now),
    ...limitChecks({ ...baseline.limits, ...limits }, run),
    ...completenessChecks(pairs, run, baseline),
  ];
  const has = (verdict: Check['verdict']): boolean =>
    checks.some((made) => made.verdict === verdict);
  const remedy = editionRemedy(baseline, run.manifest, path);
  if (remedy && (has('regression') || has('error')))
    checks.push(check('baseline', 'error', remedy));
  // In a healthy run, a proven regression outranks cells that cannot be compared.
  const verdict = isHealthy(run)
    ? ((['regression', 'error', 'inconclusive'] as const).find(has) ?? 'pass')
    : 'error';
  const exitCode =
    verdict === 'regression' ? EXIT.regression : verdict === 'error' ? EXIT.fault : EXIT.healthy;
  return { baseline: path, verdict, exitCode, checks };
}
