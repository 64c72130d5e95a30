import { counted } from '../../core/counted.ts';
import type { Replay } from '../../core/records/bundle.ts';
import { paths } from '../../core/records/run-folder.ts';
import { type Cell, headlineOf, isScored, measure, type SavedRun } from '../saved-run.ts';
import { groups } from '../stats/rate.ts';

export interface Alarm {
  kind:
    | 'incomplete'
    | 'error'
    | 'invalid'
    | 'overflow'
    | 'never_fired'
    | 'thrashing'
    | 'guessable'
    | 'warning';
  preset?: string;
  text: string;
}

function listed(names: readonly string[]): string {
  const distinct = [...new Set(names)];
  const rest = distinct.length > 5 ? ` and ${distinct.length - 5} more` : '';
  return distinct.slice(0, 5).join(', ') + rest;
}

function isThrashing({ summaries, trace }: Replay): boolean {
  const calls = trace.calls.filter(({ purpose }) => purpose === 'agent').length;
  return calls >= 4 && new Set(summaries.map(({ call }) => call)).size > calls / 2;
}

function faultAlarms(preset: string, cells: Cell[], replays: Replay[]): Alarm[] {
  return (['error', 'invalid', 'overflow'] as const).flatMap((kind) => {
    const hit = cells.filter(({ status }) => status === kind);
    const first = hit[0] ?? replays.find(({ status }) => status === kind);
    if (!first) return [];
    const extent = hit.length > 0 ? counted(hit.length, 'cell') : 'a session, after its last probe';
    const shrunk = [...replays, ...hit].some((one) => one.status === kind && one.smallestCase);
    const file = shrunk ? ` Smallest case: ${paths.smallestCase(preset)} in the run's folder.` : '';
    return [
      {
        kind,
        preset,
        text: `${preset}: ${kind} in ${extent}.${file} First in ${first.session}: ${first.fault}`,
      },
    ];
  });
}

/** What a reader must know before trusting the figures, the gravest first. */
export function alarmsOf({ manifest, cells, replays, missing }: SavedRun): Alarm[] {
  const alarms: Alarm[] = [];
  if (missing > 0)
    alarms.push({
      kind: 'incomplete',
      text: `The run is incomplete: it lacks ${counted(missing, 'cell')}.`,
    });
  else if (!manifest.finished)
    alarms.push({ kind: 'incomplete', text: 'The run did not finish, or a shard is missing.' });
  for (const own of groups(cells, ({ preset }) => preset)) {
    const { preset, builtIn } = own[0] as Cell;
    const sessions = replays.filter((replay) => replay.preset === preset);
    const add = (kind: Alarm['kind'], text: string): number => alarms.push({ kind, preset, text });
    alarms.push(...faultAlarms(preset, own, sessions));

    const fired = own.some((cell) => cell.fired) || sessions.some((replay) => replay.fired);
    if (
      !fired &&
      sessions.length > 0 &&
      builtIn !== 'full_history' &&
      own.some(({ status }) => status === 'ok')
    ) {
      add('never_fired', `${preset} never fired, so it is the same as full history.`);
    }
    const thrashing = sessions.filter(isThrashing).map(({ session }) => session);
    if (thrashing.length > 0)
      add(
        'thrashing',
        `${preset} is thrashing: it summarises on most calls of ${listed(thrashing)}.`,
      );
    for (const warning of new Set(sessions.flatMap(({ warnings }) => warnings)))
      add('warning', `${preset}: ${warning}`);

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
  const order = [
    'incomplete',
    'error',
    'invalid',
    'overflow',
    'guessable',
    'thrashing',
    'warning',
    'never_fired',
  ];
  return alarms.sort((a, b) => order.indexOf(a.kind) - order.indexOf(b.kind));
}
