import { isDeepStrictEqual } from 'node:util';
import {
  AIMessage,
  type BaseMessage,
  coerceMessageLikeToMessage,
  SystemMessage,
  type ToolMessage,
} from '@langchain/core/messages';
import { isCommand } from '@langchain/langgraph';
import { inputOf, type ToolCall } from '../../../core/message.ts';
import { Halt } from '../../halt.ts';
import type { Middleware, Values } from './middleware.ts';
import type { Thread } from './thread.ts';

export interface Agent {
  list: readonly Middleware[];
  thread: Thread;
  model: object;
  warn(text: string): void;
}

type Handler = (request: Values) => Promise<unknown>;

const REPLY = new Set<unknown>(['content', 'text', 'tool_calls', 'usage_metadata']);

/** Calls `notice` with each key that is read. */
const watched = <Target extends object>(target: Target, notice: (key: unknown) => void): Target =>
  new Proxy(target, {
    get(held, key) {
      notice(key);
      return Reflect.get(held, key);
    },
  });

function updateOf(command: { update?: unknown; goto?: unknown }): Values {
  const { update = {}, goto = [] } = command;
  const values = Array.isArray(update) ? Object.fromEntries(update) : (update as Values);
  return { ...values, jumpTo: [goto].flat()[0] ?? values.jumpTo };
}

/** A hook may set the system prompt as text or as a message, and the other follows. */
function withSystem(request: Values, before: Values): Values {
  const { systemPrompt, systemMessage } = request;
  if (systemMessage !== before.systemMessage)
    return { ...request, systemPrompt: (systemMessage as SystemMessage | undefined)?.text };
  if (systemPrompt === before.systemPrompt) return request;
  return { ...request, systemMessage: new SystemMessage(String(systemPrompt ?? '')) };
}

/** Runs every `wrapModelCall`, and gives what reaches the model. No reply exists yet. */
export async function wrapModelCall(
  { list, thread, model, warn }: Agent,
  systemPrompt: string,
): Promise<{ system: string; messages: BaseMessage[] }> {
  const unseen = (): void => warn('uses the reply in wrapModelCall, where it is empty.');
  const reply = watched(new AIMessage(''), (key) => REPLY.has(key) && unseen());
  const fixed = (): void => warn("reads or changes the agent's tools, which stay as recorded.");
  const tools = watched([], fixed);
  const sent: { system: string; messages: BaseMessage[] }[] = [];
  const updates: Values[] = [];
  const call: Handler = async (request) => {
    if (request.model !== model) warn("picks another model. The run's is used, at its price.");
    if (request.tools !== tools) fixed();
    for (const key of ['modelSettings', 'toolChoice', 'responseFormat'])
      if (request[key]) warn(`sets ${key}, which is not applied.`);
    const messages = (request.messages as BaseMessage[]).map(coerceMessageLikeToMessage);
    sent.push({ system: String(request.systemPrompt ?? ''), messages });
    return reply;
  };
  const outermost = list.reduceRight<Handler>((inner, middleware) => {
    const { wrapModelCall: wrap } = middleware.hooks;
    if (!wrap) return inner;
    return async (request) => {
      const result = await wrap({ ...request, ...thread.viewOf(middleware) }, (next) =>
        inner(withSystem(next, request)),
      );
      if (result === reply) return reply;
      if (isCommand(result)) updates.push(updateOf(result));
      else if (AIMessage.isInstance(result)) warn('replaces the reply, which stays as recorded.');
      else throw new Halt('error', 'its wrapModelCall returned neither a reply nor a Command');
      return reply;
    };
  }, call);
  const systemMessage = new SystemMessage(systemPrompt);
  await outermost({ model, tools, systemPrompt, systemMessage, messages: thread.messages });
  const [request] = sent;
  if (!request || sent.length > 1)
    throw new Halt('error', `its wrapModelCall called the handler ${sent.length} times, not once`);
  thread.afterReply = updates;
  return request;
}

/** Runs every `wrapToolCall` around a recorded result, and gives the update that they make of it. */
export async function wrapToolCall(
  { list, thread }: Agent,
  { id, function: { name, arguments: json } }: ToolCall,
  result: ToolMessage,
): Promise<Values> {
  const call: Handler = async ({ toolCall }) => {
    const asked = Object(toolCall);
    if (asked.name === name && isDeepStrictEqual(asked.args, inputOf(json))) return result;
    throw new Halt('error', `its wrapToolCall changed a call to ${name}, whose result is recorded`);
  };
  const outermost = list.reduceRight<Handler>((inner, middleware) => {
    const { wrapToolCall: wrap } = middleware.hooks;
    if (!wrap) return inner;
    return async (request) => wrap({ ...request, ...thread.viewOf(middleware) }, inner);
  }, call);
  const toolCall = { id, name, args: inputOf(json), type: 'tool_call' };
  const output = await outermost({ toolCall, tool: { name } });
  return isCommand(output) ? updateOf(output) : { messages: [output] };
}
