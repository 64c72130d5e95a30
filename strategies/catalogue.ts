import { z } from 'zod';
import { clearToolOutputs } from './clear-tool-outputs.ts';
import { type CatalogueEntry, count, entry } from './entry.ts';
import { noHistory } from './no-history.ts';
import { selectiveDeletion } from './selective-deletion.ts';
import { slidingWindow } from './sliding-window.ts';
import { summarization } from './summarization.ts';

/** A strategy's name, alone or with its settings. */
export type StrategySpec = string | Record<string, Record<string, unknown> | null>;

const summarySettings = { trigger: count, keep: count, summary_tokens: count };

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
  summarization: entry(summarization, summarySettings),
  clear_tool_outputs: entry(clearToolOutputs, {
    trigger: count,
    keep: z.int().min(0),
    exempt: z.array(z.string()),
  }),
};

/** The presets that are more than one strategy. */
export const COMBINATIONS: Record<string, StrategySpec[]> = {
  production: ['summarization', 'clear_tool_outputs'],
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
