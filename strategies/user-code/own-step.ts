import { statSync } from 'node:fs';
import { extname, join, parse } from 'node:path';
import { z } from 'zod';
import { InputError, messageOf, suggest } from '../../core/errors.ts';
import { Halt } from '../halt.ts';
import type { Step, Strategy, StrategyTool } from '../strategy.ts';
import { anthropicShape } from './anthropic-shape.ts';
import { Bridge } from './bridge.ts';
import { GuestProcess } from './guest-process.ts';
import { openAiShape, wireShape } from './openai-shape.ts';
import type { Ready } from './protocol.ts';
import { nameOf, type Source } from './source.ts';

const DEFAULT_SECONDS = 10;
const LOAD_SECONDS = 60;
const PYTHON_SHAPES = { anthropic: anthropicShape, openai: wireShape };

const toolDefinition = z.object({
  type: z.literal('function'),
  function: z.object({
    name: z.string().min(1),
    description: z.string().optional(),
    parameters: z.record(z.string(), z.unknown()).optional(),
  }),
});

function launch({ path, python, member }: Source): GuestProcess {
  const here = (name: string): string => join(import.meta.dirname, name);
  const guest = here(`guest${extname(import.meta.filename)}`);
  if (!python) return new GuestProcess(process.execPath, [guest], { CONTEXT_EVALS_STRATEGY: path });
  const command =
    process.env.CONTEXT_EVALS_PYTHON || (process.platform === 'win32' ? 'python' : 'python3');
  const args = ['-B', '-u', '-X', 'utf8', here('guest.py'), path];
  return new GuestProcess(command, member ? [...args, member] : args);
}

async function start(source: Source, place: string): Promise<{ guest: GuestProcess } & Ready> {
  if (!statSync(source.path, { throwIfNoEntry: false })?.isFile()) {
    const remedy = 'Check the path. In a config or a preset file, it starts from that file.';
    throw new InputError({ place, cause: `there is no file ${source.path}.`, remedy });
  }
  const guest = launch(source);
  try {
    return { guest, ...((await guest.outcome({ seconds: LOAD_SECONDS })) as Ready) };
  } catch (error) {
    const forPython = guest.ended
      ? 'Check that it runs in Python 3, which must be on PATH or named by CONTEXT_EVALS_PYTHON.'
      : 'Correct the file. Code that should not run on import goes under `if __name__ == "__main__":`.';
    guest.end('it could not be loaded');
    if (error instanceof Halt && error.status === 'invalid') {
      const remedy = source.python
        ? 'Give its other parameters defaults, or name a function that calls it.'
        : 'Change that, or export a list without this middleware.';
      throw new InputError({ place, cause: `${error.message}.`, remedy });
    }
    throw new InputError({
      place,
      cause: `${parse(source.path).base} cannot be loaded: ${messageOf(error)}.`,
      remedy: source.python
        ? forPython
        : 'It must load by itself, and have `export default (messages, context) => messages`, or export LangChain middleware.',
    });
  }
}

function noFunction({ path, member }: Source, ready: Ready, place: string): InputError {
  const { base } = parse(path);
  const names = [...(ready.functions ?? []), ...(ready.others ?? [])];
  const refuse = (cause: string, remedy: string): InputError =>
    new InputError({ place, cause, remedy });
  if (names.length === 0) {
    const remedy = `Define one such as trim(messages), and name it: ${base}:trim. The lab's are sliding_window, selective_delete and compact.`;
    return refuse(`${base} defines no strategy.`, remedy);
  }
  if (member) return refuse(`${base} has no strategy "${member}".`, suggest(member, names));
  const choices = names.map((name) => `${base}:${name}`).join(' or ');
  return refuse(`a preset runs one function of ${base}.`, `Name it, as in ${choices}`);
}

/** Those of the lab's three functions that a Python file defines. */
export async function functionsOf(source: Source, place: string): Promise<string[]> {
  const { guest, ...ready } = await start(source, place);
  guest.end('it was only inspected');
  if (ready.functions?.length) return ready.functions;
  throw noFunction(source, ready, place);
}

/** Starts the user's strategy in a process of its own. */
export async function ownStep(
  source: Source,
  { place, timeout = DEFAULT_SECONDS }: { place: string; timeout?: number },
): Promise<Step> {
  const { guest, ...ready } = await start(source, place);
  const { persists, retrieves, tools = [] } = ready;
  const close = (): void => guest.end('the run ended');
  const refuse = (cause: string, remedy: string): InputError => {
    close();
    return new InputError({ place, cause, remedy });
  };
  const { base } = parse(source.path);
  if (source.python && !ready.shape) {
    close();
    throw noFunction(source, ready, place);
  }
  const shape = ready.shape ? PYTHON_SHAPES[ready.shape] : openAiShape;
  const bridge = new Bridge(guest, { shape, seconds: timeout });
  const offered = tools.map((given, index): StrategyTool => {
    const { data: definition } = toolDefinition.safeParse(given);
    if (!definition) {
      const remedy = "Give { type: 'function', function: { name, description, parameters } }.";
      throw refuse(`tool ${index} of ${base} has no valid \`definition\`.`, remedy);
    }
    const { name } = definition.function;
    const run: StrategyTool['run'] = (input, context) =>
      bridge.runTool({ name, input }, context).catch((error: unknown) => {
        throw new Error(`${nameOf(source)}, in its tool "${name}": ${messageOf(error)}`);
      });
    return { definition, run };
  });
  const strategy: Strategy = (messages, context) => bridge.rewrite(messages, context);
  return {
    name: nameOf(source),
    strategy: Object.assign(strategy, { persists, retrieves, tools: offered }),
    isMiddleware: ready.isMiddleware,
    process: { close, another: () => ownStep(source, { place, timeout }) },
  };
}
