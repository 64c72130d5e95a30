import type { InstructionRecord } from '../../core/records/instructions.ts';
import { isBundled } from '../../datasets/load.ts';
import { clustersIn, hasResult, type SavedRun } from '../saved-run.ts';
import { median } from './bills.ts';
import { type Rate, rateOf } from './rate.ts';

/** How long a preset kept the user's own standing instructions, word for word. */
export interface InstructionsSummary {
  /** The share of later calls that held an instruction, averaged over the instructions. */
  inView: Rate;
  /** Instructions that some call lacked, in any trial. */
  left: number;
  /** The median of the calls that those lasted. */
  callsBeforeLeaving: number | null;
}

export type SessionInstruction = InstructionRecord & { session: string };

/** Once for each trial. Beside a bundled dataset, only a needy session is known to be the user's own. */
export function instructionsOf(
  { manifest, replays }: SavedRun,
  preset: string,
): SessionInstruction[] {
  const allOwn = !manifest.datasets.some(isBundled);
  const own = new Set(manifest.sessions.filter(({ needy }) => allOwn || needy).map(({ id }) => id));
  return replays
    .filter((replay) => replay.preset === preset && own.has(replay.session) && hasResult(replay))
    .flatMap(({ session, instructions = [] }) => instructions.map((one) => ({ ...one, session })));
}

export function instructionsSummary(run: SavedRun, preset: string): InstructionsSummary | null {
  const clusters = clustersIn(run.manifest);
  const all = instructionsOf(run, preset);
  const inView = rateOf(
    all.map(({ session, text, held, calls }) => ({
      session,
      cluster: clusters.get(session),
      probe: text,
      value: held / calls,
    })),
  );
  const left = all.filter(({ leftAt }) => leftAt !== undefined);
  return (
    inView && {
      inView,
      left: new Set(left.map(({ session, text }) => `${session}\n${text}`)).size,
      callsBeforeLeaving: median(left.map(({ from, leftAt = from }) => leftAt - from)),
    }
  );
}
