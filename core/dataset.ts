import type { Corpus } from './corpus.ts';
import type { Message, Tool } from './message.ts';
import type { Recorded } from './records/recorded.ts';

export const PROBE_TYPES = [
  'fact_recall',
  'fact_update',
  'tool_fact',
  'preference',
  'reference',
  'decision',
  'entity',
  'unanswerable',
] as const;
export type ProbeType = (typeof PROBE_TYPES)[number];

export const BEHAVIORS = ['grounded', 'general', 'support', 'feedback'] as const;
export type Behavior = (typeof BEHAVIORS)[number];

/** A later question that needs a fact from its session. Defaults are filled in on loading. */
export interface Probe {
  id: string;
  /** A `question` is single-turn, and answered from a corpus rather than from memory. */
  type: ProbeType | 'question';
  question: string;
  /** Every entry is needed, in any one of its spellings. Empty for an unanswerable probe. */
  expect: string[][];
  /** Values that were once true, or that belong to a look-alike. */
  stale: string[];
  /** Indexes of the messages that hold the fact. */
  evidence: number[];
  /** The index of the message after which the probe is asked. */
  after: number;
  /** The answer follows from the evidence, but no message quotes it. */
  inferred: boolean;
  /** For a question: the ids of the documents that answer it. */
  sources?: string[];
  /** What a full answer covers, for a judge. */
  keyPoints?: string[];
  /** How the assistant should respond, for a judge. */
  behavior?: Behavior;
  /** By preset, whether the dataset's author expects it to pass. */
  predictions?: Record<string, boolean>;
}

export interface Session {
  id: string;
  tools: Tool[];
  messages: Message[];
  probes: Probe[];
  recorded?: Recorded;
  /** What the search and browse tools work on. */
  corpus?: Corpus;
}

export interface Dataset {
  /** A bundled name or a file's path, for messages. */
  source: string;
  sessions: Session[];
  /** What loading skipped, repaired or added, one sentence each. */
  notes: string[];
}

/** Whether a probe asks for a fact from its conversation, which is what kept and recall are about. */
export function testsMemory({ type }: Pick<Probe, 'type'>): boolean {
  return type !== 'unanswerable' && type !== 'question';
}
