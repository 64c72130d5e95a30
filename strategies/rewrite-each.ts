import type { Message } from '../core/message.ts';
import { takeTokens } from '../core/tokens.ts';

/** Rewrites a message's text once, and from then on gives the same message, which keeps every cache warm. */
export function rewriter(rewrite: (text: string) => string): (message: Message) => Message {
  const known = new WeakMap<Message, Message>();
  return (message) => {
    let result = known.get(message);
    if (!result) {
      const content = message.content && rewrite(message.content);
      result = content === message.content ? message : { ...message, content };
      known.set(message, result);
    }
    return result;
  };
}

/** The message with a placeholder for all that it held, images too. */
export function cleared({ attached: _, ...message }: Message, placeholder: string): Message {
  return { ...message, content: placeholder };
}

export function withGap(text: string, head: string, tail: string): string {
  return `${head}\n[… ${text.length - head.length - tail.length} characters cut …]\n${tail}`;
}

const GAP_TOKENS = 16;

/** The head and tail of a text, within `tokens` of the counter's. */
export function capped(
  text: string,
  tokens: number,
  countTokens: (text: string) => number,
): string {
  if (countTokens(text) <= tokens) return text;
  // takeTokens counts plain tokens, so the first cut may overshoot a scaled count.
  for (let room = tokens - GAP_TOKENS; ; room = Math.floor(room * 0.85)) {
    const head = takeTokens(text, Math.floor(room * 0.7));
    const short = withGap(
      text,
      head,
      takeTokens(text.slice(head.length), Math.floor(room * 0.3), 'end'),
    );
    if (room < 1 || countTokens(short) <= tokens) return short;
  }
}
