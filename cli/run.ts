import { existsSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { Command, Option } from 'commander';
import { InputError } from '../core/errors.ts';
import { isBundled } from '../datasets/load.ts';
import { checkSettings, SETTINGS, variableOf } from '../plugin/settings.ts';
import { pluginFile } from '../plugin/test-cases.ts';
import { DEFAULT_PRESETS } from '../strategies/catalogue.ts';
import { positiveInteger } from './arguments.ts';
import { runPromptfoo } from './promptfoo.ts';

type Options = Record<string, string | boolean | undefined> & { presets?: string; config?: string };

const flags = Object.entries(SETTINGS).map(([name, { value, help }]) => ({
  name,
  option: new Option(`--${name} ${value}`.trim(), help),
}));

/** Flags reach promptfoo as variables, which is also what puts them above the config. */
function environmentOf(options: Options): Record<string, string> {
  const given = flags.flatMap(({ name, option }) => {
    const value = options[option.attributeName()];
    if (option.negate ? value !== false : value === undefined) return [];
    const text = option.negate ? 'true' : String(value);
    checkSettings({ [name]: text }, `--${name}:`);
    return [[variableOf(name), text]];
  });
  return Object.fromEntries(given);
}

function configFor(datasets: string[], presets: string[]): object {
  return {
    description: 'context-evals run',
    providers: presets.map((preset) => ({
      id: pluginFile('provider'),
      label: preset,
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
        .filter(Boolean) ?? DEFAULT_PRESETS;
    const config = join(dir, 'promptfooconfig.json');
    writeFileSync(
      config,
      JSON.stringify(configFor(datasets.length > 0 ? datasets : ['sessions'], names)),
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
    .option('--presets <a,b>', 'the presets to compare')
    .option('-c, --config <file>', 'run this promptfoo config')
    .option(
      '-j, --max-concurrency <n>',
      'cells at once, as in promptfoo (default: 4)',
      positiveInteger,
    )
    .action(async (datasets: string[], options: Options) => {
      process.exitCode = await run(datasets, options);
    });
  for (const { option } of flags) command.addOption(option);
  return command;
}
