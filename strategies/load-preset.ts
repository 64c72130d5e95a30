import { z } from 'zod';
import { InputError, suggest } from '../core/errors.ts';
import { validate } from '../core/validate.ts';
import { COMBINATIONS, PRESET_NAMES, STRATEGIES, type StrategySpec } from './catalogue.ts';
import type { Preset, Step } from './strategy.ts';

const settings = z.record(z.string(), z.unknown());

const presetConfig = z.strictObject({
  preset: z.string().optional(),
  settings: settings.optional(),
  strategies: z
    .array(z.union([z.string(), z.record(z.string(), settings.nullable())]))
    .min(1)
    .optional(),
});

async function stepsOf(specs: StrategySpec[], place: string): Promise<Step[]> {
  const entries = specs.flatMap((spec) =>
    typeof spec === 'string' ? [[spec, null] as const] : Object.entries(spec),
  );
  const steps = entries.map(async ([name, given]): Promise<Step[]> => {
    if (!PRESET_NAMES.includes(name)) {
      const cause = `there is no preset or strategy "${name}".`;
      throw new InputError({ place, cause, remedy: suggest(name, PRESET_NAMES) });
    }
    const strategy = STRATEGIES[name];
    if (strategy) {
      const checked = validate(strategy.settings, given ?? {}, `${place}, ${name}:`);
      const parts = [await strategy.create(checked)].flat();
      return parts.map((part, index) => ({ name, strategy: part, continues: index > 0 }));
    }
    const parts = COMBINATIONS[name] ?? [];
    if (Object.keys(given ?? {}).length > 0) {
      const remedy = `List its strategies, each with its own settings: strategies: ${JSON.stringify(parts)}`;
      throw new InputError({
        place,
        cause: `"${name}" is several strategies, and takes no settings.`,
        remedy,
      });
    }
    return stepsOf(parts, place);
  });
  return (await Promise.all(steps)).flat();
}

function checkOrder(steps: Step[], place: string): void {
  const view = steps.findIndex(({ strategy }) => !strategy.persists);
  const late = view < 0 ? undefined : steps.slice(view).find(({ strategy }) => strategy.persists);
  if (!late) return;
  throw new InputError({
    place,
    cause: `"${late.name}" rewrites the history, but comes after "${steps[view]?.name}", which is only a view of it.`,
    remedy: `Put "${late.name}" first.`,
  });
}

/** Builds a preset from a provider's config. Without one, the label names a built-in preset. */
export async function loadPreset(config: unknown, { label = '' } = {}): Promise<Preset> {
  const place = label ? `preset "${label}"` : 'a provider';
  const given = validate(presetConfig, config, place);
  if (given.strategies && (given.preset || given.settings)) {
    const remedy = 'Give `preset` with its `settings`, or a list of `strategies`.';
    throw new InputError({
      place,
      cause: '`strategies` stands beside `preset` or `settings`.',
      remedy,
    });
  }
  const builtIn = given.strategies ? undefined : (given.preset ?? label);
  const specs = given.strategies ?? [{ [builtIn ?? '']: given.settings ?? null }];
  const steps = await stepsOf(specs, place);
  checkOrder(steps, place);
  return { name: label || builtIn || steps.map(({ name }) => name).join('+'), builtIn, steps };
}
