import type { Status } from '../core/records/bundle.ts';
import type { Overflow } from '../core/records/overflow.ts';

/** Stops a session or a probe, with the status that its cells get. */
export class Halt extends Error {
  override name = 'Halt';
  readonly status: Exclude<Status, 'ok'>;
  /** A strategy's process is gone, so it cannot be tried again. */
  readonly fatal: boolean;
  readonly overflow: Overflow | undefined;

  constructor(
    status: Halt['status'],
    cause: string,
    { fatal = false, overflow }: { fatal?: boolean; overflow?: Overflow } = {},
  ) {
    super(cause);
    this.status = status;
    this.fatal = fatal;
    this.overflow = overflow;
  }
}
