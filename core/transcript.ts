import type { Message } from './message.ts';

const SPEAKERS = { system: 'System', user: 'User', assistant: 'Assistant', tool: 'Tool result' };

/** Messages as plain text, for a model that is to read them rather than continue them. */
export function transcriptOf(messages: readonly Message[]): string {
  return messages
    .flatMap(({ role, content, tool_calls: calls = [] }) => [
      ...(content || role === 'tool' ? [`${SPEAKERS[role]}: ${content ?? ''}`] : []),
      ...calls.map(({ function: call }) => `Assistant calls ${call.name}: ${call.arguments}`),
    ])
    .join('\n\n');
}
