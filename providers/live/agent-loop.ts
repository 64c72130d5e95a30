import type { Message, Usage } from '../../core/message.ts';
import type { ModelReply } from '../../core/model.ts';
import type { Answer } from '../../core/records/bundle.ts';
import { Halt } from '../../strategies/halt.ts';
import { forServer } from '../replay/server-edits.ts';
import type { WatchedContext } from '../replay/watched-context.ts';
import { scopeOf, type Trial } from '../trial.ts';
import { Toolbox, type ToolOutput, toolsOf } from './toolbox.ts';

const ANSWER_TOKENS = 1024;
const RETRIES = 2;
export const MOST_STEPS = 12;
const UNAVAILABLE = 'This tool is unavailable. Answer from the conversation so far.';

export interface Turn {
  replies: ModelReply[];
  /** The outputs of the tools that really ran. */
  fetched: ToolOutput[];
}

interface Options {
  trial: Trial;
  context: WatchedContext;
  signal?: AbortSignal;
  onCall?(request: readonly Message[], reply: Message): void;
}

/**
 * Calls the model until it answers or runs out of steps, with the preset applied before each call.
 * A call to a recorded tool is declined. The last reply is not appended to the context.
 */
export async function agentLoop(
  first: readonly Message[],
  { trial, context, signal, onCall }: Options,
): Promise<Turn> {
  const turn: Turn = { replies: [], fetched: [] };
  const toolbox = new Toolbox(trial);
  let declined = 0;
  for (let messages = first; ; ) {
    context.checkFit(messages);
    const reply = await trial.run.model.complete({
      ...forServer(messages, trial.preset, context),
      tools: toolsOf(trial),
      purpose: 'answer',
      maxTokens: ANSWER_TOKENS,
      scope: scopeOf(trial),
      signal,
    });
    context.account.spend(reply.spentUsd);
    turn.replies.push(reply);
    if (reply.stop === 'cut_off')
      throw new Halt('error', `the answer was cut off at ${reply.usage.output} tokens`);
    onCall?.(messages, reply.message);
    const calls = reply.message.tool_calls ?? [];
    if (calls.length === 0 || declined === RETRIES || turn.replies.length === MOST_STEPS)
      return turn;

    const added = [reply.message];
    const before = turn.fetched.length;
    for (const call of calls) {
      const own = await context.runTool(call);
      const result = own === undefined ? await toolbox.run(call) : { output: own, documents: [] };
      added.push({ role: 'tool', tool_call_id: call.id, content: result?.output ?? UNAVAILABLE });
      if (result) turn.fetched.push(result);
    }
    if (turn.fetched.length === before) declined++;
    messages = trial.run.mode === 'once' ? [...messages, ...added] : await context.next(...added);
  }
}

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

export function answerOf({ replies }: Turn): Answer {
  return {
    // What the model says before a tool call, such as "I do not have that, so I will look", is no answer.
    text: replies.at(-1)?.message.content ?? '',
    refused: replies.at(-1)?.stop === 'refused',
    usage: totalUsage(replies),
    toolCalls: replies.reduce((sum, { message }) => sum + (message.tool_calls?.length ?? 0), 0),
    latencyMs: Math.round(replies.reduce((sum, { latencyMs }) => sum + latencyMs, 0)),
    ttftMs: replies[0]?.ttftMs && Math.round(replies[0].ttftMs),
  };
}
