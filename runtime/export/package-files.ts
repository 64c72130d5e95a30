import { readFileSync } from 'node:fs';
import { findPackageJSON } from 'node:module';
import { dirname, extname, join } from 'node:path';
import { stringify } from 'yaml';
import { InputError } from '../../core/errors.ts';
import { closePreset, loadPreset } from '../../strategies/load-preset.ts';
import { labelOf, recipeOf } from '../../strategies/recipe.ts';
import { checkShippable } from '../presets.ts';
import { bundleAdapter, bundlePreset } from './bundle.ts';

/** In `package.json`, by which a later export knows that it may replace this one. */
export const MADE_BY = 'context-evals export';

const read = (...path: string[]): string => readFileSync(join(...path), 'utf8');
const template = (name: string): string => read(import.meta.dirname, 'templates', name);
const folderOf = (name: string): string =>
  dirname(findPackageJSON(name, import.meta.url) as string);

/** Every file of the package for a preset, by its name. */
export async function packageFiles(given: string): Promise<Record<string, string>> {
  const place = 'export:';
  const recipe = recipeOf({ preset: given }, { place });
  for (const ingredient of recipe.ingredients) checkShippable(ingredient);
  if (recipe.retrieval === 'dense' || recipe.retrieval === 'fused') {
    const cause = `${recipe.name} searches with an embedding model, which the package would lack.`;
    throw new InputError({
      place,
      cause,
      remedy: 'Measure it with `retrieval: bm25`, and export that.',
    });
  }
  // Whatever would stop a run, such as a module that does not load, must stop the export too.
  const preset = await loadPreset({ preset: given }, { place });
  closePreset(preset);
  const middleware = preset.steps.find(({ isMiddleware }) => isMiddleware);
  if (middleware) {
    const cause = `${middleware.name} is LangChain middleware, which needs LangChain's own agent.`;
    throw new InputError({ place, cause, remedy: 'Pass it to createAgent, as it is.' });
  }

  const name = `context-${preset.name
    .toLowerCase()
    .replace(/[^a-z0-9_]+/g, '-')
    .slice(0, 80)}`;
  const entry = (file: string): object => ({ types: `./${file}.d.ts`, default: `./${file}.js` });
  const manifest = {
    name,
    version: '1.0.0',
    private: true,
    generator: MADE_BY,
    type: 'module',
    main: './index.js',
    types: './index.d.ts',
    exports: {
      '.': entry('index'),
      './ai-sdk': entry('ai-sdk'),
      './langchain': entry('langchain'),
    },
  };
  const summarises = preset.steps.some(({ strategy }) => strategy.summarises);
  const fields: Record<string, string> = {
    name,
    strategies: stringify(
      recipe.ingredients.map((one) => ({ [labelOf(one)]: one.settings })),
    ).trimEnd(),
    model: summarises ? `{ id: 'claude-sonnet-5-5', complete }` : `'claude-sonnet-5-5'`,
    summaries: summarises
      ? '\n- This preset writes summaries. `complete(messages, { maxTokens, model })` calls your model with OpenAI\n  chat messages, and resolves to its text. Where the preset names a `model`, call that one.'
      : '',
  };
  const isSource = extname(import.meta.filename) === '.ts';
  return {
    'index.js': await bundlePreset({ ...recipe, name: preset.name }),
    'ai-sdk.js': await bundleAdapter('ai-sdk'),
    'langchain.js': await bundleAdapter('langchain'),
    'types.d.ts': read(import.meta.dirname, isSource ? '../types.ts' : '../types.d.ts'),
    'index.d.ts': template('index.d.txt'),
    'ai-sdk.d.ts': template('ai-sdk.d.txt'),
    'langchain.d.ts': template('langchain.d.txt'),
    'README.md': template('README.md').replace(/\{\{(\w+)\}\}/g, (_, key) => fields[key] ?? ''),
    LICENSE: [
      read(dirname(findPackageJSON(import.meta.url) as string), 'LICENSE'),
      'index.js includes the o200k_base table of js-tiktoken, and the following, all under the MIT licence.\n',
      `zod:\n\n${read(folderOf('zod'), 'LICENSE')}`,
      `@pydantic/genai-prices:\n\n${read(folderOf('@pydantic/genai-prices'), 'LICENSE')}`,
      `fastest-levenshtein:\n\n${read(folderOf('fastest-levenshtein'), 'LICENSE.md')}`,
    ].join('\n'),
    'package.json': `${JSON.stringify(manifest, null, 2)}\n`,
  };
}
