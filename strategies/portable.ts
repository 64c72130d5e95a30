import { z } from 'zod';
import { type CatalogueEntry, count, entry, writerSettings } from './entry.ts';
import { hybrid } from './hybrid/index.ts';
import { documentRetrieval } from './retrieve/document-retrieval.ts';
import { historyRetrieval } from './retrieve/history-retrieval.ts';
import { offload } from './retrieve/offload.ts';
import { contextReset } from './summarise/context-reset.ts';
import { deltaSummary } from './summarise/delta-summary.ts';
import { hierarchicalSummary } from './summarise/hierarchical-summary.ts';
import { prefixCompaction } from './summarise/prefix-compaction.ts';
import { selectiveRetention } from './summarise/selective-retention.ts';
import { subAgent } from './summarise/sub-agent.ts';
import { summarization } from './summarise/summarization.ts';
import { userProfile } from './summarise/user-profile.ts';
import { clearToolOutputs } from './trim/clear-tool-outputs.ts';
import { noHistory } from './trim/no-history.ts';
import { observationTruncation } from './trim/observation-truncation.ts';
import { promptCompression } from './trim/prompt-compression.ts';
import { recency } from './trim/recency.ts';
import { selectiveDeletion } from './trim/selective-deletion.ts';
import { slidingWindow } from './trim/sliding-window.ts';
import { stableCap } from './trim/stable-cap.ts';
import { topicReset } from './trim/topic-reset.ts';
import { turnWindow } from './trim/turn-window.ts';
import { workingSet } from './working-set/index.ts';

const summarySettings = { trigger: count, keep: count, summary_tokens: count, ...writerSettings };
const trimmable = { ...summarySettings, shown_tokens: count };

/** The strategies that need nothing but the runtime, and so can be shipped. */
export const PORTABLE: Record<string, CatalogueEntry> = {
  full_history: entry(() => (messages) => messages, {}),
  no_history: entry(noHistory, {}),
  sliding_window: entry(slidingWindow, { messages: count }),
  recency: entry(recency, { share: z.number().gt(0).max(1) }),
  working_set: entry(workingSet, {
    budget: z.int().min(1000),
    share: z.number().min(0.1).max(0.9),
  }),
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
  user_profile: entry(userProfile, { max_tokens: count, ...writerSettings }),
  sub_agent: entry(subAgent, { summary_tokens: count, ...writerSettings }),
  offload: entry(offload, { trigger: count, keep: count }),
  topic_reset: entry(topicReset, { overlap: z.number().min(0).max(1) }),
  document_retrieval: entry(documentRetrieval, { trigger: count, chunks: count }),
  hybrid: entry(hybrid, { budget: z.int().min(1000) }),
  clear_tool_outputs: entry(clearToolOutputs, {
    trigger: count,
    keep: z.int().min(0),
    exempt: z.array(z.string()),
  }),
};
