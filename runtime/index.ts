import { contextOf } from './context-of.ts';
import { type PresetSpec, partsOf } from './presets.ts';
import type { Context, ContextOptions } from './types.ts';

export { forAnthropic } from './adapters/anthropic.ts';
export { forOpenAi } from './adapters/openai.ts';
export { BudgetError } from './budget.ts';
export type { Context, ContextOptions, Report } from './types.ts';

/** Applies a preset to one conversation, as it grows. */
export function createContext(preset: PresetSpec, options?: ContextOptions): Context {
  return contextOf(partsOf(preset), options);
}
