import { messageOf } from '../../core/errors.ts';
import type { Message } from '../../core/message.ts';
import { ModelError } from '../../core/model.ts';
import type { Status } from '../../core/records/bundle.ts';
import { StrategyFault } from '../../strategies/fault.ts';

export interface Fault {
  status: Exclude<Status, 'ok'>;
  fault: string;
}

/** A fault of a strategy's own, not of its model, and the conversation up to it. */
export interface Failing extends Fault {
  history: readonly Message[];
  question?: Message;
  /** The strategy hung, or its process died. */
  fatal: boolean;
}

/** Stops a session or a probe, with the status that its cells get. */
export class Halt extends Error {
  override name = 'Halt';
  readonly status: Fault['status'];

  constructor(status: Fault['status'], message: string) {
    super(message);
    this.status = status;
  }
}

export function faultOf(error: unknown): Fault {
  if (error instanceof Halt || error instanceof StrategyFault)
    return { status: error.status, fault: error.message };
  const overflow = error instanceof ModelError && error.kind === 'overflow';
  return { status: overflow ? 'overflow' : 'error', fault: messageOf(error) };
}
