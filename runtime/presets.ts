import { InputError } from '../core/errors.ts';
import type { StrategySpec } from '../strategies/catalogue.ts';
import { PEERS } from '../strategies/peers/index.ts';
import { PORTABLE } from '../strategies/portable.ts';
import { type Ingredient, recipeOf } from '../strategies/recipe.ts';
import type { Strategy } from '../strategies/strategy.ts';
import { ADDRESS, bareAddress } from '../strategies/user-code/address.ts';
import { sourceOf } from '../strategies/user-code/source.ts';
import { VENDOR_STRATEGIES } from '../strategies/vendor/index.ts';
import type { Part } from './context-of.ts';

/** A built-in's name, a preset file's path, your own function, or a list as in a preset file. */
export type PresetSpec = string | Strategy | (StrategySpec | Strategy)[];

/** Refuses a strategy that cannot leave the harness, with the reason. */
export function checkShippable({ name, place, baseDir }: Ingredient): void {
  const refuse = (cause: string, remedy: string): never => {
    throw new InputError({ place, cause, remedy });
  };
  if (name in VENDOR_STRATEGIES)
    refuse(
      `${name} is done by the vendor's server.`,
      "Turn it on in your requests to the vendor's API.",
    );
  if (name in PEERS)
    refuse(
      `${name} only runs another library's code, to measure it.`,
      'Use that code directly in your agent.',
    );
  if (ADDRESS.test(name))
    refuse(
      `${bareAddress(name)} is a server, whose code is not here to ship.`,
      'Call that address from your agent.',
    );
  if (sourceOf(name, baseDir).python)
    refuse(
      `${name} is Python, and the runtime is JavaScript.`,
      'Call the function directly in your agent.',
    );
}

function builtIn(ingredient: Ingredient): Part {
  checkShippable(ingredient);
  const { name, settings, place } = ingredient;
  if (name in PORTABLE) return { name, settings };
  throw new InputError({
    place,
    cause: `the runtime loads no code by its path, and ${name} is a module.`,
    remedy: 'Import it and pass the function, or use `context-evals export`.',
  });
}

export function partsOf(preset: PresetSpec): Part[] {
  const read = (config: object): Part[] =>
    recipeOf(config, { place: 'createContext:' }).ingredients.map(builtIn);
  if (typeof preset === 'function')
    return [{ name: preset.name || 'own', settings: {}, own: preset }];
  if (!Array.isArray(preset)) return read({ preset });
  if (preset.length === 0) return read({ strategies: preset });
  return preset.flatMap((spec) =>
    typeof spec === 'function' ? partsOf(spec) : read({ strategies: [spec] }),
  );
}
