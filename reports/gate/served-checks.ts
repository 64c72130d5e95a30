import { counted } from '../../core/counted.ts';
import { percent } from '../format.ts';
import type { SavedRun } from '../saved-run.ts';
import type { Change } from '../stats/paired.ts';
import { groups, sum } from '../stats/rate.ts';
import { callsOf, isControl, needyReplays } from '../stats/served.ts';
import { allowance, at, type Check, check, type Finding, isSampled } from './check.ts';
import { dropEvidence, exactly, UNSEEN_DROP } from './noise.ts';

/** By preset and session: how many calls have needs, and of each that was not always served, the share of trials that were. */
export type ServedCalls = Record<
  string,
  Record<string, { calls: number; missed: Record<string, number> }>
>;

const MOST_DETAILS = 20;
const ROUNDING = 1e-9;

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

/** Calls cannot be paired where this run has the preset and the session, but counts other needs in it. */
export function otherNeedsChecks(before: ServedCalls, run: SavedRun): Check[] {
  const now = servedCallsOf(run);
  return gatedPresets(run).flatMap((preset) => {
    const unlike = run.manifest.sessions.filter(({ id }) => {
      const old = at(at(before, preset), id);
      return old && old.calls !== at(at(now, preset), id)?.calls;
    });
    if (unlike.length === 0) return [];
    const message = `cannot compare the served calls of ${preset} on ${counted(unlike.length, 'session')}, such as ${unlike[0]?.id}: this run lacks them, or found other needs`;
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
export function servedFindings(before: ServedCalls, run: SavedRun, tolerance = 0): Finding[] {
  const now = servedCallsOf(run);
  return gatedPresets(run).flatMap((name): Finding[] => {
    const changes = callsOf(run, name).flatMap((call) => {
      const old = at(at(before, name), call.session);
      return old && old.calls === now[name]?.[call.session]?.calls
        ? [{ ...call, change: call.value - (old.missed[call.probe] ?? 1) }]
        : [];
    });
    if (changes.length === 0) return [];
    const net = sum(changes.map(({ change }) => change));
    const lost = changes.filter(({ change }) => change < 0);
    const served = sum(changes.map(({ value }) => value));
    const [was, is] = [served - net, served].map((count) => percent(count / changes.length));
    const allowed = tolerance > 0 ? `, and a net loss of ${allowance(tolerance)} is allowed` : '';
    const tally = `${counted(lost.length, 'call')} lost and ${changes.filter(({ change }) => change > 0).length} gained, of ${changes.length} with needs (${was} served before, ${is} now)${allowed}`;
    const doubt = `: a drop of ${percent(UNSEEN_DROP + tolerance)} is not ruled out, but these sessions are too few to prove one`;
    const explain: Finding['explain'] = (verdict) => ({
      name: `${name} served calls`,
      verdict,
      message: verdict === 'inconclusive' ? tally + doubt : tally,
      details: verdict === 'pass' ? [] : lossLines(run, name, lost),
      slipped: net < -ROUNDING,
    });
    const evidence = isSampled(run, name)
      ? dropEvidence(changes, tolerance)
      : exactly(net / changes.length < -tolerance - ROUNDING);
    return [{ evidence, explain }];
  });
}
