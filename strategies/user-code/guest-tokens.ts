import { type Message, textOf } from '../../core/message.ts';
import type { StrategyContext } from '../strategy.ts';

const counted = new WeakMap<Message, Message>();

/** Counts go by identity, but a strategy may edit its own copy of a message and count it again. */
function asItReadsNow(message: Message): Message {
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

/** The counter for a user's strategy. Messages that are `frozen` need no second look. */
export function ownCounter(
  count: StrategyContext['countTokens'],
  frozen?: ReadonlySet<Message>,
): StrategyContext['countTokens'] {
  const current = (message: Message): Message =>
    frozen?.has(message) ? message : asItReadsNow(message);
  return (input) => count(typeof input === 'string' ? input : input.map(current));
}
