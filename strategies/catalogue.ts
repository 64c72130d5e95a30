import { z } from 'zod';
import { type CatalogueEntry, count, entry } from './entry.ts';
import { hybrid } from './hybrid/index.ts';
import { ADAPTERS } from './peers/index.ts';
import { documentRetrieval } from './retrieve/document-retrieval.ts';
import { historyRetrieval } from './retrieve/history-retrieval.ts';
import { offload } from './retrieve/offload.ts';
import { contextReset } from './summarise/context-reset.ts';
import { deltaSummary } from './summarise/delta-summary.ts';
import { hierarchicalSummary } from './summarise/hierarchical-summary.ts';
import { prefixCompaction } from './summarise/prefix-compaction.ts';
import { selectiveRetention } from './summarise/selective-retention.ts';
import { summarization } from './summarise/summarization.ts';
import { userProfile } from './summarise/user-profile.ts';
import { clearToolOutputs } from './trim/clear-tool-outputs.ts';
import { noHistory } from './trim/no-history.ts';
import { observationTruncation } from './trim/observation-truncation.ts';
import { promptCompression } from './trim/prompt-compression.ts';
import { selectiveDeletion } from './trim/selective-deletion.ts';
import { slidingWindow } from './trim/sliding-window.ts';
import { stableCap } from './trim/stable-cap.ts';
import { topicReset } from './trim/topic-reset.ts';
import { turnWindow } from './trim/turn-window.ts';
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
