import { counted } from '../../core/counted.ts';
import { unpricedIn } from '../../core/pricing/ledger.ts';
import type { Replay } from '../../core/records/bundle.ts';
import { paths } from '../../core/records/run-folder.ts';
import { agentCalls } from '../../core/records/trace.ts';
import { someOf } from '../../datasets/values.ts';
import { type Cell, headlineOf, isScored, measure, type SavedRun } from '../saved-run.ts';

/** The gravest first. */
const KINDS = [
  'incomplete',
  'error',
  'invalid',
  'overflow',
  'guessable',
  'thrashing',
  'warning',
  'never_fired',
] as const;

export interface Alarm {
  kind: (typeof KINDS)[number];
  preset?: string;
  text: string;
}

const listed = (names: readonly string[]): string => someOf([...new Set(names)], 5);

function isThrashing({ summaries, trace }: Replay): boolean {
  const calls = agentCalls(trace).length;
  return calls >= 4 && new Set(summaries.map(({ call }) => call)).size > calls / 2;
}

function faultAlarms(preset: string, cells: Cell[], replays: Replay[]): Alarm[] {
  return (['error', 'invalid', 'overflow'] as const).flatMap((kind) => {
    const hit = cells.filter(({ status }) => status === kind);
    const first = hit[0] ?? replays.find(({ status }) => status === kind);
    if (!first) return [];
    const stopped = new Set(
      replays.filter(({ status }) => status === kind).map(({ session }) => session),
    );
    const extent = hit.length > 0 ? counted(hit.length, 'cell') : counted(stopped.size, 'session');
    const shrunk = [...replays, ...hit].some((one) => one.status === kind && one.smallestCase);
    const file = shrunk ? ` Smallest case: ${paths.smallestCase(preset)} in the run's folder.` : '';
    const text = `${preset}: ${kind} in ${extent}.${file} First in ${first.session}: ${first.fault}`;
    return [{ kind, preset, text }];
  });
}

/** What a reader must know before trusting the figures, the gravest first. */
export function alarmsOf({ manifest, cells, replays, missing }: SavedRun): Alarm[] {
  const incomplete =
    missing > 0
      ? `The run is incomplete: it lacks ${counted(missing, 'cell')}.`
      : !manifest.finished && 'The run did not finish, or a shard is missing.';
  const alarms: Alarm[] = incomplete ? [{ kind: 'incomplete', text: incomplete }] : [];
  for (const { name: preset, builtIn } of manifest.presets) {
    const own = cells.filter((cell) => cell.preset === preset);
    const sessions = replays.filter((replay) => replay.preset === preset);
    const add = (kind: Alarm['kind'], text: string): number => alarms.push({ kind, preset, text });
    alarms.push(...faultAlarms(preset, own, sessions));

    const fired = [...own, ...sessions].some((record) => record.fired);
    const ran =
      sessions.length > 0 &&
      (own.length > 0 ? own : sessions).some(({ status }) => status === 'ok');
    if (ran && !fired && builtIn !== 'full_history')
      add('never_fired', `${preset} never fired, so it is the same as full history.`);
    const thrashing = sessions.filter(isThrashing).map(({ session }) => session);
    if (thrashing.length > 0)
      add(
        'thrashing',
        `${preset} is thrashing: it summarises on most calls of ${listed(thrashing)}.`,
      );
    for (const warning of new Set(sessions.flatMap(({ warnings }) => warnings)))
      add('warning', `${preset}: ${warning}`);
    for (const model of new Set(sessions.flatMap(({ trace }) => unpricedIn(trace))))
      add(
        'warning',
        `${preset} has no cost, since no price is known for ${model}, which writes its summaries. Give --prices a sheet with that id, after the agent's.`,
      );

    if (builtIn !== 'no_history') continue;
    const guessed = own.filter(
      (cell) => isScored(cell) && measure(cell, headlineOf(manifest)) === 1,
    );
    const names = guessed.map(({ session, probe }) => `${session}/${probe.id}`);
    if (names.length > 0)
      add(
        'guessable',
        `Guessable, since ${preset} passes without the conversation: ${listed(names)}.`,
      );
  }
  return alarms.sort((a, b) => KINDS.indexOf(a.kind) - KINDS.indexOf(b.kind));
}
