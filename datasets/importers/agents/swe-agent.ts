import { inputOf } from '../../../core/message.ts';
import { type Fields, scalarText } from '../../values.ts';
import { fieldsOf } from '../call-facts.ts';
import { type ChatLog, findChatLogs, readChatLog } from '../containers/chat-logs.ts';
import type { Conversation, Entry, Importer, ImportLog } from '../importer.ts';
import { readOpenAiMessage } from '../shapes/openai-chat.ts';
import { withToolCalls } from './text-commands.ts';

/** Labels, and copies of what `content` and `tool_calls` hold. */
const OWN_KEYS = ['agent', 'message_type', 'thought', 'action', 'is_demo'];

/** Trajectories with or without function calling. They record usage only as a total. */
export const sweAgent: Importer = {
  name: 'SWE-agent',
  detect: (value) => findChatLogs(value).some(isTrajectory),
  read: (value, log) => findChatLogs(value, log).map((chat) => readTrajectory(chat, log)),
};

function isTrajectory({ key, wrapper, messages }: ChatLog): boolean {
  if (key === 'history' && 'trajectory' in wrapper) return true;
  return messages.map(fieldsOf).some((message) => 'thought' in message && 'action' in message);
}

function readTrajectory(chat: ChatLog, log: ImportLog): Conversation {
  const read = readChatLog(
    chat,
    (raw, path) => {
      const kept = Object.entries(fieldsOf(raw)).filter(([key]) => !OWN_KEYS.includes(key));
      return [readOpenAiMessage(Object.fromEntries(kept), path, log)];
    },
    log,
  );
  const rawOf = ({ source }: Entry): Fields => fieldsOf(chat.messages[source ?? -1]);
  const ranCommand = (reply: Entry, next: Entry): boolean => {
    const { action, content, is_demo } = rawOf(reply);
    // The task follows a demonstration's last command, and is not its output.
    if (is_demo && !rawOf(next).is_demo) return false;
    if (action !== undefined) return Boolean(scalarText(action)?.trim());
    return scalarText(content)?.includes('```') ?? false;
  };
  const entries = withToolCalls(read.entries, ranCommand, log);
  const model = modelOf(chat.wrapper);
  return { ...read, entries, ...(model && { recorded: { model, compactions: 0 } }) };
}

function modelOf({ replay_config: given }: Fields): string | undefined {
  const config = typeof given === 'string' ? inputOf(given) : fieldsOf(given);
  const name = scalarText(fieldsOf(fieldsOf(config.agent).model).name);
  return name === 'replay' ? undefined : name;
}
