import { type Fields, isFields } from '../../../values.ts';
import { fieldsOf } from '../../call-facts.ts';

const LINKS = ['type', 'uuid', 'parentUuid', 'isSidechain', 'agentId'];

function pick(record: Fields, keys: readonly string[]): Fields {
  const picked: Fields = {};
  for (const key of keys) if (key in record) picked[key] = record[key];
  return picked;
}

/** Most of a large log is images, progress reports and second copies of tool output. */
export function slim(record: unknown): unknown {
  if (!isFields(record)) return record;
  if (record.type === 'file-history-snapshot') return { type: record.type };
  if (!('uuid' in record && 'parentUuid' in record)) return record;
  if (record.type !== 'progress') return withoutBulk(record);
  const { type, agentId, message } = fieldsOf(record.data);
  const links = pick(record, LINKS);
  if (type !== 'agent_progress' || !isFields(message)) return links;
  const data = { type, agentId: agentId ?? record.parentToolUseID, message: withoutBulk(message) };
  return { ...links, data };
}

function withoutBulk(record: Fields): Fields {
  if (record.toolUseResult !== undefined) {
    // Only here does the main log have a sub-agent's last reply.
    const result = fieldsOf(record.toolUseResult);
    record.toolUseResult =
      result.agentId && result.usage ? pick(result, ['agentId', 'usage', 'content']) : undefined;
  }
  dropMedia(fieldsOf(record.message).content);
  for (const part of [record.rendered].flat()) dropMedia(fieldsOf(part).content);
  const { prompt, content } = fieldsOf(record.attachment);
  dropMedia(prompt);
  const { file } = fieldsOf(content);
  if (isFields(file) && 'base64' in file) file.base64 = undefined;
  return record;
}

function dropMedia(content: unknown): void {
  if (!Array.isArray(content)) return;
  for (const block of content.filter(isFields)) {
    if (block.type === 'tool_result') dropMedia(block.content);
    const isMedia = block.type === 'image' || block.type === 'document';
    if (isMedia && fieldsOf(block.source).type === 'base64') block.source = { type: 'base64' };
  }
}
