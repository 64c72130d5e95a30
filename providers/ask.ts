import type { Answer } from '../core/bundle.ts';
import type { Message } from '../core/message.ts';
import type { ModelReply, Usage } from '../core/model.ts';
import { Halt } from './halt.ts';
import type { ManagedContext } from './managed-context.ts';
import { scopeOf, type Trial, toolsOf } from './run.ts';
import { forServer } from './server-edits.ts';

const ANSWER_TOKENS = 1024;
const RETRIES = 2;
const MOST_STEPS = 8;
const UNAVAILABLE = 'This tool is unavailable. Answer from the conversation so far.';

function totalUsage(replies: ModelReply[]): Usage {
  const sum = (field: keyof Usage): number =>
    replies.reduce((total, { usage }) => total + (usage[field] ?? 0), 0);
  const known = (field: keyof Usage): number | undefined =>
    replies.every(({ usage }) => usage[field] !== undefined) ? sum(field) : undefined;
  return {
    input: sum('input'),
    output: sum('output'),
    cacheRead: known('cacheRead'),
    cacheWrite: known('cacheWrite'),
  };
}

export interface Asked {
  answer: Answer;
  peakContext: number;
  /** The results of the tools that really ran. */
  fetched: Message[];
  /** How many tool results the server says that it cleared from the first request. */
  cleared?: number;
}

/** Gets the model's answer to a request. A call to a recorded tool is declined, and the model asked again. */
export async function ask(
  first: readonly Message[],
  { trial, context, signal }: { trial: Trial; context: ManagedContext; signal?: AbortSignal },
): Promise<Asked> {
  const replies: ModelReply[] = [];
  const fetched: Message[] = [];
  let declined = 0;
  for (let messages = first; ; ) {
    const reply = await trial.run.model.complete({
      ...forServer(messages, trial.preset),
      tools: toolsOf(trial),
      purpose: 'answer',
      maxTokens: ANSWER_TOKENS,
      scope: scopeOf(trial),
      signal,
    });
    context.account.spend(reply.spentUsd);
    replies.push(reply);
    if (reply.stop === 'cut_off')
      throw new Halt('error', `the answer was cut off at ${reply.usage.output} tokens`);
    const calls = reply.message.tool_calls ?? [];
    if (calls.length === 0 || declined === RETRIES || replies.length === MOST_STEPS) break;

    const added = [reply.message];
    const before = fetched.length;
    for (const call of calls) {
      const output = await context.runTool(call);
      const result: Message = {
        role: 'tool',
        tool_call_id: call.id,
        content: output ?? UNAVAILABLE,
      };
      added.push(result);
      if (output !== undefined) fetched.push(result);
    }
    if (fetched.length === before) declined++;
    messages = trial.run.mode === 'once' ? [...messages, ...added] : await context.next(...added);
    context.checkFit(context.sizeOf(messages));
  }
  const answer: Answer = {
    text: replies.flatMap(({ message }) => message.content || []).join('\n\n'),
    refused: replies.at(-1)?.stop === 'refused',
    usage: totalUsage(replies),
    toolCalls: replies.reduce((sum, { message }) => sum + (message.tool_calls?.length ?? 0), 0),
    latencyMs: Math.round(replies.reduce((sum, { latencyMs }) => sum + latencyMs, 0)),
    ttftMs: replies[0]?.ttftMs && Math.round(replies[0].ttftMs),
  };
  const peakContext = Math.max(...replies.map(({ usage }) => usage.input));
  return { answer, peakContext, fetched, cleared: replies[0]?.cleared };
}
