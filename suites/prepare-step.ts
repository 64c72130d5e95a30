import type { ModelMessage } from 'ai';

const RECENT = 10;

/** Keeps the opening message and the most recent ones. `generateText` takes it as it is. */
export function prepareStep({ messages }: { messages: ModelMessage[] }): {
  messages: ModelMessage[];
} {
  const cut = Math.max(1, messages.length - RECENT);
  // A result may not be parted from its call.
  const start = messages[cut]?.role === 'tool' ? cut - 1 : cut;
  return { messages: [...messages.slice(0, 1), ...messages.slice(Math.max(1, start))] };
}
