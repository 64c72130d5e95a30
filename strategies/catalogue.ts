import type { CatalogueEntry } from './entry.ts';
import { PEERS } from './peers/index.ts';
import { PORTABLE } from './portable.ts';
import { VENDOR_STRATEGIES } from './vendor/index.ts';

/** A strategy's name, alone or with its settings. */
export type StrategySpec = string | Record<string, Record<string, unknown> | null>;

/** Every strategy is also a preset of the same name. */
export const STRATEGIES: Record<string, CatalogueEntry> = {
  ...PORTABLE,
  ...PEERS,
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

/** Presets that read the whole recording, later messages too. Only the harness can build them. */
export const CONTROLS = ['as_recorded', 'oracle'];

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
