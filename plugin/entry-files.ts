import { realpathSync } from 'node:fs';
import { extname, join, resolve } from 'node:path';

const moduleAt = (name: string): string =>
  join(import.meta.dirname, name + extname(import.meta.filename));

/** A module that promptfoo loads, as source or compiled. */
export const entryFile = (name: 'provider' | 'suite'): string => `file://${moduleAt(name)}`;

/** Whether an entry of a config's `extensions` names our `hooks` directly. */
export function isOurHooks(extension: string, configDir: string): boolean {
  const path = /^file:\/\/(.+):hooks$/.exec(extension)?.[1];
  if (!path) return false;
  try {
    return ['suite', '../index'].map(moduleAt).includes(realpathSync(resolve(configDir, path)));
  } catch {
    return false;
  }
}
