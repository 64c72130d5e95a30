import { rewriter, withGap } from '../rewrite-each.ts';
import type { Strategy } from '../strategy.ts';

/** Shows only the head and tail of a tool result that is over `limit` characters. */
export function observationTruncation({ limit = 4000, head = 2000, tail = 500 } = {}): Strategy {
  const truncate = rewriter((text) =>
    text.length <= Math.max(limit, head + tail)
      ? text
      : withGap(text, text.slice(0, head), text.slice(text.length - tail)).toWellFormed(),
  );
  return (messages) =>
    messages.map((message) => (message.role === 'tool' ? truncate(message) : message));
}
