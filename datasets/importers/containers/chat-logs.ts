import { type Fields, isFields, type Path, scalarText } from '../../values.ts';
import { fieldsOf, kindOf, responseOf } from '../call-facts.ts';
import { readEach } from '../damage.ts';
import type { Conversation, Entry, Importer, ImportLog } from '../importer.ts';
import { isAnthropic } from '../shapes/anthropic-messages.ts';
import { readSystem, SYSTEM_KEYS } from '../shapes/bodies.ts';
import { isMessage, readMessages, SHAPE_NAMES, shapeOf } from '../shapes/index.ts';
import { listOf } from '../shapes/json.ts';
import { readTools } from '../shapes/tools.ts';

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
const READ_KEYS = [
  ...ID_KEYS,
  ...SYSTEM_KEYS,
  'model',
  'modelId',
  'tools',
  'functions',
  'toolConfig',
];

function isMessageList(value: unknown): value is unknown[] {
  if (!Array.isArray(value)) return false;
  if (value.some((item) => isFields(item) && 'role' in item)) return true;
  // Any log may have a record or two that looks like a message without a role.
  return value.filter(isMessage).length > value.length / 2;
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
  const isRead = (name: string): boolean =>
    READ_KEYS.includes(name) &&
    (name !== 'instructions' ||
      takesInstructions({ key: only, messages: listOf(value[only ?? '']) }));
  const unread = keys.filter((name) => !holders.includes(name) && !(direct && isRead(name)));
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
  const entries = chat.messages.flatMap((raw, source) =>
    readMessage(raw, [...listPath(chat), source], log).map((message) => ({ message, source })),
  );
  return conversationOf(chat, entries, log);
}

const listPath = ({ path, key }: ChatLog): Path => (key === undefined ? path : [...path, key]);

function conversationOf(chat: ChatLog, read: Entry[], log: ImportLog): Conversation {
  const { wrapper, messages, path } = chat;
  // Beside other chats, `instructions` may as well be a data set's, to those who labelled it.
  const sent = takesInstructions(chat) ? wrapper : { ...wrapper, instructions: undefined };
  const entries = [...readSystem(sent, path, log), ...read];
  const tools = readTools(wrapper, messages, path, log);
  const id = ID_KEYS.map((name) => scalarText(wrapper[name])).find((text) => text?.trim());
  const named = [wrapper, ...messages.map(fieldsOf)]
    .map((given) => scalarText(given.model ?? given.modelId ?? responseOf(given).model))
    .findLast(Boolean);
  const model = named ?? read.findLast(({ message }) => message.model)?.message.model;
  const edits = messages.flatMap((raw, index) => {
    if (kindOf(fieldsOf(raw).type) !== 'compaction') return [];
    const before = entries.findLastIndex(({ source }) => (source ?? -1) < index) + 1;
    return [{ kind: 'compaction' as const, before }];
  });
  // The server holds what came before.
  const partial = Boolean(wrapper.previous_response_id);
  if (!model && !partial && edits.length === 0) return { id, tools, entries };
  const recorded = {
    ...(model && { model }),
    compactions: edits.length,
    ...(partial && { partial }),
  };
  return { id, tools, entries, recorded, edits };
}

function takesInstructions({ key, messages }: Pick<ChatLog, 'key' | 'messages'>): boolean {
  return key === 'input' || shapeOfAll(messages) !== undefined;
}

const shapes = new WeakMap<unknown[], string | undefined>();

/** The first shape that shows in a list. It is remembered, since every importer below asks. */
function shapeOfAll(messages: unknown[]): string | undefined {
  if (!shapes.has(messages)) shapes.set(messages, shapeOf(messages.find(shapeOf)));
  return shapes.get(messages);
}

/** All read alike. They differ in the name that the user is told. */
export const chatLogs: readonly Importer[] = [
  ...SHAPE_NAMES.map((name) => importerOf(name, ({ messages }) => shapeOfAll(messages) === name)),
  importerOf('Anthropic Messages', ({ wrapper, messages }) => isAnthropic(wrapper, messages)),
  importerOf('OpenAI chat', () => true),
];

function importerOf(name: string, fits: (chat: ChatLog) => boolean): Importer {
  return { name, detect: (value) => findChatLogs(value).some(fits), read: readAll };
}

function readAll(value: unknown, log: ImportLog): Conversation[] {
  const read = (chat: ChatLog): Conversation =>
    conversationOf(chat, readMessages(chat.messages, listPath(chat), log), log);
  return readEach(findChatLogs(value, log), read, log);
}
