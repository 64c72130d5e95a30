import { existsSync } from 'node:fs';
import { Command } from 'commander';
import { InputError } from '../core/errors.ts';
import { defaultPresets } from '../run/default-presets.ts';
import { variableOf } from '../run/settings.ts';
import { columnsOf } from '../strategies/load-preset.ts';
import { concurrencyOption } from './arguments.ts';
import { type Evaluated, evaluate, evaluateColumns } from './evaluate.ts';
import { environmentOf, settingsOf, withSettings } from './settings-flags.ts';

type Options = Record<string, unknown> & {
  presets?: string;
  config?: string;
  maxConcurrency?: number;
};

async function run(datasets: string[], options: Options): Promise<Evaluated> {
  const how = { env: environmentOf(options), concurrency: options.maxConcurrency };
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
    if (existsSync(config)) return evaluate(config, how);
    throw new InputError({
      place: config,
      cause: 'there is no such file.',
      remedy: 'Name a dataset, as in: context-evals run sessions',
    });
  }
  const sources = datasets.length > 0 ? datasets : ['sessions', 'tutor'];
  const names =
    presets
      ?.split(',')
      .map((name) => name.trim())
      .filter(Boolean) ?? (await defaultPresets(sources, settingsOf(options)));
  const columns = (await Promise.all(names.map(columnsOf))).flat();
  const providers = columns.map(({ label, preset }) => ({ label, config: { preset } }));
  const env = Object.assign({}, how.env, ...columns.map((column) => column.env));
  return evaluateColumns({ datasets: sources, providers }, { ...how, env });
}

export function runCommand(): Command {
  const command = new Command('run')
    .description('compare presets on datasets or transcripts; with none, run promptfooconfig.yaml')
    .argument('[dataset...]', 'a bundled name, a dataset file or a raw transcript')
    .option(
      '--presets <a,b>',
      'built-in names, preset files, your own modules, mine.py:function, or http:// addresses',
    )
    .option('-c, --config <file>', 'run this promptfoo config')
    .addOption(concurrencyOption())
    .action(async (datasets: string[], options: Options) => {
      process.exitCode = (await run(datasets, options)).exitCode;
    });
  return withSettings(command);
}
