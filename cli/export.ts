import { existsSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { Command } from 'commander';
import { InputError } from '../core/errors.ts';
import { writeAtomically } from '../core/io/files.ts';
import { readText } from '../core/io/read-text.ts';

async function exportPreset(preset: string, { out }: { out: string }): Promise<void> {
  // The bundler is large, and no other command needs it.
  const { MADE_BY, packageFiles } = await import('../runtime/export/package-files.ts');
  const manifest = join(out, 'package.json');
  const isFree = !existsSync(out) || (statSync(out).isDirectory() && readdirSync(out).length === 0);
  if (
    !isFree &&
    !(existsSync(manifest) && readText(manifest).includes(`"generator": "${MADE_BY}"`))
  ) {
    const cause = 'this exists already, and is not an earlier export.';
    throw new InputError({ place: out, cause, remedy: 'Name a new or empty folder with --out.' });
  }
  const files = Object.entries(await packageFiles(preset));
  for (const [name, text] of files) writeAtomically(join(out, name), text);
  console.log(`Wrote ${out}. ${join(out, 'README.md')} shows how to use it.`);
}

export function exportCommand(): Command {
  return new Command('export')
    .description('write a package without dependencies that applies a preset in your agent')
    .argument('<preset>', 'a built-in name, a preset file or your own module')
    .requiredOption('--out <dir>', 'a new folder, or an earlier export to replace')
    .action(exportPreset);
}
