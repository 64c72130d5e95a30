import type { Status } from '../core/bundle.ts';
import { messageOf } from '../core/errors.ts';
import { ModelError } from '../core/model.ts';

export interface Fault {
  status: Exclude<Status, 'ok'>;
  fault: string;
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
  if (error instanceof Halt) return { status: error.status, fault: error.message };
  const overflow = error instanceof ModelError && error.kind === 'overflow';
  return { status: overflow ? 'overflow' : 'error', fault: messageOf(error) };
}
