// The process in which a user's TypeScript or JavaScript strategy runs.
import { registerHooks } from 'node:module';
import { Socket } from 'node:net';
import { basename } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';
import { inspect } from 'node:util';
import { Worker } from 'node:worker_threads';
import { register as registerCommonJs } from 'tsx/cjs/api';
import { register } from 'tsx/esm/api';
import { copyState } from '../../core/copy-state.ts';
import { counterFor } from '../../core/tokens.ts';
import { Halt } from '../halt.ts';
import type { Strategy, StrategyContext } from '../strategy.ts';
import { GuestMessages } from './guest-messages.ts';
import { middlewareIn, middlewareStrategy } from './guest-middleware.ts';
import { ownCounter } from './guest-tokens.ts';
import { onLines } from './lines.ts';
import type { Call, FromGuest, Item, Outcome, ToGuest } from './protocol.ts';

const path = process.env.CONTEXT_EVALS_STRATEGY as string;
const socket = new Socket({ fd: 3 });
const messages = new GuestMessages();
const states = new Map<number, Record<string, unknown>>();
const replies = new Map<number, PromiseWithResolvers<string>>();
let strategy: Strategy;
let lastTicket = 0;
/** The ids of the messages of the call that is under way. */
let current: number[] | undefined;
/** Rejects on a fault that no `catch` of ours can see. It fails this call, or else the next. */
let stray = Promise.withResolvers<never>();

const send = (message: FromGuest): unknown => socket.write(`${JSON.stringify(message)}\n`);
const short = (text: string): string => text.replace(/(?<=^.{300}).+/su, '…');
const shown = (value: unknown): string => short(inspect(value, { depth: 0, breakLength: 1e4 }));

function described(error: unknown): string {
  if (!(error instanceof Error)) return shown(error);
  const name = basename(path);
  const line = /^:\d+/.exec(error.stack?.split(name)[1] ?? '');
  return `${short(String(error))}${line ? ` (${name}${line[0]})` : ''}`;
}

function interrupt(cause: string): Halt {
  const fault = new Halt('error', cause);
  stray.promise.catch(() => {});
  stray.reject(fault);
  return fault;
}

function end(): void {
  current = undefined;
  stray = Promise.withResolvers();
}

async function report(work: () => Promise<Outcome>): Promise<void> {
  try {
    const outcome = await Promise.race([stray.promise, work()]);
    // Node reports an unhandled rejection only once its queue of promises is empty.
    await Promise.race([stray.promise, setImmediate()]);
    end();
    send(outcome);
  } catch (error) {
    await setImmediate();
    end();
    const { status, message: cause } =
      error instanceof Halt ? error : new Halt('error', `it threw ${described(error)}`);
    send({ type: 'fault', status, cause });
  }
}

/** Outside a `"type": "module"` package, tsx compiles to CommonJS, which has no top-level await. */
function asEsModule(error: unknown): string {
  if (!String(error).includes('Top-level await')) throw error;
  const format = /\.tsx?$/.test(path) ? 'module-typescript' : 'module';
  registerHooks({
    resolve(specifier, context, next) {
      const found = next(specifier, context);
      return specifier.endsWith('?esm') ? { ...found, format } : found;
    },
  });
  return `${pathToFileURL(path).href}?esm`;
}

async function load(): Promise<Outcome> {
  registerCommonJs();
  register();
  const loaded = await import(pathToFileURL(path).href).catch((error) => import(asEsModule(error)));
  // A module that was compiled to CommonJS has its exports one level down.
  const exported = typeof loaded.default === 'function' ? loaded : (loaded.default ?? {});
  const given = exported.default;
  if (typeof given !== 'function') {
    const list = middlewareIn(loaded);
    if (!list)
      throw new Halt('error', 'its default export is not a function, nor LangChain middleware');
    strategy = await middlewareStrategy(list, path);
    return { type: 'ready', persists: strategy.persists, isMiddleware: true };
  }
  const flag = (name: string): boolean => Boolean(given[name] ?? exported[name]);
  const tools = given.tools ?? exported.tools ?? [];
  if (!Array.isArray(tools) || tools.some((tool) => typeof tool?.run !== 'function'))
    throw new Halt('error', '`tools` is not a list of { definition, run }');
  const flags = { persists: flag('persists'), retrieves: flag('retrieves') };
  strategy = Object.assign(given.bind(undefined), { ...flags, tools });
  return { type: 'ready', ...flags, tools: tools.map(({ definition }) => definition) };
}

const model: StrategyContext['model'] = {
  async complete(request, { maxTokens, withTools } = {}) {
    if (!current) throw new Error('model.complete was called after the strategy had returned');
    if (!Array.isArray(request)) throw new TypeError('model.complete takes a list of messages');
    const ticket = ++lastTicket;
    const options = { maxTokens, withTools };
    send({ type: 'complete', ticket, messages: messages.items(request, current), options });
    const reply = Promise.withResolvers<string>();
    replies.set(ticket, reply);
    return reply.promise.finally(() => replies.delete(ticket));
  },
};

function outputOf(given: unknown, { tool, input, history }: Call): Item[] | string {
  if (tool && typeof given === 'string') return given;
  if (tool) throw new Halt('error', `it returned ${shown(given)}, not text`);
  if (!Array.isArray(given))
    throw new Halt('invalid', `it returned ${shown(given)}, not a list of messages`);
  return messages.items(given, [...history, ...input], { keep: strategy.persists });
}

async function run(call: Call): Promise<Outcome> {
  for (const [id, message] of call.add) messages.add(id, message);
  const [input, history] = [messages.list(call.input), messages.list(call.history)];
  const state = states.get(call.state) ?? {};
  states.set(call.state, state);
  const countTokens = ownCounter(counterFor(call.context.scale));
  const warnings = new Set<string>();
  const warn = (text: string): unknown => warnings.add(String(text));
  const context = { ...call.context, history, state, model, countTokens, warn };
  const tool = strategy.tools?.find(
    ({ definition }) => definition.function.name === call.tool?.name,
  );
  current = [...call.history, ...call.input];
  let given: unknown;
  let changed: boolean[];
  try {
    given = await (call.tool ? tool?.run(call.tool.input, context) : strategy(input, context));
  } finally {
    changed = [messages.changed(input, call.input), messages.changed(history, call.history)];
  }
  if (changed.includes(true)) {
    const what = changed[0] ? 'its input' : 'context.history';
    throw new Halt('error', `it changed ${what} in place, and should change a copy`);
  }
  return { type: 'done', output: outputOf(given, call), warnings: [...warnings] };
}

function receive(message: ToGuest): void {
  if (message.type === 'call') report(() => run(message));
  else if (message.type === 'copy')
    states.set(message.to, copyState(states.get(message.from) ?? {}, messages.held()));
  else if (message.type === 'reply') replies.get(message.ticket)?.resolve(message.text);
  else if (message.type === 'refusal')
    replies.get(message.ticket)?.reject(new Error(message.cause));
  else if (message.type === 'drop' && !states.delete(message.id)) messages.drop(message.id);
}

const exit = process.exit.bind(process);
process.exit = (code) => {
  throw interrupt(`it called process.exit(${code ?? ''})`);
};
process.on('unhandledRejection', (error) =>
  interrupt(`it left a rejection unhandled: ${described(error)}`),
);
process.on('uncaughtException', (error) => interrupt(`it threw ${described(error)}, uncaught`));
socket.on('error', () => exit()).on('close', () => exit());
onLines(socket, (line) => receive(JSON.parse(line)));

// A busy loop would never notice that the harness was killed, so another thread watches for it.
const WATCH = `setInterval(() => {
  if (process.ppid !== ${process.ppid}) process.kill(-process.pid, 'SIGKILL');
}, 500)`;
new Worker(WATCH, { eval: true, execArgv: [] }).unref();
report(load);
