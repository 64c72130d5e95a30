import type { Answer } from '../core/bundle.ts';
import type { Message } from '../core/message.ts';
import type { ModelReply, Usage } from '../core/model.ts';
import type { Account } from './account.ts';
import { Halt } from './halt.ts';
import { scopeOf, type Trial } from './run.ts';

const ANSWER_TOKENS = 1024;
const RETRIES = 2;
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

/** Gets the model's answer to a request. A call to a recorded tool is declined, and the model asked again. */
export async function ask(
  request: readonly Message[],
  { trial, account, signal }: { trial: Trial; account: Account; signal?: AbortSignal },
): Promise<{ answer: Answer; peakContext: number }> {
  const messages = [...request];
  const replies: ModelReply[] = [];
  for (;;) {
    const reply = await trial.run.model.complete({
      messages: [...messages],
      tools: trial.session.tools,
      purpose: 'answer',
      maxTokens: ANSWER_TOKENS,
      scope: scopeOf(trial),
      signal,
    });
    account.spend(reply.spentUsd);
    replies.push(reply);
    if (reply.stop === 'cut_off')
      throw new Halt('error', `the answer was cut off at ${reply.usage.output} tokens`);

    const calls = reply.message.tool_calls ?? [];
    if (calls.length === 0 || replies.length > RETRIES) break;
    messages.push(reply.message);
    for (const { id } of calls)
      messages.push({ role: 'tool', tool_call_id: id, content: UNAVAILABLE });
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
  return { answer, peakContext };
}
