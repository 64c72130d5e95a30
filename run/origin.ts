import { relative, resolve } from 'node:path';
import { InputError } from '../core/errors.ts';
import type { Origin } from '../core/records/bundle.ts';
import { checkShippable } from '../runtime/presets.ts';
import { PRESET_FILE } from '../strategies/preset-file.ts';
import { recipeOf } from '../strategies/recipe.ts';
import type { Preset } from '../strategies/strategy.ts';
import { OWN_PATH } from '../strategies/user-code/source.ts';

/** What a report needs to say how a preset is shipped, beyond its settings. */
export function originOf(
  { name: preset, steps }: Preset,
  config: Record<string, unknown>,
  { label, baseDir }: { label?: string; baseDir: string },
): Origin[] {
  // A control has no steps, and no recipe.
  if (steps.length === 0) return [];
  try {
    for (const one of recipeOf(config, { label, baseDir }).ingredients)
      checkShippable({ ...one, place: '' });
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return [{ preset, refusal: error.message.trim().replace('\n', ' ') }];
  }
  if (steps.some(({ isMiddleware }) => isMiddleware))
    return [{ preset, refusal: 'it is LangChain middleware. Pass it to createAgent, as it is.' }];
  const given = String(config.strategies ? '' : (config.preset ?? label));
  const isFile = PRESET_FILE.test(given) || OWN_PATH.test(given);
  return isFile ? [{ preset, file: relative('.', resolve(baseDir, given)) }] : [];
}
