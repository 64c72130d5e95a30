import type { Usage } from '../core/message.ts';
import type { PriceSheet } from '../core/pricing/prices.ts';
import type { OtherCall } from '../core/records/recorded.ts';

export const AUDIT_VERSION = 1;

/** What the vendor recorded, each billed call once. `input_tokens` leaves out cache reads and writes. */
export interface Totals {
  calls: number;
  input_tokens: number;
  cache_write_tokens: number;
  cache_read_tokens: number;
  output_tokens: number;
  /** At list price, of the calls whose model has one. */
  cost_usd: number;
  unpriced_calls: number;
}

export const PARTS = [
  'cache_read',
  'new_input',
  'rewrite_after_pause',
  'rewrite_after_compaction',
  'other_rewrite',
  'output',
] as const;

/** Dollars, which add up to `cost_usd`. */
export type Parts = Record<(typeof PARTS)[number], number>;

/** One billed call of a session. It is not saved. */
export interface Call {
  kind: 'reply' | OtherCall['kind'];
  /** The index of its reply, or else of the first message after it. */
  message: number;
  /** How many of the session's replies there have been, this one included. */
  number: number;
  model?: string;
  /** Absent where the model has no price, and then so are `parts`. */
  sheet?: PriceSheet;
  at?: string;
  /** Since the call before it in the same context. */
  idleSeconds?: number;
  usage: Usage;
  parts?: Parts;
  /** Tokens that had been sent before, and were not read from the cache. */
  rewritten: number;
  /** The likely reason for that, in words that hold no text of the log. */
  cause?: string;
}

export interface CacheBreak {
  session: string;
  call: number;
  tokens: number;
  cost_usd: number;
  cause: string;
}

/** A tool's results, or one result, with what it cost to write and then carry through later calls. */
export interface Carried {
  tool: string;
  results: number;
  tokens: number;
  cost_usd: number;
  session?: string;
  call?: number;
  /** Text of the log: the start of the call's input. */
  text?: string;
}

export interface Compaction {
  after_call: number;
  /** Null here and below is unknown, as for an encrypted summary. */
  summary_tokens: number | null;
  tokens_before: number | null;
  tokens_after: number | null;
  /** The summary's call and the rewrite after it. */
  cost_usd: number | null;
  /** The log lacks the summary call's usage, so that part is modelled. It is not in the totals. */
  cost_is_estimate: boolean;
  /** Of the earlier values that later calls used, and of the user's standing instructions. */
  values: { of: number; kept: number } | null;
  instructions: { of: number; kept: number } | null;
  /** What the calls after it read that had been read before it. */
  read_again: { calls: number; tokens: number; cost_usd: number | null };
  /** Text of the log: a few of the values and instructions that the summary left out. */
  lost?: string[];
}

export const FILLS = ['prompt', 'summary', 'user', 'agent', 'tool'] as const;

export interface TimelinePoint {
  call: number;
  /** The recorded context, shared out by what fills it, in the order of `FILLS`. */
  tokens: number[];
  cost_usd: number | null;
  mark?: 'pause' | 'break' | 'compaction';
  note?: string;
}

export interface SessionAudit {
  id: string;
  parent: string | null;
  file: string;
  project: string | null;
  client: string;
  started_at: string | null;
  totals: Totals;
  parts: Parts;
  compactions: Compaction[];
  /** Only the costliest sessions keep one. */
  timeline?: TimelinePoint[];
}

export interface Advice {
  /** Such as "Use the 1-hour cache". */
  change: string;
  client: string;
  /** The client's own setting, as it is typed, where it has one. */
  setting: string | null;
  saving_usd: number;
  /** The saving's range, given the model's error. Advice whose range reaches 0 is left out. */
  range_usd: [low: number, high: number];
  /** It changes the model or what the model sees, and so may harm the work. That is not measured. */
  risks_quality: boolean;
  /** What it gives up, or what the figure assumes. */
  caveat: string;
}

/** Compacting at each threshold, in the client's tokens. */
export interface Sweep {
  client: string;
  /** Where the logs' own compactions came, if any did. */
  recorded_threshold: number | null;
  needy_calls: number;
  rows: { threshold: number; compactions: number; cost_usd: number; served_calls: number }[];
}

export interface Share {
  name: string;
  totals: Totals;
}

/** `audit.json`. Lists are costliest first. */
export interface Audit {
  version: typeof AUDIT_VERSION;
  since: string | null;
  /** Of every session, sub-agents included. */
  totals: Totals;
  parts: Parts;
  by_project: Share[];
  by_model: Share[];
  /** "main" and "sub-agent". */
  by_agent: Share[];
  tools: Carried[];
  results: Carried[];
  breaks: CacheBreak[];
  /** What cannot harm the work comes first. */
  advice: Advice[];
  sweeps: Sweep[];
  unpriced_models: string[];
  /** Replies that hold more text than their recorded output, and a low estimate of what the totals lack for it. */
  short_output: { calls: number; cost_usd: number };
  /** No total holds them. */
  replies_without_usage: number;
  /** Files that could not be read, or only in part. The totals may be short by what they hold. */
  incomplete_files: number;
  /** What was skipped, and why. */
  notes: string[];
  /** The `run` command that goes deeper. */
  next: string | null;
  sessions: SessionAudit[];
}
