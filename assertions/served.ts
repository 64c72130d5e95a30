import { counted } from '../core/counted.ts';
import type { Replay } from '../core/records/bundle.ts';
import { type Verdict, validity } from './checks.ts';

/** What a cell in a row of needs tells promptfoo of its replay. */
export interface Served extends Pick<Replay, 'status' | 'fault'> {
  calls_with_needs: number;
  calls_served: number;
}

export const servedText = ({ calls_with_needs: calls, calls_served }: Served): string =>
  calls === 0
    ? 'no needs: no recorded call reuses older text'
    : `served ${calls_served} of ${counted(calls, 'call')}`;

/** An overflow fails, and keeps the share that was served before it. An invalid request has no share. */
export function served(cell: Served): Verdict {
  const valid = validity(cell);
  if (cell.status === 'invalid') return valid;
  const reason = `${cell.calls_with_needs === 0 ? 'The session has' : 'The preset'} ${servedText(cell)}.${valid.pass ? '' : ` ${valid.reason}`}`;
  if (cell.calls_with_needs === 0) return { ...valid, reason };
  const share = cell.calls_served / cell.calls_with_needs;
  const pass = valid.pass && share === 1;
  return { pass, score: Number(pass), reason, namedScores: { served: share } };
}
