import { toolNameAt, unreadStart } from '../cuts.ts';
import { cleared } from '../rewrite-each.ts';
import { persisting, type Strategy } from '../strategy.ts';

const PLACEHOLDER = '[Tool output cleared to save space.]';

/** From `trigger` tokens, replaces all but the last `keep` tool results with a placeholder. */
export function clearToolOutputs({
  trigger = 5000,
  keep = 5,
  exempt = [] as string[],
} = {}): Strategy {
  return persisting((messages, { countTokens }) => {
    if (countTokens(messages) < trigger) return messages;
    let end = messages.length;
    for (let spared = 0; spared < keep && end > 0; ) if (messages[--end]?.role === 'tool') spared++;
    end = Math.min(end, unreadStart(messages));
    return messages.map((message, index) => {
      if (index >= end || message.role !== 'tool' || message.content === PLACEHOLDER)
        return message;
      if (exempt.includes(toolNameAt(messages, index) ?? '')) return message;
      return cleared(message, PLACEHOLDER);
    });
  });
}
