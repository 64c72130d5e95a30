import { existsSync } from 'node:fs';
import { basename, resolve } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { z } from 'zod';
import { InputError, suggest } from '../errors.ts';
import { mainIssue } from '../io/validate.ts';
import { type Path, readYaml } from '../io/yaml-file.ts';
import { CACHE_RULES, type PriceSheet } from './price-sheet.ts';
import { PRICE_TABLE } from './price-table.ts';
import { findSheet, scaleFor } from './prices.ts';

const amount = z.number().nonnegative();
const factor = z.number().positive();
const size = z.int().positive();
const text = z.string().min(1);

// Every part is optional here, because `extends` may supply it.
const PARTS = {
  rates: z
    .strictObject({
      input: amount,
      output: amount,
      cacheRead: amount,
      cacheWrite: amount,
      cacheWriteLong: amount,
    })
    .partial(),
  cache: z
    .strictObject({
      rule: z.enum(CACHE_RULES),
      minTokens: z.int().nonnegative(),
      ttlSeconds: factor,
      blockTokens: size,
      hitRate: z.number().min(0).max(1),
    })
    .partial(),
  scale: z.strictObject({ factor, perMessage: amount, perToolResult: amount }).partial(),
  longContext: z.strictObject({ above: size, inputFactor: factor, outputFactor: factor }),
};
const SHEET = z
  .strictObject({ ...PARTS, extends: text, window: size, source: text, date: text, note: text })
  .partial()
  .extend({ id: text });
const ONE_SHEET = SHEET.extend({ version: z.literal(1) });
const MANY_SHEETS = z.strictObject({ version: z.literal(1), sheets: z.array(SHEET).min(1) });

type Fault = (path: Path, cause: string, remedy: string) => InputError;

const BUILT_IN_IDS = PRICE_TABLE.map(({ id }) => id);
const SEE_DOCS = 'docs/prices.md describes the price file.';

/** The sheets for a list of model ids and paths of price files, in order, each once. */
export function loadSheets(names: readonly string[], baseDir: string): PriceSheet[] {
  const sheets = new Map<string, PriceSheet>();
  for (const name of names) {
    for (const sheet of sheetsNamed(name, baseDir)) {
      if (sheets.has(sheet.id) && !isDeepStrictEqual(sheets.get(sheet.id), sheet)) {
        throw new InputError({
          place: name,
          cause: `two different price sheets are called "${sheet.id}".`,
          remedy: 'Give each an id of its own.',
        });
      }
      sheets.set(sheet.id, sheet);
    }
  }
  return [...sheets.values()];
}

function sheetsNamed(name: string, baseDir: string): PriceSheet[] {
  const builtIn = findSheet(name);
  if (builtIn) return [builtIn];
  const path = resolve(baseDir, name);
  if (/\.(ya?ml|json)$/i.test(name) || (name && existsSync(path))) return readSheets(name, path);
  throw new InputError({
    place: 'prices',
    cause: `no price is known for "${name}".`,
    remedy: `${suggest(name.replace(/^.*[:/]/, ''), BUILT_IN_IDS)} Or name a price file: ${SEE_DOCS}`,
  });
}

function readSheets(name: string, path: string): PriceSheet[] {
  const { value: data, placeOf } = readYaml(path, name);
  const fault: Fault = (at, cause, remedy) =>
    new InputError({
      place: placeOf(at),
      cause: at.length > 0 ? `${z.core.toDotPath(at)}: ${cause}` : cause,
      remedy,
    });
  if (typeof data !== 'object' || data === null || Array.isArray(data)) {
    throw fault([], 'this is not a price file.', `Begin with \`version: 1\`. ${SEE_DOCS}`);
  }
  if ('version' in data && Number(data.version) > 1) {
    const cause = `version ${data.version} is newer than this release reads (1).`;
    throw fault(['version'], cause, 'Upgrade context-evals.');
  }
  const schema = 'sheets' in data ? MANY_SHEETS : ONE_SHEET;
  const parsed = schema.safeParse(data);
  if (!parsed.success) throw schemaFault(parsed.error, Object.keys(schema.shape), fault);
  if (!('sheets' in parsed.data)) return [completeSheet(parsed.data, name, fault)];
  return parsed.data.sheets.map((entry, index) =>
    completeSheet(entry, name, (at, ...rest) => fault(['sheets', index, ...at], ...rest)),
  );
}

function schemaFault(error: z.ZodError, topKeys: string[], fault: Fault): InputError {
  const { path, message, unknownKey } = mainIssue(error);
  if (unknownKey !== undefined) {
    const owner = path.at(-1);
    const schema = typeof owner === 'string' ? PARTS[owner as keyof typeof PARTS] : SHEET;
    const known = owner === undefined ? topKeys : Object.keys(schema.shape);
    return fault([...path, unknownKey], 'there is no such key.', suggest(unknownKey, known));
  }
  const remedy = path[0] === 'version' ? 'Write `version: 1`.' : `Correct it. ${SEE_DOCS}`;
  return fault(path, `${message}.`, remedy);
}

function completeSheet(entry: z.infer<typeof SHEET>, file: string, fault: Fault): PriceSheet {
  const base = entry.extends === undefined ? undefined : findSheet(entry.extends);
  if (entry.extends !== undefined && !base) {
    const cause = `"${entry.extends}" is not a built-in sheet.`;
    throw fault(['extends'], cause, suggest(entry.extends, BUILT_IN_IDS));
  }
  const { input, output, cacheRead, ...writes } = { ...base?.rates, ...entry.rates };
  if (input === undefined || output === undefined) {
    const remedy = 'Give both, in US dollars per million tokens, or add `extends:`.';
    throw fault(['rates'], 'an input and an output rate are needed.', remedy);
  }
  const { rule, ...limits } = { ...base?.cache, ...entry.cache };
  if (rule === undefined && (entry.cache || cacheRead !== undefined || 'cacheWrite' in writes)) {
    const remedy = `Set it to one of: ${CACHE_RULES.join(', ')}.`;
    throw fault(['cache', 'rule'], 'a sheet with a cache must say how it works.', remedy);
  }
  if (rule !== undefined && rule !== 'none' && cacheRead === undefined) {
    const remedy = 'Add it, in US dollars per million tokens.';
    throw fault(['rates', 'cacheRead'], 'a sheet with a cache needs this rate.', remedy);
  }
  const window = entry.window ?? base?.window;
  const longContext = entry.longContext ?? base?.longContext;
  return {
    id: entry.id,
    ...(window && { window }),
    scale: { ...(base?.scale ?? scaleFor(entry.id)), ...entry.scale },
    ...(base?.dropsThinking && { dropsThinking: true }),
    cache: { rule: rule ?? 'none', minTokens: 0, ...limits },
    rates: { input, output, cacheRead: cacheRead ?? input, ...writes },
    ...(longContext && { longContext }),
    source: entry.source ?? basename(file) + (base ? `, extending ${base.id} of ${base.date}` : ''),
    date: entry.date ?? 'undated',
    ...(entry.note && { note: entry.note }),
  };
}
