import { existsSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { Command } from 'commander';
import { InputError } from '../core/errors.ts';
import { isBundled, isLab } from '../datasets/load.ts';
import { variableOf } from '../plugin/settings.ts';
import { pluginFile } from '../plugin/test-cases.ts';
import { DEFAULT_PRESETS, LAB_PRESETS } from '../strategies/catalogue.ts';
import { columnsOf } from '../strategies/load-preset.ts';
import { concurrencyOption } from './arguments.ts';
import { runPromptfoo } from './promptfoo.ts';
import { environmentOf, withSettings } from './settings-flags.ts';

type Options = Record<string, string | boolean | undefined> & { presets?: string; config?: string };

async function configFor(datasets: string[], presets: string[]): Promise<object> {
  const columns = (await Promise.all(presets.map(columnsOf))).flat();
  return {
    description: 'context-evals run',
    providers: columns.map(({ label, preset }) => ({
      id: pluginFile('provider'),
      label,
      config: { preset },
    })),
    tests: [
      {
        path: `${pluginFile('suite')}:tests`,
        config: {
          datasets: datasets.map((source) => (isBundled(source) ? source : resolve(source))),
        },
      },
    ],
    prompts: ['{{question}}'],
    extensions: [`${pluginFile('suite')}:hooks`],
  };
}

async function run(datasets: string[], options: Options): Promise<number> {
  const env = environmentOf(options);
  const limit = options.maxConcurrency ? ['--max-concurrency', String(options.maxConcurrency)] : [];
  const evaluate = (config: string): Promise<number> =>
    runPromptfoo(['eval', '--no-table', '--config', config, ...limit], env);
  const presets = options.presets ?? process.env[variableOf('presets')];
  if (options.config && (datasets.length > 0 || presets)) {
    const remedy = 'Give either a config, or datasets and presets.';
    throw new InputError({
      place: '--config:',
      cause: 'a config names its own datasets and presets.',
      remedy,
    });
  }
  if (options.config || (datasets.length === 0 && !presets)) {
    const config = options.config ?? 'promptfooconfig.yaml';
    if (existsSync(config)) return evaluate(config);
    throw new InputError({
      place: config,
      cause: 'there is no such file.',
      remedy: 'Name a dataset, as in: context-evals run sessions',
    });
  }
  const dir = mkdtempSync(join(tmpdir(), 'context-evals-'));
  try {
    const names =
      presets
        ?.split(',')
        .map((name) => name.trim())
        .filter(Boolean) ??
      (datasets.length > 0 && datasets.every((source) => isLab(source))
        ? LAB_PRESETS
        : DEFAULT_PRESETS);
    const config = join(dir, 'promptfooconfig.json');
    writeFileSync(
      config,
      JSON.stringify(
        await configFor(datasets.length > 0 ? datasets : ['sessions', 'tutor'], names),
      ),
    );
    return await evaluate(config);
  } finally {
    rmSync(dir, { recursive: true, force: true });
  }
}

export function runCommand(): Command {
  const command = new Command('run')
    .description('compare presets on datasets or transcripts; with none, run promptfooconfig.yaml')
    .argument('[dataset...]', 'a bundled name, a dataset file or a raw transcript')
    .option('--presets <a,b>', 'built-in names, preset files, your own modules, or an agent.py')
    .option('-c, --config <file>', 'run this promptfoo config')
    .addOption(concurrencyOption())
    .action(async (datasets: string[], options: Options) => {
      process.exitCode = await run(datasets, options);
    });
  return withSettings(command);
}
