/** Something that a strategy did wrong. */
export class StrategyFault extends Error {
  override name = 'StrategyFault';
  readonly status: 'error' | 'invalid';
  /** Its process is gone, so it cannot be tried again. */
  readonly fatal: boolean;

  constructor(status: StrategyFault['status'], cause: string, { fatal = false } = {}) {
    super(cause);
    this.status = status;
    this.fatal = fatal;
  }
}
