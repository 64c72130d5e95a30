import { lstatSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { Command } from 'commander';
import { InputError, messageOf } from '../core/errors.ts';

const CONFIG = 'promptfooconfig.yaml';
const SAMPLE = 'evals/sessions.yaml';
const WORKFLOW = '.github/workflows/context-evals.yml';
/** promptfoo takes the first of these that it finds, so ours would hide a later one. */
const CONFIGS = ['yaml', 'yml', 'json', 'cjs', 'cts', 'js', 'mjs', 'mts', 'ts'].map(
  (extension) => `promptfooconfig.${extension}`,
);

const template = (name: string): string =>
  readFileSync(join(import.meta.dirname, 'templates', name), 'utf8');

/** Writes a file unless it, or a rival, is there. Says which it did. */
function create(path: string, text: string, rivals = [path]): boolean {
  try {
    const found = rivals.find((rival) => lstatSync(rival, { throwIfNoEntry: false }));
    if (!found) {
      mkdirSync(dirname(path), { recursive: true });
      writeFileSync(path, text, { flag: 'wx' });
    }
    console.log(
      found ? `Skipped ${path}: ${found === path ? 'it' : found} exists.` : `Wrote ${path}`,
    );
    return !found;
  } catch (error) {
    throw new InputError({
      place: path,
      cause: `this cannot be written (${messageOf(error)}).`,
      remedy: 'Clear the way and run `context-evals init` again. It keeps what is there.',
    });
  }
}

export function initCommand(): Command {
  return new Command('init')
    .description('write a config, a sample dataset and a GitHub Actions workflow')
    .action(() => {
      const config = template(CONFIG);
      const isNew = create(CONFIG, config, CONFIGS);
      create(SAMPLE, template('sessions.yaml'));
      create(WORKFLOW, template('context-evals.yml'));
      console.log(
        isNew
          ? '\nNext: npx promptfoo eval'
          : `\nYour config needs these providers, tests and extensions beside its own:\n\n${config}`,
      );
    });
}
