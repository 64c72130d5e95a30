import { type Fields, isFields, scalarText } from '../../../values.ts';
import { fieldsOf } from '../../call-facts.ts';
import { listOf } from '../../shapes/json.ts';
import { decoded, dotted } from '../fields.ts';
import type { SpanEvent } from './otlp.ts';

/** The list that `NAME.0.*`, `NAME.1.*` and so on spell out. */
export function itemsOf(fields: Fields, name: string): Fields[] {
  const given = fields[name];
  if (Array.isArray(given)) return given.map((item) => dotted(fieldsOf(item)));
  const items = new Map<number, [string, unknown][]>();
  for (const [key, value] of Object.entries(fields)) {
    const match = key.startsWith(name) && /^\.(\d+)\.(.+)/.exec(key.slice(name.length));
    if (!match) continue;
    const [index, entry] = [Number(match[1]), [match[2], value] as [string, unknown]];
    if (!items.get(index)?.push(entry)) items.set(index, [entry]);
  }
  return [...items].sort(([a], [b]) => a - b).map(([, entries]) => Object.fromEntries(entries));
}

/** Content that an attribute could hold only as JSON text: a list of parts. */
function contentOf(raw: unknown): unknown {
  const parts = listOf(decoded(raw));
  const isPart = (part: unknown): boolean =>
    isFields(part) &&
    (/text$|^image|^tool_(use|result)$|thinking$/.test(scalarText(part.type) ?? '') ||
      (Object.keys(part).length === 1 &&
        ['text', 'toolUse', 'toolResult', 'reasoningContent'].some((key) => key in part)));
  return parts.some(isPart) ? parts : (raw ?? null);
}

/** OpenLLMetry's `gen_ai.prompt.N.*` and `gen_ai.completion.N.*`, as chat messages. */
export function numberedMessages(attributes: Fields, name: string, role: string): Fields[] {
  return itemsOf(attributes, name).map((item) => ({
    role: item.role ?? role,
    content: item.role === 'tool' ? item.content : contentOf(item.content),
    tool_call_id: item.tool_call_id,
    tool_calls: [
      ...itemsOf(item, 'tool_calls'),
      ...legacyCall(item, 'function_call.name', 'function_call.arguments'),
    ].map((call) => ({
      id: call.id,
      name: call.name ?? call['function.name'],
      arguments: call.arguments ?? call['function.arguments'],
    })),
  }));
}

function legacyCall(item: Fields, name: string, given: string): Fields[] {
  return item[name] ? [{ name: item[name], arguments: item[given] }] : [];
}

/** smolagents has roles of its own, which it sends as these. */
const ROLES = new Map([
  ['model', 'assistant'],
  ['tool-call', 'assistant'],
  ['tool-response', 'user'],
]);

/** OpenInference's `llm.input_messages.N.*` and `llm.output_messages.N.*`, as chat messages. */
export function inferenceMessages(attributes: Fields, name: string, role: string): Fields[] {
  return itemsOf(attributes, name).map((item) => {
    const parts = itemsOf(item, 'message.contents').flatMap((part): Fields[] => {
      const [type = 'text', text] = [part['message_content.type'], part['message_content.text']];
      // A call is among `tool_calls` as well.
      if (type === 'tool_use') return [];
      return [type === 'reasoning' ? { type: 'thinking', thinking: text ?? '' } : { type, text }];
    });
    const calls = itemsOf(item, 'message.tool_calls').map((call) => ({
      id: call['tool_call.id'],
      name: call['tool_call.function.name'],
      arguments: call['tool_call.function.arguments'],
    }));
    const given = scalarText(item['message.role']) ?? role;
    const content = item['message.content'];
    return {
      role: ROLES.get(given) ?? given,
      content: parts.length > 0 && !content ? parts : (content ?? null),
      tool_call_id: item['message.tool_call_id'],
      tool_calls: [
        ...calls,
        ...legacyCall(item, 'message.function_call_name', 'message.function_call_arguments_json'),
      ],
    };
  });
}

function eventMessage(fields: Fields, role: string): Fields {
  const content = contentOf(fields.content);
  const isResult = (fields.role ?? role) === 'tool';
  // Strands logs a Converse message's blocks, which name their own calls.
  if (isResult && listOf(content).some((part) => fieldsOf(part).toolResult)) {
    return { role: 'user', content };
  }
  return {
    role: fields.role ?? role,
    content,
    tool_calls: decoded(fields.tool_calls),
    ...(isResult && { tool_call_id: fields.id ?? fields.tool_call_id }),
  };
}

/** The messages of the older convention, which has an event for each. */
export function eventMessages(events: readonly SpanEvent[]): { sent: Fields[]; reply: Fields[] } {
  const sent = events.flatMap(({ name, fields }) => {
    const role = /^gen_ai\.(system|user|assistant|tool)\.message$/.exec(name)?.[1];
    return role ? [eventMessage(fields, role)] : [];
  });
  const choice = events.find(({ name }) => name === 'gen_ai.choice')?.fields;
  const message = decoded(choice?.message);
  const fields = isFields(message) ? message : { content: choice?.message };
  const reply = choice
    ? [eventMessage({ tool_calls: choice.tool_calls, ...fields }, 'assistant')]
    : [];
  // Where content is not captured, the events are still sent, with only the ids of calls.
  return sent.some(({ content }) => content) ? { sent, reply } : { sent: [], reply: [] };
}
