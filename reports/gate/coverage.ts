// What only one of two baselines has: a stored one, and the one that this run would make.

import { counted } from '../../core/counted.ts';
import { someOf } from '../../datasets/values.ts';
import { partOnly } from '../decide/evidence.ts';
import { whole } from '../format.ts';
import type { SavedRun } from '../saved-run.ts';
import { isControl } from '../stats/served.ts';
import type { Baseline } from './baseline.ts';
import { at, type Check, check } from './check.ts';

type Key = [preset: string, session: string, probe?: string];

/** Every session of a preset that it holds anything of, and every probe. */
function keysOf({ results, served = {}, cost = {} }: Baseline): Key[] {
  return [results, served, cost].flatMap((record) =>
    Object.entries(record).flatMap(([preset, sessions]) =>
      Object.keys(sessions).flatMap((session): Key[] => [
        [preset, session],
        ...(record === results ? Object.keys(results[preset]?.[session] ?? {}) : []).map(
          (probe): Key => [preset, session, probe],
        ),
      ]),
    ),
  );
}

const distinct = (names: string[]): string[] => [...new Set(names)];

export const presetsOf = (baseline: Baseline): string[] =>
  distinct(keysOf(baseline).map(([preset]) => preset));

interface Side {
  presets: string[];
  sessions: Baseline['sessions'];
  results: Baseline['results'];
}

/** Lists such as "2 sessions (a, b)", of the presets, sessions and other probes that `side` lacks. */
function lacking(keys: Key[], side: Side): string[] {
  const hasPreset = ([preset]: Key): boolean => side.presets.includes(preset);
  const hasSession = ([, session]: Key): boolean => Object.hasOwn(side.sessions, session);
  const lacksProbe = ([preset, session, probe]: Key): boolean =>
    probe !== undefined && at(at(at(side.results, preset), session), probe) === undefined;
  const lists = {
    preset: keys.filter((key) => !hasPreset(key)).map(([preset]) => preset),
    session: keys.filter((key) => !hasSession(key)).map(([, session]) => session),
    probe: keys
      .filter((key) => hasPreset(key) && hasSession(key) && lacksProbe(key))
      .map(([, session, probe]) => `${session}/${probe}`),
  };
  return Object.entries(lists)
    .map(([noun, names]) => [noun, distinct(names)] as const)
    .filter(([, names]) => names.length > 0)
    .map(([noun, names]) => `${counted(names.length, noun)} (${someOf(names, 20)})`);
}

/** What a shard or a filtered run lacks is not gone, and an update would stop gating it. */
export function goneChecks(baseline: Baseline, now: Baseline, run: SavedRun): Check[] {
  // The run has a preset even where it holds nothing of it.
  const presets = run.manifest.presets.map(({ name }) => name);
  const [part, remedy] = partOnly(run) ?? [];
  return lacking(keysOf(baseline), { ...now, presets }).map((list) =>
    part
      ? check('completeness', 'error', `${part} lacks ${list}: ${remedy}`)
      : check('gone', 'error', `this run lacks ${list}`),
  );
}

/** The presets, sessions and probes that the baseline lacks. */
export const newcomers = (baseline: Baseline, now: Baseline): string[] =>
  lacking(keysOf(now), { ...baseline, presets: presetsOf(baseline) });

/** The presets whose sessions were played, and whose cost the baseline does not hold. */
export function costless({ cost }: Baseline, { manifest, replays }: SavedRun): string[] {
  if (manifest.mode === 'once' || replays.length === 0) return [];
  return manifest.presets
    .filter((preset) => !isControl(preset) && !at(cost, preset.name))
    .map(({ name }) => name);
}

/** A run takes its window from its logs, so a new log can move it. */
export const windowChange = ({ window: was }: Baseline, { window: is }: Baseline): string[] =>
  was && is && was !== is ? [`${whole(was)} before, ${whole(is)} now`] : [];

export const UNPRICED = 'Name a sheet for each model with --prices, and update the baseline.';

/** What the gate could not hold this run to, or not on equal terms. */
export function ungatedNotes(baseline: Baseline, now: Baseline, run: SavedRun): string[] {
  const known = presetsOf(baseline);
  const free = costless(baseline, run).filter((preset) => known.includes(preset));
  const remedy = free.every((preset) => at(now.cost, preset))
    ? 'Update it to gate on cost.'
    : UNPRICED;
  return [
    ...newcomers(baseline, now).map(
      (list) => `New, and not gated until the baseline is updated: ${list}.`,
    ),
    ...windowChange(baseline, now).map(
      (change) => `The window differs, which can change any result: ${change}. --window sets it.`,
    ),
    ...(free.length > 0 ? [`The baseline holds no cost of ${someOf(free, 5)}. ${remedy}`] : []),
  ];
}
