import { messageOf } from '../../core/errors.ts';
import type { Message } from '../../core/message.ts';
import { ModelError } from '../../core/model.ts';
import type { Overflow } from '../../core/records/overflow.ts';
import { Halt } from '../../strategies/halt.ts';

export interface Fault {
  status: Halt['status'];
  fault: string;
  overflow?: Overflow;
}

/** A fault of a strategy's own, not of its model, and the conversation up to it. */
export interface Failing extends Fault {
  history: readonly Message[];
  question?: Message;
  /** The strategy hung, or its process died. */
  fatal: boolean;
}

export function faultOf(error: unknown): Fault {
  if (error instanceof Halt)
    return { status: error.status, fault: error.message, overflow: error.overflow };
  const overflow = error instanceof ModelError && error.kind === 'overflow';
  return { status: overflow ? 'overflow' : 'error', fault: messageOf(error) };
}
