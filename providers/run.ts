import type { Mode } from '../core/bundle.ts';
import type { Session } from '../core/dataset.ts';
import type { Model } from '../core/model.ts';
import type { TokenScale } from '../core/tokens.ts';
import type { Preset } from '../strategies/strategy.ts';

/** What every cell of a run shares. */
export interface Run {
  model: Model;
  mode: Mode;
  window: number;
  scale: TokenScale;
}

/** One preset on one session. */
export interface Trial {
  run: Run;
  preset: Preset;
  session: Session;
  /** From 1. */
  trial: number;
}

/** Keeps presets and trials out of each other's caches. */
export function scopeOf({ preset, trial }: Trial): string {
  return `${preset.name}/${trial}`;
}
