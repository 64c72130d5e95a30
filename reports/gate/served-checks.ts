import { counted } from '../../core/counted.ts';
import { percent } from '../format.ts';
import type { SavedRun } from '../saved-run.ts';
import { type Change, type Drop, judgeDrops, TOLERATED_DROP } from '../stats/paired.ts';
import { groups, sum } from '../stats/rate.ts';
import { callsOf, isControl, needyReplays } from '../stats/served.ts';
import { type Check, check } from './check.ts';

/** By preset and session: how many calls have needs, and of each that was not always served, the share of trials that were. */
export type ServedCalls = Record<
  string,
  Record<string, { calls: number; missed: Record<string, number> }>
>;

const MOST_DETAILS = 20;

const gatedPresets = ({ manifest }: SavedRun): string[] =>
  manifest.presets.filter((preset) => !isControl(preset)).map(({ name }) => name);

export function servedCallsOf(run: SavedRun): ServedCalls {
  const bySession = (preset: string): ServedCalls[string] =>
    Object.fromEntries(
      groups(callsOf(run, preset), ({ session }) => session).map((calls) => {
        const missed = calls
          .filter(({ value }) => value < 1)
          .map(({ probe, value }) => [probe, value]);
        return [calls[0].session, { calls: calls.length, missed: Object.fromEntries(missed) }];
      }),
    );
  return Object.fromEntries(gatedPresets(run).map((preset) => [preset, bySession(preset)]));
}

/** What either side lacks, or counts differently, cannot be compared. */
function gapChecks(before: ServedCalls, now: ServedCalls): Check[] {
  return [...new Set([...Object.keys(before), ...Object.keys(now)])].flatMap((preset) => {
    const [old, own] = [before[preset] ?? {}, now[preset] ?? {}];
    const unlike = Object.keys({ ...old, ...own }).filter(
      (id) => old[id]?.calls !== own[id]?.calls,
    );
    if (unlike.length === 0) return [];
    const message = `cannot compare the served calls of ${preset} on ${counted(unlike.length, 'session')}, such as ${unlike[0]}: the baseline or this run lacks them, or found other needs`;
    return [check('completeness', 'error', message)];
  });
}

function lossLines(run: SavedRun, preset: string, lost: Change[]): string[] {
  const replays = needyReplays(run, preset);
  return lost.slice(0, MOST_DETAILS).map(({ session, probe }) => {
    const miss = replays
      .filter((replay) => replay.session === session)
      .flatMap(({ needs }) => needs.misses)
      .find(({ call }) => String(call) === probe);
    return `${preset} no longer serves call ${probe} of ${session} (${miss?.lostBy})`;
  });
}

/**
 * Any change to a preset moves its cuts, so that some calls are lost and others gained: what counts is
 * the total. That is exact, unless a model wrote summaries, which calls for a paired test.
 */
export function servedChecks(before: ServedCalls, run: SavedRun): Check[] {
  const now = servedCallsOf(run);
  const presets = gatedPresets(run).flatMap((name) => {
    const changes = callsOf(run, name).flatMap((call) => {
      const old = before[name]?.[call.session];
      return old && old.calls === now[name]?.[call.session]?.calls
        ? [{ ...call, change: call.value - (old.missed[call.probe] ?? 1) }]
        : [];
    });
    const sampled =
      run.manifest.model !== 'reader' &&
      needyReplays(run, name).some(({ summaries }) => summaries.length > 0);
    return changes.length > 0 ? [{ name, changes, sampled }] : [];
  });
  const tested = presets.filter(({ sampled }) => sampled);
  const drops = judgeDrops(tested.map(({ changes }) => changes));
  const checks = presets.map((preset): Check => {
    const { name, changes } = preset;
    const net = sum(changes.map(({ change }) => change));
    const verdict: Drop = drops[tested.indexOf(preset)] ?? (net < -1e-9 ? 'regression' : 'pass');
    const lost = changes.filter(({ change }) => change < 0);
    const served = sum(changes.map(({ value }) => value));
    const [was, is] = [served - net, served].map((count) => percent(count / changes.length));
    const tally = `${counted(lost.length, 'call')} lost and ${changes.filter(({ change }) => change > 0).length} gained, of ${changes.length} with needs (${was} served before, ${is} now)`;
    const doubt = `: a drop of ${percent(TOLERATED_DROP)} is not ruled out, but these sessions are too few to prove one`;
    return {
      ...check(`${name} served calls`, verdict, verdict === 'inconclusive' ? tally + doubt : tally),
      details: verdict === 'pass' ? [] : lossLines(run, name, lost),
    };
  });
  return [...checks, ...gapChecks(before, now)];
}
