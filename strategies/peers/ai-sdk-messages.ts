import type { ModelMessage, ToolCallPart, ToolResultPart } from 'ai';
import { inputOf, type Message } from '../../core/message.ts';
import { type Content, isCall, type Part, readContent } from '../../core/parts.ts';
import { callOf } from './restore.ts';

/**
 * The messages as `generateText` holds them, with a step's results in one message. They are new
 * objects each time, because a user's function may change them in place.
 */
export function toAiSdk(messages: readonly Message[]): ModelMessage[] {
  const result: ModelMessage[] = [];
  let open: ToolCallPart[] = [];
  for (const { role, content, tool_calls: calls = [], tool_call_id: id = '' } of messages) {
    const text = content ?? '';
    if (role === 'assistant') {
      open = calls.map(({ id: toolCallId, function: call }) => ({
        type: 'tool-call',
        toolCallId,
        toolName: call.name,
        input: inputOf(call.arguments),
      }));
      result.push({ role, content: [...(text ? [{ type: 'text' as const, text }] : []), ...open] });
    } else if (role === 'tool') {
      const index = open.findIndex(({ toolCallId }) => toolCallId === id);
      const part: ToolResultPart = {
        type: 'tool-result',
        toolCallId: id,
        toolName: open.splice(index, 1)[0]?.toolName ?? '',
        output: { type: 'text', value: text },
      };
      const last = result.at(-1);
      if (last?.role === 'tool') last.content.push(part);
      else result.push({ role, content: [part] });
    } else result.push({ role, content: text });
  }
  return result;
}

/** A result's output, as content. */
export function contentOf({ output }: ToolResultPart): Content {
  if (output.type === 'text' || output.type === 'error-text') return output.value;
  if (output.type === 'content') return output.value as Part[];
  if (output.type === 'execution-denied') return output.reason ?? 'Tool execution denied.';
  return JSON.stringify(output.value);
}

export function fromAiSdk(messages: readonly ModelMessage[]): Message[] {
  return messages.flatMap(({ role, content }): Message[] => {
    if (typeof content === 'string') return [{ role, content }];
    if (role === 'tool') {
      return content
        .filter((part) => part.type === 'tool-result')
        .map((part) => ({ role, ...readContent(contentOf(part)), tool_call_id: part.toolCallId }));
    }
    const tool_calls = ((content as Part[]).filter(isCall) as unknown as ToolCallPart[]).map(
      ({ toolCallId, toolName, input }) => callOf(toolCallId, toolName, input),
    );
    return [{ role, ...readContent(content as Part[]), ...(tool_calls.length && { tool_calls }) }];
  });
}
