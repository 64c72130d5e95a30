import {
  appendFileSync,
  existsSync,
  lstatSync,
  mkdirSync,
  readFileSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { Command } from 'commander';
import { InputError, messageOf } from '../core/errors.ts';

const CONFIG = 'promptfooconfig.yaml';
const SAMPLE = 'evals/sessions.yaml';
const WORKFLOW = '.github/workflows/context-evals.yml';
const IGNORE = '.gitignore';
const PRIVATE = ['runs', '.context-evals'];
/** promptfoo takes the first of these that it finds, so ours would hide a later one. */
const CONFIGS = ['yaml', 'yml', 'json', 'cjs', 'cts', 'js', 'mjs', 'mts', 'ts'].map(
  (extension) => `promptfooconfig.${extension}`,
);

const template = (name: string): string =>
  readFileSync(join(import.meta.dirname, 'templates', name), 'utf8');

const unwritable = (path: string, error: unknown): InputError =>
  new InputError({
    place: path,
    cause: `this cannot be written (${messageOf(error)}).`,
    remedy: 'Clear the way and run `context-evals init` again. It keeps what is there.',
  });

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
    throw unwritable(path, error);
  }
}

/** Adds the folders that hold conversations to .gitignore, after whatever it has. */
function ignoreRuns(): void {
  try {
    const isNew = !existsSync(IGNORE);
    const text = isNew ? '' : readFileSync(IGNORE, 'utf8');
    const listed = text.split('\n').map((line) => line.trim().replace(/^\/|\/$/g, ''));
    const missing = PRIVATE.filter((folder) => !listed.includes(folder));
    if (missing.length === 0) {
      console.log(`Skipped ${IGNORE}: it ignores the runs already.`);
      return;
    }
    const newline = text.includes('\r\n') ? '\r\n' : '\n';
    const added = missing.map((folder) => `/${folder}/`);
    const lines = ['# context-evals: these hold the text of your conversations', ...added, ''];
    appendFileSync(IGNORE, (text ? newline : '') + lines.join(newline));
    console.log(isNew ? `Wrote ${IGNORE}` : `Added ${added.join(' and ')} to ${IGNORE}`);
  } catch (error) {
    throw unwritable(IGNORE, error);
  }
}

export function initCommand(): Command {
  return new Command('init')
    .description(
      'write a config, a sample dataset, a GitHub Actions workflow and a .gitignore for runs',
    )
    .action(() => {
      const config = template(CONFIG);
      const isNew = create(CONFIG, config, CONFIGS);
      create(SAMPLE, template('sessions.yaml'));
      create(WORKFLOW, template('context-evals.yml'));
      ignoreRuns();
      console.log(
        isNew
          ? '\nNext: npx promptfoo eval'
          : `\nYour config needs these providers, tests and extensions beside its own:\n\n${config}`,
      );
    });
}
