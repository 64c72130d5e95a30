import type { Message, ToolCall } from '../../core/message.ts';
import { isFields } from '../values.ts';
import { findChatLogs, readChatLog } from './chat-logs.ts';
import type { Entry, Importer, ImportLog } from './importer.ts';
import { readOpenAiMessage } from './openai-chat.ts';

const COMMAND = /```bash\s*\n.*?\n```/gs;
/** What the interactive agent writes when its user steps in. */
const FROM_USER =
  /^(Command not executed|Interrupted by user|The user added a new task|The agent wants to finish)/;

/** Its commands are fenced text and their output has the role `user`, which no preset would clear. */
export const miniSweAgent: Importer = {
  name: 'mini-swe-agent',
  detect: (value) => [value].flat().some(isTrajectory),
  read: (value, log) =>
    findChatLogs(value, log).map((chat) => {
      const read = readChatLog(chat, (raw, path) => [readOpenAiMessage(raw, path, log)], log);
      return isTrajectory(chat.wrapper)
        ? { ...read, entries: withToolCalls(read.entries, log) }
        : read;
    }),
};

function isTrajectory(value: unknown): boolean {
  return isFields(value) && value.trajectory_format === 'mini-swe-agent-1';
}

/** The agent runs a reply's command only if there is exactly one. Otherwise it sends a notice. */
function isOutputOf(reply: Message | undefined, next: Message | undefined): boolean {
  if (reply?.role !== 'assistant' || reply.tool_calls || next?.role !== 'user') return false;
  const text = next.content ?? '';
  if (text.startsWith('<returncode>')) return true;
  return reply.content?.match(COMMAND)?.length === 1 && !FROM_USER.test(text);
}

function withToolCalls(entries: readonly Entry[], log: ImportLog): Entry[] {
  return entries.map(({ message, source }, index): Entry => {
    if (isOutputOf(message, entries[index + 1]?.message)) {
      // The command is already in the text, and would otherwise be counted twice.
      const call: ToolCall = {
        id: `call_${index}`,
        type: 'function',
        function: { name: 'bash', arguments: '{}' },
      };
      return { message: { ...message, tool_calls: [call] }, source };
    }
    if (!isOutputOf(entries[index - 1]?.message, message)) return { message, source };
    log.count('Command outputs made results of a bash call');
    return { message: { ...message, role: 'tool', tool_call_id: `call_${index - 1}` }, source };
  });
}
