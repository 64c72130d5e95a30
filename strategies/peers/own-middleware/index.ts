// Runs a user's LangChain middleware as `createAgent` would, were the recording its model and tools.
import type { ToolMessage } from '@langchain/core/messages';
import { type Message, sharedPrefix } from '../../../core/message.ts';
import type { Strategy, StrategyContext } from '../../strategy.ts';
import { readMiddleware, type Values } from './middleware.ts';
import { answerForAll, RunModel } from './run-model.ts';
import { Thread } from './thread.ts';
import { type Agent, wrapModelCall, wrapToolCall } from './wrappers.ts';

async function beginTurn({ list, thread }: Agent): Promise<void> {
  if (!thread.isInTurn) await thread.run('beforeAgent', list);
  thread.isInTurn = true;
}

async function takeReply(agent: Agent, source: Message, tokens: number): Promise<void> {
  const { list, thread } = agent;
  await beginTurn(agent);
  const reply = thread.convert(source);
  const { sentTokens: input_tokens } = thread;
  if (input_tokens !== undefined) {
    const usage = { input_tokens, output_tokens: tokens, total_tokens: input_tokens + tokens };
    Object.assign(reply, { usage_metadata: usage });
  }
  thread.messages = [...thread.messages, reply];
  for (const update of thread.afterReply) thread.update(update);
  Object.assign(thread, { afterReply: [], sentTokens: undefined });
  await thread.run('afterModel', list);
  if (source.tool_calls?.length) return;
  await thread.run('afterAgent', list);
  thread.isInTurn = false;
}

/** Takes in what has happened since the last call, with the hooks that each message sets off. */
async function takeIn(
  agent: Agent,
  messages: readonly Message[],
  { countTokens }: StrategyContext,
): Promise<void> {
  const { thread } = agent;
  // The calls of one reply run side by side, so none sees another's result.
  const results: Values[] = [];
  for (let at = thread.taken.length; at < messages.length; at++) {
    const message = messages[at] as Message;
    const caller =
      message.role === 'tool'
        ? messages.findLast(({ tool_calls }, index) => index < at && tool_calls)
        : undefined;
    const call = caller?.tool_calls?.find(({ id }) => id === message.tool_call_id);
    if (message.role === 'assistant') await takeReply(agent, message, countTokens([message]));
    else if (call)
      results.push(await wrapToolCall(agent, call, thread.convert(message, caller) as ToolMessage));
    else thread.messages = [...thread.messages, thread.convert(message)];
    if (message.role === 'user') thread.isInTurn = false;
    if (messages[at + 1]?.role !== 'tool')
      for (const update of results.splice(0)) thread.update(update);
  }
}

export async function ownMiddleware(given: readonly unknown[]): Promise<Strategy> {
  const list = await Promise.all(given.map(readMiddleware));
  const initial = Object.assign({}, ...list.map((middleware) => middleware.initial));
  // Without this hook, what is sent is what is saved. With it, the thread alone holds the history.
  const persists = list.every(({ hooks }) => !hooks.wrapModelCall);
  let current: StrategyContext;
  const warn = (text: string): void => current.warn?.(text);
  const model = new RunModel(() => current);
  answerForAll(model, warn);

  const strategy: Strategy = async (all, context) => {
    current = context;
    // A system message that a hook has saved is no system prompt, even where it comes first.
    const hasPrompt = all[0]?.role === 'system' && context.history[0]?.role === 'system';
    const prompt = hasPrompt ? all[0] : undefined;
    const messages = all.slice(prompt ? 1 : 0);
    context.state.thread ??= new Thread(initial);
    const thread = context.state.thread as Thread;
    // Another strategy of the preset has rewritten what the thread was made from.
    if (sharedPrefix(thread.taken, messages) < thread.taken.length)
      Object.assign(thread, { taken: [], messages: [] });
    const agent = { list, thread, model, warn };
    await takeIn(agent, messages, context);
    await beginTurn(agent);
    await thread.run('beforeModel', list);
    const request = await wrapModelCall(agent, prompt?.content ?? '');
    const sent = request.messages.map((message) => thread.back(message));
    thread.taken = persists ? [...sent] : messages;
    if (prompt && request.system === (prompt.content ?? '')) sent.unshift(prompt);
    else if (request.system) sent.unshift({ role: 'system', content: request.system });
    thread.sentTokens = context.countTokens(sent) + (context.overhead ?? 0);
    return sent;
  };
  return Object.assign(strategy, { persists });
}
