import type { SavedRun } from '../saved-run.ts';
import type { Evidence, Verdict } from './noise.ts';

export interface Check {
  name: string;
  verdict: Verdict | 'error';
  message: string;
  details: string[];
  /** It passed, but is worse than the baseline, which an update would hide from then on. */
  slipped?: boolean;
}

/** A check that awaits its verdict, which depends on how many others are tested. */
export interface Finding {
  evidence: Evidence;
  explain(verdict: Verdict): Check;
}

export function check(name: string, verdict: Check['verdict'], message: string): Check {
  return { name, verdict, message, details: [] };
}

/** A record's own value: a session may be called `constructor`. */
export const at = <Value>(
  record: Record<string, Value> | undefined,
  key: string,
): Value | undefined => (record && Object.hasOwn(record, key) ? record[key] : undefined);

/** Whether a model wrote any of a preset's history, so that no two runs are alike. */
export const isSampled = ({ manifest, replays }: SavedRun, preset: string): boolean =>
  manifest.model !== 'reader' &&
  (manifest.mode === 'live' ||
    replays.some((replay) => replay.preset === preset && replay.summaries.length > 0));

/** A tolerance as the user gave it. */
export const allowance = (share: number): string => `${Number((share * 100).toPrecision(6))}%`;
