import type { Message } from '../../../../core/message.ts';
import { scalarText } from '../../../values.ts';
import type { ImportLog } from '../../importer.ts';
import type { Call } from '../call.ts';
import type { Step, ToolRun } from './step.ts';

/** A step, with its time in ISO 8601, and its call where it has one. */
export interface Read extends Step {
  at?: string;
  call?: Call;
}
export type Called = Read & { call: Call };

const keyOf = (trace?: string, id?: string): string => `${trace} ${id}`;
const hasCall = (step: Read): step is Called => step.call !== undefined;
const MOST_ANCESTORS = 200;

/** Gives each step's ancestors, the nearest first. */
export function ancestry<T extends Step>(steps: readonly T[]): (step: T) => T[] {
  const byId = new Map(steps.map((step) => [keyOf(step.trace, step.id), step]));
  return (step) => {
    const line = new Set([step]);
    for (const { trace, parent } of line) {
      const next = parent === undefined ? undefined : byId.get(keyOf(trace, parent));
      if (next && line.size <= MOST_ANCESTORS) line.add(next);
    }
    return [...line].slice(1);
  };
}

/** A step around calls reports their sum, or the usage of one. With any other, it is a call itself. */
function onlyWraps({ kind, call: { usage, request } }: Called, inner: readonly Called[]): boolean {
  const used = inner.flatMap(({ call }) => call.usage ?? []);
  if (kind === 'run' || !usage || used.length === 0) return true;
  const agrees = (side: 'input' | 'output'): boolean => {
    const counts = used.map((one) => one[side]);
    return [...counts, counts.reduce((a, b) => a + b)].includes(usage[side]);
  };
  // Two tracers may differ on whether the input includes the cache.
  const asksAlike = ({ call }: Called): boolean =>
    call.request.length * request.length === 0 ||
    call.request.at(-1)?.content === request.at(-1)?.content;
  return agrees('input') || (agrees('output') && inner.some(asksAlike));
}

/** Fills in what one record of a call lacks from another. */
function complete(call: Call, other: Call): void {
  if (call.request.length === 0) call.request = other.request;
  if (call.reply.length === 0) call.reply = other.reply;
  if (call.tools.length === 0) call.tools = other.tools;
  call.model ??= other.model;
  if (call.usage?.cacheRead === undefined && other.usage?.cacheRead !== undefined) {
    call.usage = other.usage;
  }
  call.usage ??= other.usage;
}

const asText = (value: unknown): string => scalarText(value) ?? JSON.stringify(value ?? '');

/** The request of a loop's next call: the last one, its reply, and what its tools gave. */
function rebuild(call: Call, before: Call, runs: readonly ToolRun[]): void {
  if (before.reply.length === 0) {
    const tool_calls = runs.map(({ id, name, input }) => ({
      id,
      type: 'function' as const,
      function: { name, arguments: asText(input ?? {}) },
    }));
    before.reply = [{ role: 'assistant', content: null, tool_calls }];
  }
  const results = runs.map(
    ({ id, output }): Message => ({ role: 'tool', content: asText(output), tool_call_id: id }),
  );
  call.request = [...before.request, ...before.reply, ...results];
}

/** Hands down what a step knows of the calls within it. `between` also holds their tools, in order. */
function handDown(outer: Called, between: readonly Read[], log: ImportLog): void {
  const inner = between.filter(hasCall);
  const [first, last] = [inner[0]?.call as Call, inner.at(-1)?.call as Call];
  const used = inner.some(({ call }) => call.usage);
  // A run's usage may hold that of its sub-agents too.
  const usage = used && outer.kind === 'run' ? undefined : outer.call.usage;
  if (first === last) complete(first, { ...outer.call, usage });
  else {
    if (first.request.length === 0) first.request = outer.call.request;
    if (last.reply.length === 0) last.reply = outer.call.reply;
    if (outer.call.usage && !used)
      log.count('Usage given only for several calls together left out');
  }
  let before: Call | undefined;
  let runs: ToolRun[] = [];
  for (const { call, tool } of between) {
    if (tool) runs.push(tool);
    if (!call) continue;
    if (call.request.length === 0 && before?.request.length && runs.length > 0) {
      rebuild(call, before, runs);
      log.count('Missing requests rebuilt from the call and the tool results before them');
    }
    [before, runs] = [call, []];
  }
}

const REPEATS = 'Records that wrap or repeat a model call, and are not billed again';

/** One step for each call that was made. The steps are in the order of time. */
export function distinctCalls(steps: readonly Read[], log: ImportLog): Called[] {
  const ancestorsOf = ancestry(steps);
  const within = new Map<Read, Read[]>();
  const depths = new Map<Read, number>();
  for (const step of steps.filter(({ call, tool }) => call ?? tool)) {
    const ancestors = ancestorsOf(step);
    depths.set(step, ancestors.length);
    for (const outer of ancestors) {
      // A call that a tool makes is not the call that asked for the tool.
      if (outer.kind === 'tool') break;
      if (outer.call && !within.get(outer)?.push(step)) within.set(outer, [step]);
    }
  }
  const dropped = new Set<Read>();
  const depthOf = (step: Read): number => depths.get(step) ?? 0;
  for (const outer of steps.filter(hasCall).sort((a, b) => depthOf(b) - depthOf(a))) {
    const between = within.get(outer)?.filter((step) => !dropped.has(step)) ?? [];
    const inner = between.filter(hasCall);
    if (inner.length === 0 || !onlyWraps(outer, inner)) continue;
    handDown(outer, between, log);
    dropped.add(outer);
  }

  const traced = new Set(steps.filter(({ kind }) => kind === 'model').map(({ trace }) => trace));
  const byResponse = new Map<string, Call>();
  return steps.filter(hasCall).filter((step) => {
    const { kind, trace, call } = step;
    // Two tracers side by side. Some gateways give all responses one id, so the counts must agree too.
    const key = [trace, call.id, call.usage?.input, call.usage?.output].join(' ');
    const isKept = !dropped.has(step) && !(kind === 'run' && traced.has(trace));
    const same = isKept && trace && call.id && call.usage ? byResponse.get(key) : undefined;
    if (same) complete(same, call);
    if (same || !isKept) log.count(REPEATS);
    else byResponse.set(key, call);
    return isKept && !same;
  });
}
