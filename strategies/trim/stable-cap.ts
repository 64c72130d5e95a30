import { capped } from '../rewrite-each.ts';
import { persisting, type Strategy, stateOf } from '../strategy.ts';

/** Caps each tool result once, as it enters, so the cached prefix never changes. */
export function stableCap({ tokens = 10_000 } = {}): Strategy {
  return persisting((messages, context) => {
    const state = stateOf(context, { seen: 0 });
    const entered = messages.length - (context.history.length - state.seen);
    state.seen = context.history.length;
    return messages.map((message, index) => {
      if (index < entered || message.role !== 'tool' || !message.content) return message;
      const content = capped(message.content, tokens, context.countTokens);
      return content === message.content ? message : { ...message, content };
    });
  });
}
