import { z } from 'zod';
import { inputOf, type Message, type Tag, type ToolCall } from '../../core/message.ts';
import { systemLength } from '../cuts.ts';
import { Halt } from '../halt.ts';
import { parseMessage, type Shape, textOrParts, textPart } from './shape.ts';

const block = z.discriminatedUnion('type', [
  textPart,
  z.object({
    type: z.literal('tool_use'),
    id: z.string(),
    name: z.string(),
    input: z.record(z.string(), z.unknown()),
  }),
  z.object({
    type: z.literal('tool_result'),
    tool_use_id: z.string(),
    content: textOrParts.default(''),
  }),
]);

const message = z.object({
  role: z.enum(['system', 'user', 'assistant']),
  content: z.preprocess(
    (given) => (typeof given === 'string' ? [{ type: 'text', text: given }] : given),
    z.array(block, 'give text, or a list of blocks'),
  ),
});

/** Index 0 is the system prompt even where there is none, since the lab's code counts on it. */
function group(messages: readonly Message[]): Message[][] {
  const start = systemLength(messages);
  const groups = [messages.slice(0, start)];
  for (const next of messages.slice(start)) {
    const last = groups.at(-1);
    if (next.role === 'tool' && last?.[0]?.role === 'tool') last.push(next);
    else groups.push([next]);
  }
  return groups;
}

function write(messages: readonly Message[]): unknown {
  const [first] = messages;
  if (!first || first.role === 'system')
    return { role: 'system', content: messages.map(({ content }) => content).join('\n\n') };
  if (first.role === 'tool') {
    const content = messages.map((result) => ({
      type: 'tool_result',
      tool_use_id: result.tool_call_id,
      content: result.content ?? '',
    }));
    return { role: 'user', content };
  }
  if (!first.tool_calls?.length) return { role: first.role, content: first.content ?? '' };
  const text = first.content ? [{ type: 'text', text: first.content }] : [];
  const calls = first.tool_calls.map(({ id, function: call }) => ({
    type: 'tool_use',
    id,
    name: call.name,
    input: inputOf(call.arguments),
  }));
  return { role: first.role, content: [...text, ...calls] };
}

function read(given: unknown, place: string): Message[] {
  const { role, content } = parseMessage(message, given, place);
  const results: Message[] = [];
  const texts: string[] = [];
  const calls: ToolCall[] = [];
  for (const part of content) {
    if (part.type === 'text') texts.push(part.text);
    else if (part.type === 'tool_use') {
      const call = { name: part.name, arguments: JSON.stringify(part.input) };
      calls.push({ id: part.id, type: 'function', function: call });
    } else if (role === 'user' && texts.length === 0) {
      results.push({ role: 'tool', content: part.content, tool_call_id: part.tool_use_id });
    } else {
      const cause = `${place} has a tool_result that is not at the start of a user message`;
      throw new Halt('invalid', cause);
    }
  }
  if (results.length > 0 && results.length === content.length) return results;
  const text = texts.length > 0 ? texts.join('\n') : null;
  return [...results, { role, content: text, ...(calls.length > 0 && { tool_calls: calls }) }];
}

/** An untagged call or result follows its other half, so that no tag of ours parts the two. */
function tags(groups: readonly Message[][]): Tag[] {
  const stated = (messages: readonly Message[] = []): Tag | undefined =>
    (['preserve', 'expirable'] as const).find((name) => messages.some(({ tag }) => tag === name));
  return groups.map((messages, index) => {
    const [first] = messages;
    const other = first?.role === 'tool' ? -1 : first?.tool_calls?.length ? 1 : 0;
    return stated(messages) ?? stated(groups[index + other]) ?? (other ? 'expirable' : 'preserve');
  });
}

/** Anthropic's Messages, with the system prompt at index 0, as the lab's files have them. */
export const anthropicShape: Shape = { group, write, read, tags };
