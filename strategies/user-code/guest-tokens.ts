import { type Message, textOf } from '../../core/message.ts';
import { countMessages, countText, type TokenScale } from '../../core/tokens.ts';
import type { StrategyContext } from '../strategy.ts';

const counted = new WeakMap<Message, Message>();

/** Counts go by identity, but a strategy may edit its own copy of a message and count it again. */
export function asItReadsNow(message: Message): Message {
  const given: unknown = message.content;
  const content = textOf(
    Array.isArray(given)
      ? { ...message, content: given.map(({ text }) => text).join('\n') }
      : message,
  );
  const last = counted.get(message);
  if (last?.content === content && last.role === message.role) return last;
  const now = { role: message.role, content, opaque: message.opaque, attached: message.attached };
  counted.set(message, now);
  return now;
}

export function tokenCounter(scale: TokenScale): StrategyContext['countTokens'] {
  return (input) =>
    typeof input === 'string'
      ? Math.round(countText(input) * scale.factor)
      : countMessages(input.map(asItReadsNow), scale);
}
