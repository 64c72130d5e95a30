import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from './project.ts';

export const README = readFileSync(join(ROOT, 'README.md'), 'utf8');

/** The arguments of each `npx context-evals` line. */
export const README_COMMANDS = [...README.matchAll(/^npx context-evals ([^#\n]+)/gm)].map(
  ([, args]) => args.trim().split(' '),
);
