import type { Tool } from '../../../core/message.ts';
import { type Fields, isFields, type Path, plain, scalarText } from '../../values.ts';
import { fieldsOf, responseOf } from '../call-facts.ts';
import type { Conversation, Entry, ImportLog } from '../importer.ts';
import { contentText } from '../shapes/content.ts';

/** A list of chat messages, and the request body or wrapper that holds it. */
export interface ChatLog {
  messages: unknown[];
  wrapper: Fields;
  /** The path of the wrapper, and the key in it that holds the messages. */
  path: Path;
  key?: string;
}

const LIST_KEYS = ['messages', 'traj', 'history', 'conversation', 'transcript', 'chat'];
const ID_KEYS = ['id', 'conversation_id', 'session_id'];
const READ_KEYS = [...ID_KEYS, 'model', 'system', 'tools', 'functions'];

function isMessageList(value: unknown): value is unknown[] {
  return Array.isArray(value) && value.some((item) => isFields(item) && 'role' in item);
}

/** Finds every conversation, however it is wrapped, and counts what lies outside them. */
export function findChatLogs(value: unknown, log?: ImportLog, path: Path = []): ChatLog[] {
  if (path.length > 5) return [];
  if (isMessageList(value)) return [{ messages: value, wrapper: {}, path }];
  if (Array.isArray(value)) {
    return value.flatMap((item, index) => {
      const found = findChatLogs(item, log, [...path, index]);
      if (found.length === 0) log?.count('Records without messages skipped');
      return found;
    });
  }
  if (!isFields(value)) return [];
  const keys = Object.keys(value);
  const key = LIST_KEYS.find((name) => isMessageList(value[name]));
  const holders = key
    ? [key]
    : keys.filter((name) => findChatLogs(value[name], undefined, [...path, name]).length > 0);
  if (holders.length === 0) return [];
  const [only] = holders;
  const direct = holders.length === 1 && only !== undefined && isMessageList(value[only]);
  // Chats under one question are a benchmark's haystack, and mean little one by one.
  if (!direct && 'question' in value) return [];
  const unread = keys.filter(
    (name) => !holders.includes(name) && !(direct && READ_KEYS.includes(name)),
  );
  if (unread.length > 0)
    log?.count(`Records with other fields left out (${unread.sort().join(', ')})`);
  if (direct) return [{ messages: value[only] as unknown[], wrapper: value, path, key: only }];
  return holders.flatMap((name) => findChatLogs(value[name], log, [...path, name]));
}

/** Turns one source message into as many of ours as it holds. */
export type MessageReader = (raw: unknown, path: Path, log: ImportLog) => Entry['message'][];

export function readChatLog(
  chat: ChatLog,
  readMessage: MessageReader,
  log: ImportLog,
): Conversation {
  const { wrapper, path, key } = chat;
  const entries: Entry[] = chat.messages.flatMap((raw, source) => {
    const at = key === undefined ? [...path, source] : [...path, key, source];
    return readMessage(raw, at, log).map((message) => ({ message, source }));
  });
  const system = contentText(wrapper.system, log);
  if (system) entries.unshift({ message: { role: 'system', content: system }, source: null });
  const tools = ['tools', 'functions'].flatMap((name) => {
    const given = wrapper[name] ?? [];
    if (Array.isArray(given)) return given.flatMap((tool) => readTool(tool, log));
    throw log.refuse([...path, name], `\`${name}\` is not a list.`, 'Give a list of tool schemas.');
  });
  const id = ID_KEYS.map((name) => scalarText(wrapper[name])).find((text) => text?.trim());
  const model = [wrapper, ...chat.messages.map(fieldsOf)]
    .map((given) => scalarText(given.model ?? responseOf(given).model))
    .findLast(Boolean);
  return { id, tools, entries, ...(model && { recorded: { model, compactions: 0 } }) };
}

/** Reads a tool schema in OpenAI's nested or flat shape, or in Anthropic's. */
export function readTool(raw: unknown, log: ImportLog): Tool[] {
  const given = isFields(raw) ? (raw.function ?? raw.custom ?? raw) : undefined;
  if (!isFields(given) || typeof given.name !== 'string' || !given.name.trim()) {
    log.count('Tools without a name skipped');
    return [];
  }
  const tool: Tool = { type: 'function', function: { name: given.name } };
  if (typeof given.description === 'string') tool.function.description = given.description;
  const parameters = given.parameters ?? given.input_schema;
  if (isFields(parameters)) tool.function.parameters = plain(parameters);
  else log.count('Tools without a schema kept by name');
  return [tool];
}
