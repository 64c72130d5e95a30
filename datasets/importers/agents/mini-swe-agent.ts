import type { Message } from '../../../core/message.ts';
import type { OtherCall } from '../../../core/records/recorded.ts';
import type { Fields, Path } from '../../values.ts';
import { fieldsOf, kindOf, readCallUsage, readTime, responseOf } from '../call-facts.ts';
import { type ChatLog, findChatLogs, readChatLog } from '../containers/chat-logs.ts';
import { unlessDamaged } from '../damage.ts';
import type { Conversation, Entry, Importer, ImportLog } from '../importer.ts';
import { readMessages } from '../shapes/index.ts';
import { readOpenAiMessage } from '../shapes/openai-chat.ts';
import { isItem } from '../shapes/responses.ts';
import { nameOf } from './fields.ts';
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
  let last: Message | undefined;
  const read = readChatLog(
    chat,
    (raw, path) => {
      const messages = unlessDamaged(() => readRecord(fieldsOf(raw), { path, last }, log), log);
      last = messages.at(-1);
      return messages;
    },
    log,
  );
  if (!isTrajectory(chat.wrapper)) return read;
  const config = fieldsOf(fieldsOf(fieldsOf(chat.wrapper.info).config).model);
  const model = nameOf(read.recorded?.model) ?? nameOf(config.model_name);
  const entries = withToolCalls(read.entries, ranCommand, log);
  const otherCalls = entries.flatMap(({ message, source }, before) =>
    message.role === 'user' ? rejectedCall(chat.messages[source ?? -1], before, log) : [],
  );
  return { ...read, entries, otherCalls, recorded: model ? { model, compactions: 0 } : undefined };
}

function readRecord(
  { extra, ...given }: Fields,
  { path, last }: { path: Path; last?: Message },
  log: ImportLog,
): Message[] {
  if (extra) log.count('Fields "extra" read for their usage, model and time alone');
  const isResponse =
    given.object === 'response' || (!given.role && !given.type && 'output' in given);
  const response = isResponse ? given : responseOf({ extra });
  const timestamp = given.timestamp ?? fieldsOf(extra).timestamp ?? response.created;
  const model = nameOf(response.model ?? given.model);
  if (isResponse || isItem(given)) {
    const items = isResponse ? [given.output ?? []].flat() : [given];
    const messages = readMessages(items, path, log).map(({ message }) => message);
    const time = readTime(timestamp ?? given.created_at, log);
    // A response that holds nothing is billed all the same.
    if (isResponse && messages[0]?.role !== 'assistant')
      messages.unshift({ role: 'assistant', content: null });
    const usage = isResponse ? readCallUsage(given.usage, log) : undefined;
    const facts = { ...(usage && { usage }), ...(model && { model }) };
    return messages.map((message, at) => ({ ...message, ...time, ...(at === 0 && facts) }));
  }
  const isReply = kindOf(given.role) === 'assistant';
  const raw: Fields = { ...(isReply && { usage: response.usage }), ...given, timestamp };
  if (raw.type === 'message') raw.type = undefined;
  if (kindOf(given.role) === 'exit') {
    // It holds the submission, which is the output of the last command.
    raw.role = last?.tool_calls ? 'tool' : 'user';
    log.count(`Exit messages kept as ${String(raw.role)} messages`);
  }
  return [{ ...readOpenAiMessage(raw, path, log), ...(isReply && model && { model }) }];
}

/** Newer versions drop a reply that they cannot parse, and keep its response in their notice. */
function rejectedCall(notice: unknown, before: number, log: ImportLog): OtherCall[] {
  const response = responseOf(fieldsOf(notice));
  const usage = readCallUsage(response.usage, log);
  if (!usage) return [];
  const time = readTime(response.created ?? response.created_at, log);
  return [{ kind: 'abandoned', before, model: nameOf(response.model), ...time, usage }];
}

/** The agent runs a reply's command only if there is exactly one. Otherwise it sends a notice. */
function ranCommand({ message: reply }: Entry, { message: next }: Entry): boolean {
  const text = next.content ?? '';
  if (/^<(returncode|exception)>/.test(text)) return true;
  return reply.content?.match(COMMAND)?.length === 1 && !FROM_USER.test(text);
}
