import type { Session } from '../core/dataset.ts';
import { InputError } from '../core/errors.ts';
import { type Baseline, readBaseline } from '../reports/gate/baseline.ts';
import type { Settings } from './settings.ts';

export const FIRST_EDITION_NOTE =
  "The baseline dates from before defaults came from the log, so this run reads, plants and takes its defaults as that one did, and leaves out sub-agents that it lacks. For today's, run without --baseline, and renew it with `context-evals gate --update`.";

/**
 * The run's baseline, where it has no `edition`. Its results hold only for the text, the probes and
 * the defaults of the first release, so the run has to use those.
 */
export function firstEdition({ baseline: path }: Settings): Baseline | undefined {
  try {
    const baseline = path ? readBaseline(path) : undefined;
    return baseline?.edition ? undefined : baseline;
  } catch (error) {
    // The run reports it on starting. A dry run needs no baseline.
    if (error instanceof InputError) return undefined;
    throw error;
  }
}

/** The first release ran no session without probes, and no sub-agent from within its parent's log. */
export function withoutNewcomers(sessions: Session[], baseline: Baseline): Session[] {
  const known = ({ id }: Session): boolean => Object.hasOwn(baseline.sessions, id);
  // A baseline of another dataset is for the gate to refuse.
  if (!sessions.some(known)) return sessions;
  return sessions.filter(
    (session) => known(session) || (session.probes.length > 0 && !session.recorded?.parent),
  );
}
