import { readFileSync } from 'node:fs';
import { findPackageJSON } from 'node:module';
import { dirname, join } from 'node:path';

/** The script of promptfoo's command line. */
export function promptfooBin(): string {
  const manifest = findPackageJSON('promptfoo', import.meta.url) as string;
  return join(dirname(manifest), JSON.parse(readFileSync(manifest, 'utf8')).bin.promptfoo);
}
