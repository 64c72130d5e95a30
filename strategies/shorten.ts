import type { Message, ToolCall } from '../core/message.ts';
import { capped } from './rewrite-each.ts';
import type { StrategyContext } from './strategy.ts';

export const MOVED = '[Moved out of the context.]';
export const SHORT_CHARS = 200;

const isLong = ({ function: call }: ToolCall): boolean => call.arguments.length > SHORT_CHARS;

export function withoutLongArguments(message: Message): Message {
  if (!message.tool_calls?.some(isLong)) return message;
  const moved = JSON.stringify({ arguments: MOVED });
  const tool_calls = message.tool_calls.map((call) =>
    isLong(call) ? { ...call, function: { ...call.function, arguments: moved } } : call,
  );
  return { ...message, tool_calls };
}

/** The last resort: cuts the middle out of the largest messages, until all fit in `tokens`. */
export function shortened(
  messages: Message[],
  tokens: number,
  { countTokens }: StrategyContext,
): Message[] {
  let result = messages;
  for (
    let most = tokens;
    most >= 16 && countTokens(result) > tokens;
    most = Math.floor(most * 0.7)
  ) {
    result = messages.map((message) => {
      if (countTokens([message]) <= most) return message;
      const content = message.content && capped(message.content, most, countTokens);
      return { ...withoutLongArguments(message), content };
    });
  }
  return result;
}
