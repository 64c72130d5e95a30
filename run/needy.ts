import type { Session } from '../core/dataset.ts';
import { needsOf } from '../providers/needs/session-needs.ts';
import type { Plan } from './plan.ts';

type Scope = Pick<Plan, 'run' | 'own'>;

/** Whether needs lead for this session: it is the user's own, it is replayed, and it has some. */
export const isNeedy = ({ run, own }: Scope, { id, messages }: Session): boolean =>
  run.mode === 'replay' && own.has(id) && needsOf(messages).byCall.size > 0;

/** A session with no probes has the row too, since nothing else would cause its replay. */
export const hasNeedsRow = (plan: Scope, session: Session): boolean =>
  session.probes.length === 0 || isNeedy(plan, session);
