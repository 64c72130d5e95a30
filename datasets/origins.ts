import type { Probe, Session } from '../core/dataset.ts';
import type { Message, Usage } from '../core/message.ts';
import type { Recorded } from '../core/records/recorded.ts';

export interface Origin {
  /** `file:line`, worked out only when there is something to report. */
  place(): string;
  /** The file gave the probe no `evidence`, so every mention was taken for it. */
  evidenceFound?: boolean;
}

/** Where loaded things came from. It is kept beside them, so that a dataset stays plain data. */
export const origins = new WeakMap<Session | Message | Probe, Origin>();

/** How the client itself names a conversation and its relatives, which may be in other files. */
export interface Lineage {
  id?: string;
  parent?: string;
  forkOf?: string;
  /** An abridged copy, which gives way to the whole conversation of the same id. */
  excerpt?: boolean;
  /** The folder that the client worked in. */
  project?: string;
}

export const lineages = new WeakMap<Recorded, Lineage>();

/** What tells one billed call from every other, in whatever file a fork or a resumed session repeats it. */
export const callIds = new WeakMap<Usage, string>();
