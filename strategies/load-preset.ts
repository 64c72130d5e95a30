import { dirname, isAbsolute, join, resolve } from 'node:path';
import { z } from 'zod';
import { InputError, suggest } from '../core/errors.ts';
import { validate } from '../core/io/validate.ts';
import { COMBINATIONS, PRESET_NAMES, STRATEGIES } from './catalogue.ts';
import { type Path, PRESET_FILE, readPresetFile, toolChoices } from './preset-file.ts';
import type { Preset, Step } from './strategy.ts';
import {
  functionsOf,
  nameOf,
  OWN_PATH,
  ownSettings,
  ownStep,
  sourceOf,
} from './user-code/own-step.ts';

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
  const cause = `there is no preset or strategy "${name}".`;
  const refuse = (remedy: string): InputError => new InputError({ place, cause, remedy });
  if (PRESET_FILE.test(name)) return refuse('A list cannot hold a preset file. Copy its entries.');
  if (/[\\/]/.test(name)) return refuse('A path must end in .yaml, .ts, .js or .py.');
  const isSetting = typeof given !== 'object' || Array.isArray(given);
  return refuse(
    isSetting
      ? 'If it is a setting, indent it further than the name of its strategy.'
      : suggest(name, PRESET_NAMES),
  );
}

async function stepsNamed(name: string, given: unknown, origin: Origin): Promise<Step[]> {
  const place = origin.placeOf([]);
  if (OWN_PATH.test(name)) {
    const { timeout } = checked(ownSettings, { name, given, origin });
    return [await ownStep(sourceOf(name, origin.baseDir), { place, timeout })];
  }
  if (!PRESET_NAMES.includes(name)) throw unknownName(name, given, place);
  const strategy = STRATEGIES[name];
  if (strategy) {
    const created = await strategy.create(
      checked(strategy.settings, { name, given, origin }),
      origin.baseDir,
    );
    return [created].flat().map((part, index) => ({ name, strategy: part, continues: index > 0 }));
  }
  const parts = COMBINATIONS[name] ?? [];
  if (JSON.stringify(given) !== '{}') {
    throw new InputError({
      place,
      cause: `"${name}" is several strategies, and takes no settings.`,
      remedy: `List its strategies, each with its own settings: strategies: ${JSON.stringify(parts)}`,
    });
  }
  return stepsOf(parts, { ...origin, placeOf: () => place });
}

async function stepsOf(specs: readonly unknown[], origin: Origin): Promise<Step[]> {
  const steps: Step[] = [];
  for (const [index, spec] of specs.entries()) {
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
    for (const [name, given] of Object.entries(named ?? {}))
      steps.push(...(await stepsNamed(name, given ?? {}, within(origin, index, name))));
    checkOrder(steps, place);
  }
  return steps;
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

/**
 * Builds a preset from a provider's config, whose paths start from `baseDir`. Without a config,
 * the label names a built-in preset.
 */
export async function loadPreset(
  config: unknown,
  { label = '', baseDir = '.' } = {},
): Promise<Preset> {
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
      steps: await stepsOf(strategies, origin),
    };
  }
  const specs = given.strategies ?? [{ [named]: given.settings }];
  const steps = await stepsOf(specs, { baseDir, placeOf: () => place });
  const builtIn = PRESET_NAMES.includes(named) ? named : undefined;
  return {
    ...toolChoices.parse(given),
    name: label || builtIn || steps.map(({ name }) => name).join('+'),
    builtIn,
    steps,
  };
}

/** Ends the processes that a preset's strategies run in. */
export function closePreset({ steps }: Preset): void {
  for (const step of steps) step.process?.close();
}

/** The columns that one name in `--presets` stands for: one, or one for each function of a Python file. */
export async function columnsOf(given: string): Promise<{ label: string; preset: string }[]> {
  if (PRESET_FILE.test(given))
    return [{ label: readPresetFile(given).name, preset: resolve(given) }];
  if (!OWN_PATH.test(given)) return [{ label: given, preset: given }];
  const source = sourceOf(given, '.');
  const members =
    source.python && !source.member ? await functionsOf(source, '--presets:') : [source.member];
  return members.map((member) => ({
    label: nameOf({ ...source, member }),
    preset: member ? `${source.path}:${member}` : source.path,
  }));
}
