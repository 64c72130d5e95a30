import { z } from 'zod';
import { InputError } from '../../core/errors.ts';
import { validate } from '../../core/io/validate.ts';
import type { Mode } from '../../core/records/bundle.ts';
import { CONTROLS } from '../../strategies/catalogue.ts';
import { stepsOf } from '../../strategies/entry.ts';
import { loadPreset } from '../../strategies/load-preset.ts';
import { PORTABLE } from '../../strategies/portable.ts';
import type { Preset, Step } from '../../strategies/strategy.ts';
import type { Trial } from '../trial.ts';
import { asRecorded } from './as-recorded.ts';
import { oracle } from './oracle.ts';

/** As `loadPreset`, but it also knows the controls. Those have no steps until they meet a session. */
export async function loadPresetOrControl(
  config: Record<string, unknown>,
  { label, baseDir, mode }: { label?: string; baseDir?: string; mode?: Mode } = {},
): Promise<Preset> {
  const builtIn = CONTROLS.find((name) => !config.strategies && name === (config.preset ?? label));
  if (!builtIn) return loadPreset(config, { label, baseDir });
  const name = label || builtIn;
  const place = `preset "${name}"`;
  if (mode === 'live') {
    throw new InputError({
      place,
      cause: `${builtIn} follows the recorded replies, and in mode live the model writes its own.`,
      remedy: 'Use --mode replay, or leave it out.',
    });
  }
  const allowed = (builtIn === 'oracle' && PORTABLE.recency?.settings) || z.strictObject({});
  const schema = z.strictObject({ preset: z.string().optional(), settings: allowed.optional() });
  const { settings = {} } = validate(schema, config, place);
  return { name, builtIn, steps: [], strategies: [{ [builtIn]: settings }] };
}

/** The steps of a trial's preset. Only a control's are made from the session, and so can know what comes later. */
export function stepsFor({ preset, session }: Trial): Step[] {
  const { builtIn, strategies, steps } = preset;
  if (builtIn === 'as_recorded') return stepsOf(builtIn, asRecorded(session));
  if (builtIn === 'oracle') return stepsOf(builtIn, oracle(session, strategies?.[0]?.oracle ?? {}));
  return steps;
}
