import { counted } from '../../core/counted.ts';
import type { Replay } from '../../core/records/bundle.ts';
import { agentCalls } from '../../core/records/trace.ts';
import { isBundled } from '../../datasets/load.ts';
import { dollars, whole } from '../format.ts';
import type { SavedRun } from '../saved-run.ts';
import { type PresetSummary, TURNS_PER_DAY } from '../stats/preset-summary.ts';
import { groups, sum } from '../stats/rate.ts';
import { turnsOf } from '../stats/session-cost.ts';
import { costOf, type Lead } from './describe.ts';
import { partOnly } from './evidence.ts';

const DAY_MS = 86_400_000;

/** How much work the sessions hold, and how fast it came. */
export interface Pace {
  /** Where `turnsPerDay` comes from. One that is `assumed` is never shown. */
  source: 'logs' | 'given' | 'assumed';
  turnsPerDay: number;
  sessions: number;
  turns: number;
  calls: number;
  /** From the first message to the last, rounded up. Null unless all are the user's own, and have times. */
  days: number | null;
  /** Those of them with a message. */
  activeDays: number | null;
}

/** The days, counted from the first message, on which there was one. */
function daysWorked(run: SavedRun, sessions: string[]): number[] {
  if (partOnly(run) || run.manifest.datasets.some(isBundled)) return [];
  const stamps = sessions.map((session) =>
    (run.conversations.get(session) ?? [])
      .map(({ at = '' }) => Date.parse(at))
      .filter(Number.isFinite),
  );
  if (stamps.some((own) => own.length === 0)) return [];
  const times = stamps.flat().sort((a, b) => a - b);
  return [...new Set(times.map((time) => Math.floor((time - (times[0] ?? 0)) / DAY_MS) + 1))];
}

const callsOf = ({ trace }: Replay): number => agentCalls(trace).length;

export function paceOf(run: SavedRun, given?: number): Pace {
  const replays = groups(run.replays, ({ session }) => session).map(
    (own) => own.find(({ status }) => status === 'ok') ?? own[0],
  );
  const sessions = replays.map(({ session }) => session);
  const turns = sum(replays.map(turnsOf));
  const worked = daysWorked(run, sessions);
  const days = worked.at(-1) ?? null;
  return {
    source: given ? 'given' : days ? 'logs' : 'assumed',
    turnsPerDay: given ?? (days ? turns / days : TURNS_PER_DAY),
    sessions: sessions.length,
    turns,
    calls: sum(replays.map(callsOf)),
    days,
    activeDays: worked.length || null,
  };
}

export function describePace({ source, turnsPerDay, calls, days }: Pace): string {
  return source === 'logs'
    ? `at the logs' own pace of ${counted(calls, 'call')} in ${counted(days ?? 0, 'day')}`
    : `at ${whole(turnsPerDay)} turns a day`;
}

/** What the chosen preset's cost comes to: for a call, for the sessions, and for 30 days. */
export function projectionOf(
  best: PresetSummary,
  { presets, lead, pace }: { presets: PresetSummary[]; lead: Lead; pace: Pace },
): string | null {
  const [cost, perTurn] = [best.costs[0], costOf(best, lead)];
  if (!cost || perTurn === null) return null;
  if (cost.totalUsd === null || cost.monthlyUsd === null)
    return 'There is no projection, since it did not finish every session.';
  const { sessions, turns, calls } = pace;
  const spent = `${dollars(cost.totalUsd)} for ${counted(sessions, 'session')}: ${dollars(cost.totalUsd / calls)} a call, at ${Number((calls / turns).toFixed(1))} calls a turn.`;
  if (pace.source === 'assumed')
    return `${spent} These sessions give no pace of yours to project from: name one with report --turns-per-day.`;
  const [own, ranked] = [cost.monthlyUsd, perTurn * pace.turnsPerDay * 30].map(dollars);
  const added = own === ranked ? '' : ` (${ranked} with what it must fetch again)`;
  const full = presets.find((other) => other !== best && other.builtIn === 'full_history');
  const reference = full?.costs[0]?.monthlyUsd;
  const against = reference ? `, against ${dollars(reference)} for ${full.name}` : '';
  const { source, days, activeDays } = pace;
  const daily =
    activeDays && activeDays !== days
      ? ` They show work on ${counted(activeDays, 'day')}, at ${dollars(cost.totalUsd / activeDays)} each.`
      : '';
  const more = source === 'logs' ? `${daily} Work that is not in these logs comes on top.` : '';
  return `${spent} 30 days ${describePace(pace)} cost ${own}${added}${against}.${more}`;
}
