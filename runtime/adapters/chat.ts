import type { Message, Role, ToolCall } from '../../core/message.ts';
import { type Content, editContent, estimate, isCall, readContent } from '../../core/parts.ts';
import { type Dialect, type Edit, editCalls } from '../dialect.ts';

/** OpenAI's custom tools take plain text, under other names. */
type Call = Partial<ToolCall> & { id: string; custom?: { name: string; input: string } };

export interface Chat extends Omit<Message, 'role' | 'content' | 'tool_calls'> {
  role: string;
  content?: Content;
  tool_calls?: Call[] | null;
  reasoning_content?: unknown;
}

const ROLES = new Map<unknown, Role>([
  ['system', 'system'],
  ['developer', 'system'],
  ['user', 'user'],
  ['assistant', 'assistant'],
  ['tool', 'tool'],
]);

function readCall({ id, function: call, custom }: Call): ToolCall {
  const [name, text] = [call?.name ?? custom?.name, call?.arguments ?? custom?.input];
  if (typeof name !== 'string' || typeof text !== 'string')
    throw new Error('a tool call needs a name, and its arguments as JSON text');
  return { id, type: 'function', function: { name, arguments: text } };
}

function checkContent(content: unknown): void {
  if (typeof content === 'string' || content == null) return;
  if (!Array.isArray(content) || content.some((part) => typeof part?.type !== 'string'))
    throw new Error('its content is neither text nor a list of parts');
  const foreign = content.find((part) => isCall(part) || /^tool[-_]result$/.test(part.type));
  if (foreign) throw new Error(`a part of type "${foreign.type}" is from another API`);
}

/** Only the fields that every vendor takes. */
export function plain({ role, content, tool_calls, tool_call_id }: Message): Chat {
  return {
    role,
    content,
    ...(tool_calls && { tool_calls }),
    ...(tool_call_id && { tool_call_id }),
  };
}

/** OpenAI's chat messages, which are ours but for their parts. */
export const chatDialect: Dialect<Chat> = {
  read(given) {
    const role = ROLES.get(given?.role);
    if (!role) throw new Error(`its role cannot be ${JSON.stringify(given?.role)}`);
    const { content, tool_calls, tool_call_id, tag, at, opaque, reasoning_content } = given;
    checkContent(content);
    const { content: text, attached, media } = readContent(content);
    const message: Message = { role, content: text };
    if (tool_calls?.length) message.tool_calls = tool_calls.map(readCall);
    if (tool_call_id != null) message.tool_call_id = tool_call_id;
    if (tag) message.tag = tag;
    if (at) message.at = at;
    if (media) message.media = media;
    if (opaque) message.opaque = opaque;
    if (attached !== undefined || reasoning_content)
      message.attached = (attached ?? 0) + estimate(reasoning_content);
    return [message];
  },

  edit({ tool_calls: given, opaque, ...message }, edits) {
    const { from, to } = edits[0] as Required<Edit>;
    const tool_calls = given?.flatMap(
      editCalls<Call>({ from, to }, (call, { name, arguments: text }) =>
        call.custom
          ? { ...call, custom: { ...call.custom, name, input: text } }
          : { ...call, function: { ...call.function, name, arguments: text } },
      ),
    );
    return {
      ...message,
      content: editContent(message.content, from, to),
      ...(tool_calls?.length && { tool_calls }),
      ...(to.opaque && { opaque }),
    };
  },

  create: plain,
};
