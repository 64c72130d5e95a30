import { dirname, isAbsolute, join } from 'node:path';
import { z } from 'zod';
import { InputError, suggest } from '../core/errors.ts';
import { validate } from '../core/io/validate.ts';
import { COMBINATIONS, CONTROLS, PRESET_NAMES, STRATEGIES } from './catalogue.ts';
import { type Path, PRESET_FILE, readPresetFile, toolChoices } from './preset-file.ts';
import type { Preset } from './strategy.ts';
import { ADDRESS, bareAddress, nameOfAddress } from './user-code/address.ts';
import { nameOf, OWN_PATH, ownSettings, sourceOf } from './user-code/source.ts';

/** One strategy of a preset: a built-in name or the path of a user's file, with checked settings. */
export interface Ingredient {
  name: string;
  settings: Record<string, unknown>;
  /** Where it was written, and where its paths start from. */
  place: string;
  baseDir: string;
}

/** A preset as it was written, checked and flattened, with nothing loaded yet. It may have no name. */
export interface Recipe extends Omit<Preset, 'steps'> {
  ingredients: Ingredient[];
}

const settings = z.record(z.string(), z.unknown());

const presetConfig = z.strictObject({
  ...toolChoices.shape,
  preset: z.string().optional(),
  settings: settings.optional(),
  strategies: z.array(z.unknown()).min(1).optional(),
});

/** Where a list of strategies was written. */
interface Origin {
  baseDir: string;
  placeOf(path: Path): string;
}

const within = ({ baseDir, placeOf }: Origin, ...start: PropertyKey[]): Origin => ({
  baseDir,
  placeOf: (path) => placeOf([...start, ...path]),
});

function checked<Schema extends z.ZodObject>(
  schema: Schema,
  { name, given, origin }: { name: string; given: unknown; origin: Origin },
): z.infer<Schema> {
  const issue = schema.safeParse(given).error?.issues[0];
  const path = issue?.code === 'unrecognized_keys' ? issue.keys.slice(0, 1) : issue?.path;
  return validate(schema, given, `${origin.placeOf(path ?? [])}, ${name}:`);
}

function unknownName(name: string, given: unknown, place: string): InputError {
  if (CONTROLS.includes(name)) {
    return new InputError({
      place,
      cause: `${name} is a control: it reads a finished recording, which no running agent has.`,
      remedy: `Measure it by itself, with \`run --presets ${name}\`. Here, use a preset such as recency.`,
    });
  }
  const cause = `there is no preset or strategy "${name}".`;
  const refuse = (remedy: string): InputError => new InputError({ place, cause, remedy });
  if (PRESET_FILE.test(name)) return refuse('A list cannot hold a preset file. Copy its entries.');
  if (/[\\/]/.test(name))
    return refuse(
      'A path must end in .yaml, .ts, .js or .py, and an address begin with http:// or https://.',
    );
  const isSetting = typeof given !== 'object' || Array.isArray(given);
  return refuse(
    isSetting
      ? 'If it is a setting, indent it further than the name of its strategy.'
      : suggest(name, [...PRESET_NAMES, ...CONTROLS]),
  );
}

function ingredientsNamed(name: string, given: unknown, origin: Origin): Ingredient[] {
  const place = origin.placeOf([]);
  const isOwn = OWN_PATH.test(name);
  if (!isOwn && !PRESET_NAMES.includes(name)) throw unknownName(name, given, place);
  const schema = isOwn ? ownSettings : STRATEGIES[name]?.settings;
  if (schema) {
    const { baseDir } = origin;
    const shown = ADDRESS.test(name) ? bareAddress(name) : name;
    return [{ name, settings: checked(schema, { name: shown, given, origin }), place, baseDir }];
  }
  const parts = COMBINATIONS[name] ?? [];
  if (JSON.stringify(given) !== '{}') {
    throw new InputError({
      place,
      cause: `"${name}" is several strategies, and takes no settings.`,
      remedy: `List its strategies, each with its own settings: strategies: ${JSON.stringify(parts)}`,
    });
  }
  return ingredientsOf(parts, { ...origin, placeOf: () => place });
}

function ingredientsOf(specs: readonly unknown[], origin: Origin): Ingredient[] {
  return specs.flatMap((spec, index) => {
    const place = origin.placeOf([index]);
    const named = typeof spec === 'string' ? { [spec]: null } : settings.safeParse(spec).data;
    if (Object.keys(named ?? {}).length === 0) {
      throw new InputError({
        place,
        cause: `a strategy cannot be ${JSON.stringify(spec)}.`,
        remedy:
          'Give a name, a path, or one of them with settings: `sliding_window: { messages: 40 }`.',
      });
    }
    return Object.entries(named ?? {}).flatMap(([name, given]) =>
      ingredientsNamed(name, given ?? {}, within(origin, index, name)),
    );
  });
}

/**
 * Reads a preset from a provider's config, whose paths start from `baseDir`. Without a config,
 * the label names a built-in preset.
 */
export function recipeOf(
  config: unknown,
  {
    label = '',
    baseDir = '.',
    place = label ? `preset "${label}"` : 'a provider',
  }: { label?: string; baseDir?: string; place?: string } = {},
): Recipe {
  const given = validate(presetConfig, config, place);
  if (given.strategies && (given.preset || given.settings)) {
    const remedy = 'Give `preset` with its `settings`, or a list of `strategies`.';
    throw new InputError({
      place,
      cause: '`strategies` stands beside `preset` or `settings`.',
      remedy,
    });
  }
  const named = given.strategies ? '' : (given.preset ?? label);
  if (PRESET_FILE.test(named)) {
    if (given.settings) {
      const remedy = 'Put them in the file, under the strategy that they are for.';
      throw new InputError({ place, cause: 'a preset file takes no `settings`.', remedy });
    }
    const path = isAbsolute(named) ? named : join(baseDir, named);
    const { name, strategies, placeOf, ...file } = readPresetFile(path);
    const origin = within({ baseDir: dirname(path), placeOf }, 'strategies');
    return {
      ...toolChoices.parse({ ...file, ...given }),
      name: label || name,
      ingredients: ingredientsOf(strategies, origin),
    };
  }
  const specs = given.strategies ?? [{ [named]: given.settings }];
  const ingredients = ingredientsOf(specs, { baseDir, placeOf: () => place });
  const builtIn = PRESET_NAMES.includes(named) ? named : undefined;
  return {
    ...toolChoices.parse(given),
    name: label || builtIn || '',
    builtIn,
    ingredients,
  };
}

export function labelOf({ name, baseDir }: Ingredient): string {
  if (ADDRESS.test(name)) return nameOfAddress(name);
  return OWN_PATH.test(name) ? nameOf(sourceOf(name, baseDir)) : name;
}
