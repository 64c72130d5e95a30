import type { Message } from '../../../core/message.ts';
import { type Fields, type Path, scalarText } from '../../values.ts';
import { fieldsOf, kindOf, responseOf } from '../call-facts.ts';
import { type ChatLog, findChatLogs, readChatLog } from '../containers/chat-logs.ts';
import type { Conversation, Entry, Importer, ImportLog } from '../importer.ts';
import { readOpenAiMessage } from '../shapes/openai-chat.ts';
import { withToolCalls } from './text-commands.ts';

const COMMAND = /```(bash|mswea_bash_command)\s*\n.*?\n```/gs;
/** What the interactive agent writes when its user steps in. */
const FROM_USER =
  /^(Command not executed|Interrupted by user|The user added a new task|The agent wants to finish)/;

/** Commands are fenced text whose output has the role `user`, or in newer versions tool calls. */
export const miniSweAgent: Importer = {
  name: 'mini-swe-agent',
  detect: (value) => [value].flat().some(isTrajectory),
  read: (value, log) => findChatLogs(value, log).map((chat) => readTrajectory(chat, log)),
};

function isTrajectory(value: unknown): boolean {
  return kindOf(fieldsOf(value).trajectory_format).startsWith('mini-swe-agent');
}

function readTrajectory(chat: ChatLog, log: ImportLog): Conversation {
  const read = readChatLog(chat, (raw, path) => [readMessage(raw, path, chat, log)], log);
  if (!isTrajectory(chat.wrapper)) return read;
  const config = fieldsOf(fieldsOf(fieldsOf(chat.wrapper.info).config).model);
  const model = read.recorded?.model ?? scalarText(config.model_name);
  const entries = withToolCalls(read.entries, ranCommand, log);
  return { ...read, entries, ...(model && { recorded: { model, compactions: 0 } }) };
}

function readMessage(raw: unknown, path: Path, chat: ChatLog, log: ImportLog): Message {
  const { extra, ...given } = fieldsOf(raw);
  const { usage, created } = responseOf({ extra });
  if (extra) log.count('Fields "extra" read for their usage, model and time alone');
  const message: Fields = {
    usage,
    ...given,
    timestamp: given.timestamp ?? fieldsOf(extra).timestamp ?? created,
  };
  if (kindOf(given.role) === 'exit') {
    // It holds the submission, which is the output of the last command.
    const before = fieldsOf(chat.messages[Number(path.at(-1)) - 1]);
    message.role = [before.tool_calls ?? []].flat().length > 0 ? 'tool' : 'user';
    log.count(`Exit messages kept as ${String(message.role)} messages`);
  }
  return readOpenAiMessage(message, path, log);
}

/** The agent runs a reply's command only if there is exactly one. Otherwise it sends a notice. */
function ranCommand({ message: reply }: Entry, { message: next }: Entry): boolean {
  const text = next.content ?? '';
  if (/^<(returncode|exception)>/.test(text)) return true;
  return reply.content?.match(COMMAND)?.length === 1 && !FROM_USER.test(text);
}
