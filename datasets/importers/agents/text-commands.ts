import { toolCall } from '../../../models/backend.ts';
import type { Entry, ImportLog } from '../importer.ts';

/**
 * For agents that write commands in their text and get the output as a `user` message, which no
 * preset would clear. Makes each such pair a call and its result, and changes no text.
 */
export function withToolCalls(
  entries: readonly Entry[],
  ranCommand: (reply: Entry, next: Entry) => boolean,
  log: ImportLog,
): Entry[] {
  const isPair = (index: number): boolean => {
    const [reply, next] = [entries[index], entries[index + 1]];
    if (reply?.message.role !== 'assistant' || next?.message.role !== 'user') return false;
    return !reply.message.tool_calls && ranCommand(reply, next);
  };
  return entries.map(({ message, source }, index): Entry => {
    if (isPair(index)) {
      // The command is already in the text, and would otherwise be counted twice.
      const call = toolCall(`call_${index}`, 'bash', '{}');
      return { message: { ...message, tool_calls: [call] }, source };
    }
    if (!isPair(index - 1)) return { message, source };
    log.count('Command outputs made results of a bash call');
    const content = message.content ?? '';
    const tool_call_id = `call_${index - 1}`;
    return { message: { ...message, role: 'tool', content, tool_call_id }, source };
  });
}
