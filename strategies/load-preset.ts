import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { fingerprint } from '../core/io/files.ts';
import { STRATEGIES } from './catalogue.ts';
import { checkOrder, stepsOf } from './entry.ts';
import { PRESET_FILE, readPresetFile } from './preset-file.ts';
import { type Ingredient, labelOf, recipeOf } from './recipe.ts';
import type { Preset, Step } from './strategy.ts';
import { ADDRESS, bareAddress, nameOfAddress, urlOf, variableOf } from './user-code/address.ts';
import { httpStep } from './user-code/http-step.ts';
import { functionsOf, ownStep } from './user-code/own-step.ts';
import { nameOf, OWN_PATH, sourceOf } from './user-code/source.ts';

/** What decides a strategy's results. A user's file counts by its content, wherever it lies. */
function settingsOf(ingredient: Ingredient): Record<string, object> {
  const { name, baseDir, settings } = ingredient;
  const code = (path: string): object => ({
    code: fingerprint(readFileSync(path, 'utf8').replaceAll('\r\n', '\n')),
  });
  if (ADDRESS.test(name)) return { [labelOf(ingredient)]: {} };
  if (OWN_PATH.test(name)) return { [labelOf(ingredient)]: code(sourceOf(name, baseDir).path) };
  const { module } = settings;
  return { [name]: typeof module === 'string' ? code(resolve(baseDir, module)) : settings };
}

/** Builds the preset of a provider's config, and starts the processes of the user's own code. */
export async function loadPreset(...given: Parameters<typeof recipeOf>): Promise<Preset> {
  const { ingredients, ...preset } = recipeOf(...given);
  const steps: Step[] = [];
  for (const { name, settings, place, baseDir } of ingredients) {
    const entry = STRATEGIES[name];
    if (entry) steps.push(...stepsOf(name, await entry.create(settings, baseDir)));
    else if (ADDRESS.test(name))
      steps.push(await httpStep(urlOf(name, place), { place, ...settings }));
    else steps.push(await ownStep(sourceOf(name, baseDir), { place, ...settings }));
    checkOrder(steps, place);
  }
  const name = preset.name || steps.map((step) => step.name).join('+');
  return { ...preset, name, steps, strategies: ingredients.map(settingsOf) };
}

/** Ends the processes that a preset's strategies run in. */
export function closePreset({ steps }: Preset): void {
  for (const step of steps) step.process?.close();
}

interface Column {
  label: string;
  preset: string;
  /** What the run needs in its environment, since no config may hold it. */
  env?: Record<string, string>;
}

/** The columns that one name in `--presets` stands for: one, or one for each function of a Python file. */
export async function columnsOf(given: string): Promise<Column[]> {
  if (ADDRESS.test(given)) {
    const env = { [variableOf(given)]: urlOf(given, '--presets:').href };
    return [{ label: nameOfAddress(given), preset: bareAddress(given), env }];
  }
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
