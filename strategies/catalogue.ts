import { z } from 'zod';
import { ADAPTERS } from './adapters/index.ts';
import { clearToolOutputs } from './clear-tool-outputs.ts';
import { contextReset } from './context-reset.ts';
import { deltaSummary } from './delta-summary.ts';
import { documentRetrieval } from './document-retrieval.ts';
import { type CatalogueEntry, count, entry } from './entry.ts';
import { hierarchicalSummary } from './hierarchical-summary.ts';
import { historyRetrieval } from './history-retrieval.ts';
import { hybrid } from './hybrid/index.ts';
import { noHistory } from './no-history.ts';
import { observationTruncation } from './observation-truncation.ts';
import { offload } from './offload.ts';
import { prefixCompaction } from './prefix-compaction.ts';
import { promptCompression } from './prompt-compression.ts';
import { selectiveDeletion } from './selective-deletion.ts';
import { selectiveRetention } from './selective-retention.ts';
import { slidingWindow } from './sliding-window.ts';
import { stableCap } from './stable-cap.ts';
import { summarization } from './summarization.ts';
import { topicReset } from './topic-reset.ts';
import { turnWindow } from './turn-window.ts';
import { userProfile } from './user-profile.ts';
import { VENDOR_STRATEGIES } from './vendor/index.ts';

/** A strategy's name, alone or with its settings. */
export type StrategySpec = string | Record<string, Record<string, unknown> | null>;

const summarySettings = { trigger: count, keep: count, summary_tokens: count };
const trimmable = { ...summarySettings, shown_tokens: count };

/** Every strategy is also a preset of the same name. */
export const STRATEGIES: Record<string, CatalogueEntry> = {
  full_history: entry(() => (messages) => messages, {}),
  no_history: entry(noHistory, {}),
  sliding_window: entry(slidingWindow, { messages: count }),
  selective_deletion: entry(selectiveDeletion, { keep: count }),
  compaction: entry(
    (given) => summarization({ trigger: 8000, keep: 10, ...given }),
    summarySettings,
  ),
  summarization: entry(summarization, trimmable),
  turn_window: entry(turnWindow, { turns: count }),
  observation_truncation: entry(observationTruncation, {
    limit: count,
    head: count,
    tail: z.int().min(0),
  }),
  stable_cap: entry(stableCap, { tokens: z.int().min(50) }),
  prompt_compression: entry(promptCompression, {}),
  selective_retention: entry(selectiveRetention, summarySettings),
  context_reset: entry(contextReset, summarySettings),
  delta_summary: entry(deltaSummary, { ...summarySettings, max_tokens: count }),
  hierarchical_summary: entry(hierarchicalSummary, { ...summarySettings, group: count }),
  prefix_compaction: entry(prefixCompaction, summarySettings),
  history_retrieval: entry(historyRetrieval, { turns: count, matches: count }),
  user_profile: entry(userProfile, { max_tokens: count }),
  offload: entry(offload, { trigger: count, keep: count }),
  topic_reset: entry(topicReset, { overlap: z.number().min(0).max(1) }),
  document_retrieval: entry(documentRetrieval, { trigger: count, chunks: count }),
  hybrid: entry(hybrid, { budget: z.int().min(1000) }),
  clear_tool_outputs: entry(clearToolOutputs, {
    trigger: count,
    keep: z.int().min(0),
    exempt: z.array(z.string()),
  }),
  ...ADAPTERS,
  ...VENDOR_STRATEGIES,
};

/** The presets that are more than one strategy. */
export const COMBINATIONS: Record<string, StrategySpec[]> = {
  production: ['summarization', 'clear_tool_outputs'],
  production_trimmed: [{ summarization: { shown_tokens: 4000 } }, 'clear_tool_outputs'],
  aggressive: [
    { summarization: { trigger: 8000, keep: 8 } },
    { clear_tool_outputs: { trigger: 2000, keep: 2 } },
  ],
  profile_memory: ['production', 'user_profile'],
};

export const PRESET_NAMES = [...Object.keys(STRATEGIES), ...Object.keys(COMBINATIONS)];

export const DEFAULT_PRESETS = [
  'full_history',
  'no_history',
  'sliding_window',
  'selective_deletion',
  'compaction',
  'clear_tool_outputs',
  'production',
];

export const LAB_PRESETS = ['full_history', 'sliding_window', 'selective_deletion', 'compaction'];
