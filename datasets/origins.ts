import type { Probe, Session } from '../core/dataset.ts';
import type { Message } from '../core/message.ts';

export interface Origin {
  /** `file:line`, worked out only when there is something to report. */
  place(): string;
  /** The file gave the probe no `evidence`, so every mention was taken for it. */
  evidenceFound?: boolean;
}

/** Where loaded things came from. It is kept beside them, so that a dataset stays plain data. */
export const origins = new WeakMap<Session | Message | Probe, Origin>();
