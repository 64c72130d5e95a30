// Finds LangChain middleware among a module's exports, and loads the LangChain that it uses.
import { createRequire, registerHooks } from 'node:module';
import { pathToFileURL } from 'node:url';
import { Halt } from '../halt.ts';
import type { Strategy } from '../strategy.ts';

const HOOKS = /^((before|after)(Agent|Model)|wrap(Model|Tool)Call)$/;
const LANGCHAIN = /^(langchain|@langchain)(\/|$)/;

const isMiddleware = (value: unknown): boolean =>
  typeof value === 'object' &&
  typeof Object(value).name === 'string' &&
  (Symbol.for('AgentMiddleware') in Object(value) ||
    Object.keys(Object(value)).some((key) => HOOKS.test(key)));

const holdsMiddleware = (value: unknown): boolean => [value].flat().some(isMiddleware);

/** The default export, the one named `middleware`, or else the only one that is any. */
export function middlewareIn(loaded: Record<string, unknown>): unknown[] | undefined {
  const inner = Object(loaded.default);
  const exported = holdsMiddleware(inner) ? loaded : { ...loaded, ...inner };
  const names = Object.keys(exported).filter((name) => holdsMiddleware(exported[name]));
  const preferred = ['default', 'middleware'].find((name) => names.includes(name));
  if (!preferred && names.length > 1) {
    const cause = `it exports several middleware (${names.join(', ')}), and no default list of them`;
    throw new Halt('error', cause);
  }
  const name = preferred ?? names[0];
  if (name === undefined) return undefined;
  const list = [exported[name]].flat();
  const stray = list.findIndex((item) => !isMiddleware(item));
  if (stray >= 0) throw new Halt('error', `item ${stray} of its list is not middleware`);
  return list;
}

/** `instanceof` fails across copies, so we import the module's own: the same install and format. */
export async function middlewareStrategy(list: unknown[], path: string): Promise<Strategy> {
  const ours = new URL('../peers/', import.meta.url).href;
  const require = createRequire(path);
  const library = require.resolve('langchain');
  const isCommonJs = require.resolve('@langchain/core/messages') in require.cache;
  registerHooks({
    resolve(specifier, context, next) {
      if (!LANGCHAIN.test(specifier) || !context.parentURL?.startsWith(ours))
        return next(specifier, context);
      if (!isCommonJs)
        return next(specifier, { ...context, parentURL: pathToFileURL(library).href });
      const { href } = pathToFileURL(createRequire(library).resolve(specifier));
      return { url: href, format: 'commonjs', shortCircuit: true };
    },
  });
  const { ownMiddleware } = await import('../peers/own-middleware/index.ts');
  return ownMiddleware(list);
}
