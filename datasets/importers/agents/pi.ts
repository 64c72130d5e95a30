import type { Message } from '../../../core/message.ts';
import { toolCall } from '../../../models/backend.ts';
import { type Fields, isFields, type Path, plain, scalarText } from '../../values.ts';
import { fieldsOf, kindOf, readCallUsage, readTime } from '../call-facts.ts';
import type { Conversation, Entry, Importer, ImportLog } from '../importer.ts';
import { contentText } from '../shapes/content.ts';
import { readOpenAiMessage } from '../shapes/openai-chat.ts';

/** Sessions of the pi coding agent: a list of records, or in newer versions a tree of them. */
export const pi: Importer = {
  name: 'pi',
  detect: (value) => [value].flat().some(isOwnLine),
  read: (value, log) => [readSession([value].flat().map(fieldsOf), log)],
};

function isOwnLine(line: unknown): boolean {
  const { type, message } = fieldsOf(line);
  return kindOf(type) === 'message' && isFields(message) && 'role' in message;
}

function readSession(records: readonly Fields[], log: ImportLog): Conversation {
  const entries: Entry[] = [];
  const recorded: NonNullable<Conversation['recorded']> = { compactions: 0 };
  const branch = lastBranch(records, log);
  for (const [source, record] of records.entries()) {
    const type = kindOf(record.type);
    const raw = type === 'message' ? fieldsOf(record.message) : record;
    const role = type === 'message' ? kindOf(raw.role) : type;
    if (type === 'session') continue;
    if (!branch.has(source)) log.count('Records on abandoned branches skipped');
    else if (role === 'compaction' || role === 'compactionsummary') {
      log.count('Compaction summaries skipped, and the history before them kept');
      recorded.compactions++;
    } else if (['message', 'custom_message', 'branch_summary'].includes(type)) {
      const time = readTime(record.timestamp ?? raw.timestamp, log);
      for (const message of readMessage(role, raw, [source], log)) {
        entries.push({ message: { ...message, ...time }, source });
        const model = scalarText(raw.model);
        if (model && (message.usage || !recorded.model)) recorded.model = model;
      }
    } else log.count(`Records of type ${type || 'none'} skipped`);
  }
  return { tools: [], entries, recorded };
}

/** The indexes of the records that lead to the last one, which is where pi itself resumes. */
function lastBranch(records: readonly Fields[], log: ImportLog): Set<number> {
  const seen = new Map<string | undefined, number>();
  const parents = records.map(({ id, parentId }, index) => {
    const parent = parentId == null ? undefined : seen.get(scalarText(parentId));
    seen.set(scalarText(id), index);
    if (parentId === null) return undefined;
    if (parentId !== undefined && parent === undefined) {
      log.count('Records with a missing parent joined to the one before');
    }
    return parent ?? (index > 0 ? index - 1 : undefined);
  });
  const branch = new Set<number>();
  for (let at: number | undefined = records.length - 1; at !== undefined; at = parents[at]) {
    branch.add(at);
  }
  return branch;
}

function readMessage(role: string, raw: Fields, path: Path, log: ImportLog): Message[] {
  switch (role) {
    case 'assistant':
      return [readReply(raw, path, log)];
    case 'toolresult': {
      if (raw.isError === true) log.count('Failed tool results kept without their is_error flag');
      const tool_call_id = scalarText(raw.toolCallId) ?? '';
      return [{ role: 'tool', content: contentText(raw.content, log) ?? '', tool_call_id }];
    }
    case 'bashexecution':
      return readCommand(raw, path, log);
    case 'custom':
    case 'custom_message':
    case 'hookmessage':
    case 'branch_summary':
    case 'branchsummary':
      log.count('Extension messages and branch summaries kept as user messages');
      return [{ role: 'user', content: contentText(raw.content ?? raw.summary, log) }];
    default:
      return [readOpenAiMessage({ role: raw.role, content: raw.content }, path, log)];
  }
}

function readReply(raw: Fields, path: Path, log: ImportLog): Message {
  const blocks: unknown[] = [raw.content ?? []].flat();
  const ofType = (type: string): unknown[] =>
    blocks.filter((block) => kindOf(fieldsOf(block).type) === type);
  const tool_calls = ofType('toolcall');
  const thinking = ofType('thinking');
  const content = blocks.filter((block) => ![...tool_calls, ...thinking].includes(block));
  const reply = readOpenAiMessage({ role: 'assistant', content, tool_calls }, path, log);
  if (['aborted', 'error'].includes(kindOf(raw.stopReason))) {
    log.count('Aborted or failed replies read as far as they got');
  }
  if (thinking.length > 0) {
    reply.opaque = { vendor: scalarText(raw.provider) ?? 'pi', blocks: plain(thinking) };
  }
  const usage = readCallUsage(raw.usage, log);
  return usage ? { ...reply, usage } : reply;
}

/** A command that the user ran. Its output is tool output, which needs a call to belong to. */
function readCommand(raw: Fields, path: Path, log: ImportLog): Message[] {
  if (raw.excludeFromContext === true) {
    log.count('Commands that the user hid from the model skipped');
    return [];
  }
  log.count('Commands that the user ran made a bash call and its result');
  const input = JSON.stringify({ command: raw.command });
  const call = toolCall(`command_${String(path[0])}`, 'bash', input);
  return [
    { role: 'assistant', content: null, tool_calls: [call] },
    { role: 'tool', content: scalarText(raw.output) ?? '', tool_call_id: call.id },
  ];
}
