import type { Status } from '../core/records/bundle.ts';

/** Stops a session or a probe, with the status that its cells get. */
export class Halt extends Error {
  override name = 'Halt';
  readonly status: Exclude<Status, 'ok'>;
  /** A strategy's process is gone, so it cannot be tried again. */
  readonly fatal: boolean;

  constructor(status: Halt['status'], cause: string, { fatal = false } = {}) {
    super(cause);
    this.status = status;
    this.fatal = fatal;
  }
}
