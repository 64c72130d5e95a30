import { suggest } from '../../../core/errors.ts';
import type { Message, Role, ToolCall } from '../../../core/message.ts';
import { type Fields, isFields, type Path, scalarText } from '../../values.ts';
import { readCallUsage, readTime } from '../call-facts.ts';
import type { ImportLog } from '../importer.ts';
import { contentText, isPart } from './content.ts';

const ROLES = new Map<string, Role>([
  ['system', 'system'],
  ['developer', 'system'],
  ['user', 'user'],
  ['assistant', 'assistant'],
  ['tool', 'tool'],
  ['function', 'tool'],
]);
const TIME_KEYS = ['at', 'timestamp', 'created_at', 'created'];
const REPLY_KEYS = ['usage', 'model'];
const READ_KEYS = new Set(
  'role content refusal tool_calls function_call tool_call_id tool_call_ids tag'
    .split(' ')
    .concat(TIME_KEYS),
);

/** Reads one message. A call or result that has no id is given one when the history is repaired. */
export function readOpenAiMessage(raw: unknown, path: Path, log: ImportLog): Message {
  const name = `message ${String(path.at(-1))}`;
  if (!isFields(raw) || typeof raw.role !== 'string') {
    throw log.refuse(path, `${name} has no role.`, 'Give it a `role` and `content`, or remove it.');
  }
  const role = ROLES.get(raw.role.trim().toLowerCase());
  if (!role) {
    const remedy = suggest(raw.role, [...ROLES.keys()]);
    throw log.refuse([...path, 'role'], `${name} has the unknown role "${raw.role}".`, remedy);
  }
  const calls = [raw.tool_calls ?? [], raw.function_call ?? []].flat();
  const unread = Object.keys(raw).filter(
    (key) =>
      !READ_KEYS.has(key) &&
      hasValue(raw[key]) &&
      !(key === 'name' && role === 'tool') &&
      !(REPLY_KEYS.includes(key) && role === 'assistant'),
  );
  if (!('content' in raw) && calls.length === 0 && !raw.refusal && unread.length > 0) {
    const cause = `${name} has no \`content\`, only \`${unread.join('`, `')}\`.`;
    throw log.refuse(path, cause, 'Put its text in `content`.');
  }
  if (calls.length > 0 && role !== 'assistant') {
    const cause = `${name} is a ${role} message that makes a tool call.`;
    throw log.refuse(path, cause, 'Move the call to an assistant message.');
  }
  for (const key of unread) log.count(`Message fields "${key}" left out`);

  const message: Message = { role, content: readContent(raw, role, log) };
  if (calls.length > 0) message.tool_calls = calls.map((call) => readCall(call, path, log));
  if (role === 'tool') {
    message.tool_call_id = scalarText(raw.tool_call_id ?? [raw.tool_call_ids].flat()[0]) ?? '';
  }
  const usage = role === 'assistant' ? readCallUsage(raw.usage, log) : undefined;
  if (usage) message.usage = usage;
  return { ...message, ...readMarks(raw, log) };
}

function hasValue(value: unknown): boolean {
  return value != null && value !== '' && !(Array.isArray(value) && value.length === 0);
}

function readContent({ content, refusal }: Fields, role: Role, log: ImportLog): string | null {
  if (role !== 'tool') return contentText(content ?? refusal, log);
  if (content == null) return '';
  if ([content].flat().some(isPart)) return contentText(content, log);
  return scalarText(content) ?? JSON.stringify(content);
}

function readCall(raw: unknown, path: Path, log: ImportLog): ToolCall {
  const call = isFields(raw) ? (raw.function ?? raw.custom ?? raw) : undefined;
  const name = isFields(call) ? scalarText(call.name) : undefined;
  if (!isFields(raw) || !isFields(call) || !name?.trim()) {
    const cause = `message ${String(path.at(-1))} has a tool call without a name.`;
    throw log.refuse(path, cause, 'Name the tool, or remove the call.');
  }
  const given = raw.custom
    ? { input: call.input }
    : (call.arguments ?? call.input ?? call.args ?? {});
  const text = typeof given === 'string' ? given : JSON.stringify(given);
  const id = scalarText(raw.id) ?? '';
  return { id, type: 'function', function: { name, arguments: text } };
}

function readMarks(raw: Fields, log: ImportLog): Pick<Message, 'tag' | 'at'> {
  const marks: Pick<Message, 'tag' | 'at'> = {};
  const tag = scalarText(raw.tag)?.trim().toLowerCase();
  if (tag === 'preserve' || tag === 'expirable') marks.tag = tag;
  else if (hasValue(raw.tag)) log.count('Tags other than preserve and expirable left out');
  return { ...marks, ...readTime(TIME_KEYS.map((key) => raw[key]).find(hasValue), log) };
}
