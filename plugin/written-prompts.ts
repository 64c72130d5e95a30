// promptfoo fills in `{{ env.NAME }}` anywhere in a config before a plugin sees it, and does not say
// which file it read. A summary's prompt is the user's text, so it is taken from the file again.
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { InputError } from '../core/errors.ts';
import { readYaml } from '../core/io/yaml-file.ts';
import { PRESET_FILE } from '../strategies/preset-file.ts';

type Config = Record<string, unknown>;

interface Entry {
  label?: string;
  config: Config;
}

function configFiles(dir: string): string[] {
  const options = { config: { type: 'string', short: 'c', multiple: true } } as const;
  const { values, positionals } = parseArgs({ options, strict: false });
  if (!values.config)
    return ['yaml', 'yml', 'json'].map((type) => join(dir, `promptfooconfig.${type}`));
  return [...values.config, ...positionals].map(String).filter((file) => PRESET_FILE.test(file));
}

function entriesIn(file: string): Entry[] {
  try {
    const { providers, targets } = Object(readYaml(file).value);
    return [providers ?? targets].flat().map(Object);
  } catch (error) {
    if (error instanceof InputError) return [];
    throw error;
  }
}

/** What tells a provider from the others, whatever was filled in. */
const outline = ({ label, config }: Entry): string =>
  JSON.stringify({ label: label || undefined, config }, (key, value) =>
    typeof value === 'string' && key !== 'label' && key !== 'preset' ? '' : value,
  );

function restored(filled: unknown, written: unknown): unknown {
  if (typeof filled !== 'object' || filled === null) return filled;
  const own = Object(written);
  if (Array.isArray(filled)) return filled.map((item, index) => restored(item, own[index]));
  return Object.fromEntries(
    Object.entries(filled).map(([key, value]) => [
      key,
      key === 'prompt' ? own[key] : restored(value, own[key]),
    ]),
  );
}

/** A provider's config, with each `prompt` as it stands in the YAML or JSON config in `dir`. */
export function withWrittenPrompts(provider: Entry, dir: string): Config {
  const wanted = outline(provider);
  if (!wanted.includes('"prompt":')) return provider.config;
  const written = configFiles(dir)
    .flatMap(entriesIn)
    .find((entry) => outline(entry) === wanted);
  return written ? (restored(provider.config, written.config) as Config) : provider.config;
}
