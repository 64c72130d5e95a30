import type { InputError } from '../../../core/errors.ts';
import { callIds } from '../../origins.ts';
import { scalarText } from '../../values.ts';
import { readTime } from '../call-facts.ts';
import type { Conversation, Importer, ImportLog } from '../importer.ts';
import type { Call } from './call.ts';
import { ancestry, distinctCalls, type Read } from './calls/nesting.ts';
import { callReader } from './calls/read-call.ts';
import type { Step } from './calls/step.ts';
import { joinCalls } from './join.ts';

/** A format that records calls one by one. It finds them, and reads no message. */
export interface Container {
  name: string;
  detect(value: unknown): boolean;
  steps(value: unknown, log: ImportLog): Step[];
  /** How to get a file that holds the messages. */
  remedy: string;
}

export const NOT_CALLS = 'Records other than model calls skipped';

export function importerOf({ name, detect, steps, remedy }: Container): Importer {
  function read(value: unknown, log: ImportLog): Conversation[] {
    const faults: InputError[] = [];
    const readCall = callReader(log, (fault) => faults.push(fault));
    const all = inOrder(withThreads(withoutRepeats(steps(value, log), log)), log).map(
      (step): Read => {
        if (!step.payload) log.count(NOT_CALLS);
        return step.payload ? { ...step, call: readCall(step) } : step;
      },
    );
    const found = distinctCalls(all, log);
    for (const { trace, id, at, call } of found) {
      if (call.usage && id && (at ?? call.id))
        callIds.set(call.usage, [name, trace, id, at, call.id].join(' '));
    }
    const calls = found.map(({ call }) => call);
    const whole = calls.filter(({ request }) => request.length > 0);
    if (whole.length === 0) {
      const cause =
        calls.length > 0 ? 'no model call holds its messages.' : 'this holds no model call.';
      throw faults[0] ?? log.refuse(found[0]?.path ?? [], cause, remedy);
    }
    const conversations = joinCalls(whole, log);
    billTheRest(calls, conversations, log);
    return conversations;
  }
  return { name, detect, read };
}

/** Pages of an export may overlap. The later copy of a step is the more complete. */
function withoutRepeats(steps: readonly Step[], log: ImportLog): Step[] {
  const keyOf = (step: Step): unknown =>
    step.id === undefined ? step : [step.trace, step.id, scalarText(step.start)].join(' ');
  const unique = [...new Map(steps.map((step) => [keyOf(step), step])).values()];
  for (const _ of steps.slice(unique.length)) log.count('Second copies of records skipped');
  return unique;
}

/** An app often names the conversation only on the outermost step. */
function withThreads(steps: readonly Step[]): Step[] {
  const ancestorsOf = ancestry(steps);
  const named = steps.filter(({ trace, thread }) => trace && thread);
  const ofTrace = new Map(named.toReversed().map(({ trace, thread }) => [trace, thread]));
  return steps.map((step) => {
    if (step.thread || !step.payload) return step;
    const thread = ancestorsOf(step).find((outer) => outer.thread)?.thread;
    return { ...step, thread: thread ?? ofTrace.get(step.trace) };
  });
}

function inOrder(steps: readonly Step[], log: ImportLog): Read[] {
  const timed = steps.map((step): Read => {
    if (!step.payload && !step.tool) return step;
    // Tracers count in nanoseconds or microseconds, and give a time without a zone in UTC.
    const text = scalarText(step.start)
      ?.replace(/^(\d{13})(\d{3}|\d{6})$/, '$1')
      .replace(/^(\d{4}-\d\d-\d\d)[T ]([\d:.]+)$/, '$1T$2Z');
    return { ...step, ...readTime(text ?? step.start, log) };
  });
  if (timed.some(({ payload, at }) => payload && !at)) return timed;
  const timeOf = ({ at }: Read): number => (at ? Date.parse(at) : 0);
  return timed.sort((a, b) => timeOf(a) - timeOf(b));
}

/** A call without a request has no place in a history, but belongs to the bill of its trace or thread. */
function billTheRest(calls: readonly Call[], conversations: Conversation[], log: ImportLog): void {
  const callOf = new Map(calls.map((call) => [call.usage, call]));
  callOf.delete(undefined);
  const homes = new Map<string | undefined, Conversation>();
  for (const conversation of conversations.toReversed()) {
    for (const { message } of conversation.entries) {
      const { trace, thread } = callOf.get(message.usage) ?? {};
      for (const id of [trace, thread]) if (id) homes.set(id, conversation);
    }
  }
  for (const { request, usage, model, at, trace, thread } of calls) {
    if (request.length > 0) continue;
    const home = homes.get(trace) ?? homes.get(thread);
    if (!home || !usage) {
      log.count(`Model calls without their messages skipped${usage ? ', with their usage' : ''}`);
      continue;
    }
    log.count('Model calls without their messages kept only in the bill');
    const next = home.entries.findIndex(
      ({ message }) => Date.parse(message.at ?? '') > Date.parse(at ?? ''),
    );
    const before = next < 0 ? home.entries.length : next;
    home.otherCalls ??= [];
    home.otherCalls.push({ kind: 'empty', before, model, at, usage });
  }
}
