import { type Fields, isFields, scalarText } from '../../values.ts';
import { fieldsOf, kindOf } from '../call-facts.ts';
import type { ImportLog } from '../importer.ts';
import { resultText } from './content.ts';
import { listOf } from './json.ts';
import { addChunks } from './langchain-chunks.ts';
import { mediaPart, type Part, type Shape, textPart } from './shape.ts';

const KIND = /^(human|ai|system|developer|tool|function|chat|generic|remove)(?:message)?(chunk)?$/;
const CALL_BLOCK =
  /^(tool_use|(invalid_|custom_)?tool_call(_chunk)?|function_?call|input_json_delta)$/;
const OWN_BLOCK = /^(text-plain|video|media|reasoning_content|server_tool_(call_)?result)$/;

const READ_EXTRAS = ['tool_calls', 'function_call', 'refusal', 'reasoning', 'reasoning_content'];

/** LangChain's and LangGraph's messages, in Python or JavaScript, and their standard content blocks. */
export const langChain: Shape = {
  name: 'LangChain',
  wraps: (raw) => openMessage(raw) !== undefined,
  unwrap,
  owns: (part) =>
    OWN_BLOCK.test(kindOf(part.type)) ||
    (part.type === 'reasoning' &&
      ('reasoning' in part || 'summary' in part) &&
      !('details' in part)),
  readPart,
};

/** The class and the fields of a serialised constructor, a stored `{type, data}` or a plain dict. */
function openMessage(raw: Fields): { kind: string; isChunk: boolean; fields: Fields } | undefined {
  const isSerialised = 'lc' in raw && isFields(raw.kwargs);
  const name = isSerialised ? listOf(raw.id).at(-1) : (raw.type ?? listOf(raw.lc_id).at(-1));
  const [, kind, chunk] = KIND.exec(kindOf(name)) ?? [];
  const inner = isSerialised ? raw.kwargs : 'content' in raw ? raw : (raw.data ?? raw);
  if (!kind || !isFields(inner)) return undefined;
  if (!isSerialised && kind !== 'remove' && !('content' in inner)) return undefined;
  // A message that has a role is OpenAI's, unless it has LangChain's fields too.
  if ('role' in raw && !('additional_kwargs' in raw || 'response_metadata' in raw))
    return undefined;
  return { kind, isChunk: chunk !== undefined, fields: inner };
}

/** LangChain also takes a message as a role and a text. */
export function fromPair(raw: unknown): unknown {
  if (!Array.isArray(raw) || raw.length !== 2 || typeof raw[1] !== 'string') return raw;
  const [role, content] = raw;
  return /^(system|human|user|ai|assistant)$/.test(kindOf(role)) ? { role, content } : raw;
}

/** The messages by their index, with the chunks of a streamed reply as one. */
export function withChunksJoined(list: readonly unknown[]): Map<number, unknown> {
  const joined = new Map<number, unknown>();
  let last: { index: number; fields: Fields } | undefined;
  for (const [index, raw] of list.entries()) {
    const { kind, isChunk, fields } = openMessage(fieldsOf(raw)) ?? {};
    if (kind !== 'ai' || !isChunk || !fields) last = undefined;
    else if (last && (!fields.id || !last.fields.id || fields.id === last.fields.id)) {
      last.fields = addChunks(last.fields, fields);
    } else last = { index, fields };
    joined.set(last?.index ?? index, last ? { type: 'ai', data: last.fields } : raw);
  }
  return joined;
}

function unwrap(raw: Fields, log: ImportLog): Fields | undefined {
  const { kind, fields = {} } = openMessage(raw) ?? {};
  const content = fields.content ?? fields.content_blocks ?? fields.contentBlocks ?? null;
  if (kind === 'remove') return void log.count('Orders to remove a message skipped');
  const extras = Object.entries(fieldsOf(fields.additional_kwargs));
  if (extras.some(([key, value]) => value && !key.startsWith('__') && !READ_EXTRAS.includes(key))) {
    log.count('Message fields "additional_kwargs" left out');
  }
  if (kind === 'ai') return replyOf({ ...fields, content }, log);
  if (kind !== 'tool' && kind !== 'function') {
    return {
      role: kind === 'chat' || kind === 'generic' ? fields.role : kind,
      content,
      name: fields.name,
    };
  }
  if (fields.artifact != null) log.count('Tool artifacts, which no model reads, left out');
  if (fields.status === 'error') log.count('Failed tool results kept without their is_error flag');
  return { role: 'tool', content: resultText(content, log), tool_call_id: fields.tool_call_id };
}

function replyOf(fields: Fields, log: ImportLog): Fields {
  const extra = fieldsOf(fields.additional_kwargs);
  const meta = fieldsOf(fields.response_metadata);
  const parsed = [...listOf(fields.tool_calls), ...listOf(fields.invalid_tool_calls)];
  const sources = [
    parsed,
    fields.tool_call_chunks,
    extra.tool_calls,
    [extra.function_call ?? []].flat(),
  ];
  const tool_calls = (sources.map(listOf).find((calls) => calls.length > 0) ?? []).filter(
    (call) => {
      const { name, function: nested } = fieldsOf(call);
      if (!name && !nested) log.count('Tool calls that were cut off skipped');
      return name || nested;
    },
  );
  const ids = new Set(tool_calls.map((call) => scalarText(fieldsOf(call).id)));
  const isRepeat = (given: unknown): boolean => {
    const block = fieldsOf(given);
    const id = scalarText(block.call_id ?? block.id);
    const isCall = CALL_BLOCK.test(kindOf(block.type)) || 'functionCall' in block;
    return isCall && ids.size > 0 && (!id || ids.has(id));
  };
  const blocks = [fields.content || extra.refusal || []]
    .flat()
    .map((block) => (fieldsOf(block).type === 'non_standard' ? fieldsOf(block).value : block))
    .filter((block) => !isRepeat(block));
  const id = scalarText(fields.id);
  const reasoning = extra.reasoning_content || extra.reasoning;
  return {
    role: 'assistant',
    content: reasoning ? [{ type: 'reasoning', reasoning }, ...blocks] : blocks,
    tool_calls,
    usage:
      fields.usage_metadata ??
      meta.token_usage ??
      meta.usage ??
      meta.tokenUsage ??
      meta.usage_metadata,
    name: fields.name,
    // A thread's forks and checkpoints repeat its replies. A short id may be a counter.
    callId: id && id.length >= 20 ? `${id} ${JSON.stringify(fields.usage_metadata)}` : undefined,
    model: meta.model_name ?? meta.model ?? meta.model_id,
  };
}

function readPart(part: Fields, log: ImportLog): Part[] {
  const type = kindOf(part.type);
  if (type.startsWith('reasoning')) return [{ kind: 'thinking', vendor: 'langchain', block: part }];
  if (type === 'text-plain' && part.text != null) return [textPart(part.text)];
  if (type.endsWith('result')) {
    const id = part.tool_call_id ?? part.toolCallId;
    return [
      { kind: 'result', id, text: resultText(part.output, log), failed: part.status === 'error' },
    ];
  }
  return [mediaPart(part.mime_type ?? part.mimeType ?? type)];
}
