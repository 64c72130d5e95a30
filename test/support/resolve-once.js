// Node spends a quarter of promptfoo's start on finding the files that its packages import.
// Loaded with `--import`, this lets each process that a test starts use what earlier ones found.
// Only imports from one installed file to another are kept: ours are always resolved by Node.
import { existsSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { registerHooks } from 'node:module';
import { join } from 'node:path';

const INSTALLED = new URL('../../node_modules/', import.meta.url).href;
const file = join(process.env.TEST_CACHE_DIR, 'resolved.json');
const read = () => new Map(existsSync(file) ? JSON.parse(readFileSync(file, 'utf8')) : []);
const known = read();
const found = new Map();

registerHooks({
  resolve(specifier, context, next) {
    if (!context.parentURL?.startsWith(INSTALLED)) return next(specifier, context);
    const key = [context.parentURL, specifier, ...context.conditions].join(' ');
    if (known.has(key)) return { ...known.get(key), shortCircuit: true };
    const resolved = next(specifier, context);
    const { url, format } = resolved;
    if (url.startsWith(INSTALLED) && !url.includes('?')) found.set(key, { url, format });
    return resolved;
  },
});

process.once('exit', () => {
  if (found.size === 0) return;
  writeFileSync(`${file}.${process.pid}`, JSON.stringify([...read(), ...found]));
  renameSync(`${file}.${process.pid}`, file);
});
