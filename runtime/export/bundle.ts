import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { extname, join, resolve } from 'node:path';
import { build } from 'esbuild';
import { InputError, messageOf } from '../../core/errors.ts';
import { PORTABLE } from '../../strategies/portable.ts';
import { type Ingredient, labelOf, type Recipe } from '../../strategies/recipe.ts';

/** A module of the runtime, as source or compiled, quoted for an import. */
const moduleAt = (name: string): string =>
  JSON.stringify(join(import.meta.dirname, '..', name + extname(import.meta.filename)));

/** A user's CommonJS code may require Node's own modules, which an ES module cannot do unaided. */
const REQUIRE = `import { createRequire as requireFrom } from 'node:module';
const require = requireFrom(import.meta.url);`;

async function bundle(
  contents: string,
  { external = [] as string[], banner = '' },
): Promise<string> {
  const { outputFiles } = await build({
    stdin: { contents, resolveDir: import.meta.dirname },
    bundle: true,
    write: false,
    format: 'esm',
    platform: 'node',
    target: 'node20',
    // Unminified, each module would be labelled with its path on the user's machine.
    minify: true,
    keepNames: true,
    banner: { js: banner },
    external,
    logLevel: 'silent',
  });
  return outputFiles[0]?.text ?? '';
}

/** An adapter alone. It imports the agent's own copy of its framework. */
export const bundleAdapter = (name: string): Promise<string> =>
  bundle(`export * from ${moduleAt(`adapters/${name}`)};`, {
    external: ['ai', 'langchain', '@langchain/core'],
  });

/** Why the bundle cannot be imported by itself, as where the user's module reads a file beside it. */
function importFault(code: string): string | undefined {
  const cwd = mkdtempSync(join(tmpdir(), 'context-evals-'));
  try {
    writeFileSync(join(cwd, 'index.mjs'), code);
    const script = `await import('./index.mjs').catch((error) => { console.error(String(error)); process.exit(1); }); process.exit(0)`;
    const { status, stderr } = spawnSync(process.execPath, ['--input-type=module', '-e', script], {
      cwd,
      timeout: 60_000,
    });
    return status === 0 ? undefined : String(stderr).trim().replaceAll(cwd, '.').split('\n')[0];
  } finally {
    rmSync(cwd, { recursive: true, force: true });
  }
}

/** The runtime with the preset built in, and with the user's own modules and all that they import. */
export async function bundlePreset({ name, ingredients }: Recipe): Promise<string> {
  const isOwn = (one: Ingredient): boolean => !(one.name in PORTABLE);
  const imports = ingredients.flatMap((one, index) =>
    isOwn(one)
      ? `import * as own${index} from ${JSON.stringify(resolve(one.baseDir, one.name))};`
      : [],
  );
  const parts = ingredients.map((one, index) =>
    isOwn(one)
      ? `{ name: ${JSON.stringify(labelOf(one))}, settings: {}, own: own${index} }`
      : JSON.stringify({ name: one.name, settings: one.settings }),
  );
  const entry = [
    ...imports,
    `import { contextOf } from ${moduleAt('context-of')};`,
    `export { forAnthropic } from ${moduleAt('adapters/anthropic')};`,
    `export { forOpenAi } from ${moduleAt('adapters/openai')};`,
    `export { BudgetError } from ${moduleAt('budget')};`,
    `export const createContext = (options) => contextOf([${parts.join()}], options);`,
  ];
  const code = await bundle(entry.join('\n'), { banner: imports.length > 0 ? REQUIRE : '' }).catch(
    (error) => {
      throw new InputError({
        place: `preset "${name}"`,
        cause: `it cannot be bundled: ${error.errors?.[0]?.text ?? messageOf(error)}.`,
        remedy: 'Check the path of each module, and install what it imports.',
      });
    },
  );
  const fault = imports.length > 0 ? importFault(code) : undefined;
  if (fault === undefined) return code;
  throw new InputError({
    place: `preset "${name}"`,
    cause: `once bundled, it does not load (${fault}).`,
    remedy: 'Have the module import its data, and not find it by its own path.',
  });
}
