import {
  AIMessage,
  type BaseMessage,
  HumanMessage,
  SystemMessage,
  ToolMessage,
} from '@langchain/core/messages';
import { inputOf, type Message } from '../../core/message.ts';
import { type Content, readContent } from '../../core/parts.ts';
import { callOf } from './restore.ts';

const converted = new WeakMap<Message, BaseMessage>();
let lastId = 0;

export function convert(message: Message, caller?: Message): BaseMessage {
  const { role, content, tool_calls: calls = [], tool_call_id = '' } = message;
  const fields = { id: `message-${++lastId}`, content: content ?? '' };
  if (role === 'system') return new SystemMessage(fields);
  if (role === 'user') return new HumanMessage(fields);
  if (role === 'tool') {
    const name = caller?.tool_calls?.find(({ id }) => id === tool_call_id)?.function.name;
    return new ToolMessage({ ...fields, tool_call_id, name });
  }
  const tool_calls = calls.map(({ id, function: call }) => ({
    id,
    name: call.name,
    args: inputOf(call.arguments),
    type: 'tool_call' as const,
  }));
  // createAgent gives its replies this name, which the summariser is shown.
  return new AIMessage({ ...fields, tool_calls, name: 'model' });
}

function toLangChain(messages: readonly Message[]): BaseMessage[] {
  let caller: Message | undefined;
  return messages.map((message) => {
    if (message.tool_calls) caller = message;
    const result = converted.get(message) ?? convert(message, caller);
    converted.set(message, result);
    return result;
  });
}

export function fromLangChain(message: BaseMessage): Message {
  const body = readContent(message.content as Content);
  if (ToolMessage.isInstance(message))
    return { role: 'tool', ...body, tool_call_id: message.tool_call_id };
  if (!AIMessage.isInstance(message))
    return { role: message.type === 'system' ? 'system' : 'user', ...body };
  const tool_calls = message.tool_calls?.map(({ id = '', name, args }) => callOf(id, name, args));
  return { role: 'assistant', ...body, ...(tool_calls?.length && { tool_calls }) };
}

/** LangChain copies messages freely. A copy keeps the id, even where its content is another. */
function isCopyOf(copy: Partial<AIMessage>, given: Partial<AIMessage>): boolean {
  return (
    copy.content === given.content &&
    copy.type === given.type &&
    (copy.tool_calls ?? []).every(({ args }, index) => args === given.tool_calls?.[index]?.args)
  );
}

export interface LangChainList {
  /** A list of its own, which the library may change. */
  list: BaseMessage[];
  /** Our messages again: the same objects, where the library left them unchanged. */
  back(list: readonly BaseMessage[]): Message[];
}

export function asLangChain(messages: readonly Message[]): LangChainList {
  const list = toLangChain(messages);
  const sources = new Map(list.map(({ id }, index) => [id, messages[index]]));
  const back = (message: BaseMessage): Message => {
    const source = sources.get(message.id);
    return source && isCopyOf(message as AIMessage, converted.get(source) as AIMessage)
      ? source
      : fromLangChain(message);
  };
  return { list, back: (returned) => returned.map(back) };
}
