import type { Message, ToolCall } from '../../../core/message.ts';
import { type Fields, isFields, type Path, plain, scalarText } from '../../values.ts';
import { kindOf } from '../call-facts.ts';
import type { ImportLog } from '../importer.ts';
import { contentText } from './content.ts';
import { readOpenAiMessage } from './openai-chat.ts';

const OTHER_ITEMS = /^(compaction\w*|item_reference|mcp_(list_tools|approval_\w+))$/;
const TOOL_ITEMS =
  /^(function|(custom|hosted)_tool|(web|file|tool)_search|computer|code_interpreter|image_generation|(local_)?shell|apply_patch|mcp)_(call|output)/;

const isOutput = (type: string): boolean =>
  type.endsWith('_output') || type === 'function_call_result';

/** Whether this is an item of OpenAI's Responses API other than a message. */
export function isItem(raw: Fields): boolean {
  const type = kindOf(raw.type);
  if (type === 'additional_tools') return true;
  if ('role' in raw) return false;
  // The AI SDK's and OpenTelemetry's parts of this type hold a string.
  if (type === 'reasoning') return typeof (raw.text ?? raw.content ?? raw.reasoning) !== 'string';
  return OTHER_ITEMS.test(type) || (TOOL_ITEMS.test(type) && Object.keys(raw).length > 1);
}

/** The tool of a result that the server gave within one response, which therefore goes on after it. */
export function serverToolOf(item: Fields): string | undefined {
  const type = kindOf(item.type);
  const byServer = item.execution === 'server' || type.endsWith('_call');
  return byServer ? type.replace(/(_call)?(_output)?$/, '') : undefined;
}

/**
 * Reads one item. One response is several, so an assistant message here is a piece of a reply, for
 * `addToReply`. A tool that the server ran gives its call and its result; what is skipped, nothing.
 */
export function readItem(item: Fields, path: Path, log: ImportLog): Message[] {
  const type = kindOf(item.type) || 'message';
  if (type === 'message') {
    const message = readOpenAiMessage({ role: item.role, content: item.content }, path, log);
    if (message.role !== 'assistant') return [message];
    const phase = scalarText(item.phase)?.trim();
    if (message.content !== null) return [{ ...message, ...(phase && { phase }) }];
    log.count('Empty messages skipped');
  } else if (type === 'reasoning') {
    return [
      { role: 'assistant', content: null, opaque: { vendor: 'openai', blocks: [plain(item)] } },
    ];
  } else if (type.endsWith('_call')) {
    const call = readCall(item, path, log);
    const piece: Message = { role: 'assistant', content: null, tool_calls: [call] };
    const result = item.output ?? item.outputs ?? item.results ?? item.error;
    if (result == null) return [piece];
    return [piece, { role: 'tool', content: outputText(result, log), tool_call_id: call.id }];
  } else if (isOutput(type)) {
    // The `id` of a search that the server ran is the item's own, and names no call.
    const own = type === 'tool_search_output' ? undefined : item.id;
    const tool_call_id = scalarText(item.call_id ?? item.callId ?? own) ?? '';
    return [{ role: 'tool', content: outputText(item.output ?? item.tools, log), tool_call_id }];
  } else if (type === 'additional_tools')
    log.count('Items that add tools left out of the messages');
  else log.count(`Items of type ${type} skipped`);
  return [];
}

/** Adds the next piece of a response to the reply that it belongs to. */
export function addToReply(reply: Message, piece: Message): void {
  const { role: _role, content, opaque, tool_calls, ...marks } = piece;
  if (content !== null) reply.content = reply.content ? `${reply.content}\n${content}` : content;
  if (opaque) {
    reply.opaque ??= { vendor: opaque.vendor, blocks: [] };
    reply.opaque.blocks.push(...opaque.blocks);
  }
  if (tool_calls) reply.tool_calls = [...(reply.tool_calls ?? []), ...tool_calls];
  Object.assign(reply, marks);
}

function readCall(item: Fields, path: Path, log: ImportLog): ToolCall {
  const type = kindOf(item.type).replace(/_call$/, '');
  // Built-in tools, such as `web_search_call`, are named by their type alone.
  const name = ['function', 'custom_tool', 'mcp', 'hosted_tool'].includes(type)
    ? scalarText(item.name)
    : type;
  if (!name?.trim()) {
    throw log.refuse(path, 'this tool call has no name.', 'Name the tool, or remove the line.');
  }
  if (type === 'web_search') log.count('Web searches kept as calls, whose results the log omits');
  const { operation, actions, queries, code } = item;
  const given =
    type === 'custom_tool'
      ? { input: item.input }
      : (item.arguments ?? item.action ?? { operation, actions, queries, code });
  const text = typeof given === 'string' ? given : JSON.stringify(given);
  const id = scalarText(item.call_id ?? item.callId ?? item.id) ?? '';
  return { id, type: 'function', function: { name, arguments: text } };
}

function outputText(output: unknown, log: ImportLog): string {
  if (!isFields(output)) return contentText(output, log) ?? '';
  if (output.type === 'computer_screenshot') return contentText({ type: 'image' }, log) ?? '';
  return (
    scalarText(output.type === 'text' ? output.text : output.content) ?? JSON.stringify(output)
  );
}
