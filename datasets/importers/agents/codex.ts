import type { Message, ToolCall, Usage } from '../../../core/message.ts';
import { type Fields, isFields, type Path, plain, scalarText } from '../../values.ts';
import { fieldsOf, kindOf, readCallUsage, readTime } from '../call-facts.ts';
import type { Conversation, Entry, Importer, ImportLog } from '../importer.ts';
import { contentText } from '../shapes/content.ts';
import { readOpenAiMessage } from '../shapes/openai-chat.ts';

/** Codex CLI rollouts: `{timestamp, type, payload}` lines, or the bare items of older versions. */
export const codex: Importer = {
  name: 'Codex',
  detect: (value) => isOneObject(value) || [value].flat().some(isOwnLine),
  read: (value, log) => [
    readRollout(isOneObject(value) ? [value.session, ...value.items] : [value].flat(), log),
  ],
};

interface Rollout {
  entries: Entry[];
  model?: string;
  compactions: number;
  /** The latest reply. One response is several items, which join it while it is `open`. */
  reply?: Message;
  open: boolean;
  /** Some versions log each call's usage before its items, where it waits. */
  usageFirst?: boolean;
  waiting?: Usage;
  total?: string;
}

interface Line {
  item: Fields;
  time: unknown;
  source: number;
}

function isOneObject(value: unknown): value is { session: Fields; items: unknown[] } {
  return isFields(value) && isHeader(value.session) && Array.isArray(value.items);
}

function isHeader(line: unknown): boolean {
  if (!isFields(line) || 'type' in line || 'role' in line || 'messages' in line) return false;
  return ['id', 'timestamp', 'instructions'].every((key) => key in line);
}

function isOwnLine(line: unknown): boolean {
  const { type, payload, record_type } = fieldsOf(line);
  if (record_type === 'state' || isHeader(line)) return true;
  return isFields(payload) && ['session_meta', 'response_item'].includes(kindOf(type));
}

function readRollout(lines: readonly unknown[], log: ImportLog): Conversation {
  const rollout: Rollout = { entries: [], compactions: 0, open: false };
  for (const [source, raw] of lines.entries()) {
    const record = fieldsOf(raw);
    const item = isFields(record.payload) ? record.payload : record;
    const line = { item, time: record.timestamp, source };
    const bare = item === record && ('type' in record || 'role' in record);
    const type = isHeader(record) ? 'session_meta' : bare ? 'response_item' : kindOf(record.type);
    if (type === 'response_item') readItem(line, rollout, log);
    else if (type === 'session_meta') readHeader(line, rollout, log);
    else if (type === 'turn_context') rollout.model = scalarText(item.model) ?? rollout.model;
    else if (type === 'compacted') skipCompaction(item, rollout, log);
    else if (kindOf(item.type) === 'token_count') readTokenCount(item, rollout, log);
    else if (kindOf(item.type) === 'thread_rolled_back') {
      log.count('Rollbacks skipped, and the turns that they undid kept');
    } else log.count(`Records of type ${type || 'state'} skipped`);
  }
  const { entries, model, compactions } = rollout;
  return { tools: [], entries, recorded: { ...(model && { model }), compactions } };
}

function readHeader({ item, time, source }: Line, rollout: Rollout, log: ImportLog): void {
  const content = scalarText(fieldsOf(item.base_instructions).text ?? item.base_instructions);
  if (rollout.entries.length > 0) log.count('Repeated session headers skipped');
  else if (content) {
    rollout.entries.push({ message: { role: 'system', content, ...readTime(time, log) }, source });
  } else if (item.instructions) {
    // These are the user's own, which Codex also sends as a message.
    log.count('Instructions in the session header left out');
  }
}

function skipCompaction(item: Fields, rollout: Rollout, log: ImportLog): void {
  const { reply, entries } = rollout;
  // Where Codex writes the summary itself, the log also holds it as the last reply.
  const summary = reply === entries.at(-1)?.message && !reply?.tool_calls && reply?.content;
  if (summary && scalarText(item.message)?.endsWith(summary)) entries.pop();
  log.count('Compaction summaries skipped, and the history before them kept');
  rollout.compactions++;
  endTurn(rollout, log);
}

function endTurn(rollout: Rollout, log: ImportLog): void {
  if (rollout.waiting) log.count('Usage records without a reply left out');
  rollout.waiting = undefined;
  rollout.reply = undefined;
  rollout.open = false;
}

function readTokenCount(item: Fields, rollout: Rollout, log: ImportLog): void {
  const info = fieldsOf(item.info);
  const given = info.last_token_usage ?? ('input_tokens' in item ? item : undefined);
  const total = JSON.stringify(info.total_token_usage);
  // Each update of the rate limits repeats the last counts.
  if (!given || (total && total === rollout.total)) {
    log.count('Empty or repeated usage records skipped');
    return;
  }
  rollout.total = total;
  const usage = readCallUsage(given, log);
  if (!usage) return;
  rollout.open = false;
  rollout.usageFirst ??= rollout.entries.every(({ message }) => message.role !== 'assistant');
  if (rollout.usageFirst) {
    endTurn(rollout, log);
    rollout.waiting = usage;
  } else if (rollout.reply && !rollout.reply.usage) rollout.reply.usage = usage;
  else log.count('Usage records without a reply left out');
}

function readItem(line: Line, rollout: Rollout, log: ImportLog): void {
  const { item, time, source } = line;
  const type = kindOf(item.type) || 'message';
  if (type === 'message') {
    const { role, content } = item;
    const message = readOpenAiMessage({ role, content }, [source], log);
    if (message.role !== 'assistant') {
      endTurn(rollout, log);
      rollout.entries.push({ message: { ...message, ...readTime(time, log) }, source });
    } else if (message.content !== null) {
      const reply = openReply(line, rollout, log);
      reply.content = reply.content ? `${reply.content}\n${message.content}` : message.content;
    } else log.count('Empty messages skipped');
  } else if (type === 'reasoning') {
    const reply = openReply(line, rollout, log);
    reply.opaque ??= { vendor: 'openai', blocks: [] };
    reply.opaque.blocks.push(plain(item));
  } else if (type.endsWith('_call')) {
    const reply = openReply(line, rollout, log);
    reply.tool_calls = [...(reply.tool_calls ?? []), readCall(item, [source], log)];
  } else if (type.endsWith('_output')) {
    rollout.open = false;
    const tool_call_id = scalarText(item.call_id ?? item.id) ?? '';
    const content = outputText(item.output ?? item.tools, log);
    const message: Message = { role: 'tool', content, tool_call_id, ...readTime(time, log) };
    rollout.entries.push({ message, source });
  } else if (type.startsWith('compaction')) skipCompaction(item, rollout, log);
  else log.count(`Items of type ${type} skipped`);
}

function openReply({ time, source }: Line, rollout: Rollout, log: ImportLog): Message {
  if (rollout.open && rollout.reply) return rollout.reply;
  const message: Message = { role: 'assistant', content: null, ...readTime(time, log) };
  if (rollout.waiting) message.usage = rollout.waiting;
  rollout.entries.push({ message, source });
  rollout.waiting = undefined;
  rollout.reply = message;
  rollout.open = true;
  return message;
}

function readCall(item: Fields, path: Path, log: ImportLog): ToolCall {
  const type = kindOf(item.type).replace(/_call$/, '');
  // Built-in tools, such as `web_search_call`, are named by their type alone.
  const name = ['function', 'custom_tool'].includes(type) ? scalarText(item.name) : type;
  if (!name?.trim()) {
    throw log.refuse(path, 'this tool call has no name.', 'Name the tool, or remove the line.');
  }
  if (type === 'web_search') log.count('Web searches kept as calls, whose results Codex omits');
  const given = type === 'custom_tool' ? { input: item.input } : (item.arguments ?? item.action);
  const text = typeof given === 'string' ? given : JSON.stringify(given ?? {});
  const id = scalarText(item.call_id ?? item.id) ?? '';
  return { id, type: 'function', function: { name, arguments: text } };
}

function outputText(output: unknown, log: ImportLog): string {
  if (!isFields(output)) return contentText(output, log) ?? '';
  return scalarText(output.content) ?? JSON.stringify(output);
}
