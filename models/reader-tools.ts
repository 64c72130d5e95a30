import { inputOf, type Message, type ToolCall } from '../core/message.ts';
import type { ModelRequest } from '../core/model.ts';
import { contentWords } from '../core/words.ts';

const MOST_READS = 3;

/** Follows the link, in an index or in the last thing read, whose words best match the question. */
function nextLink(
  before: readonly Message[],
  since: readonly Message[],
  question: string,
): string | undefined {
  const read = since.flatMap(({ tool_calls = [] }) =>
    tool_calls.map((call) => inputOf(call.function.arguments).id),
  );
  if (read.length >= MOST_READS) return undefined;
  const wanted = new Set(contentWords(question));
  const pages =
    since.length > 0
      ? since.slice(-1)
      : before.filter(({ content }) => content?.includes('read_chunk'));
  const links = pages.flatMap(({ content }) => [
    ...(content ?? '').matchAll(/^\[(\d[\d/a-z-]*)\] (.*)$/gm),
  ]);
  const ranked = links
    .map(([, id, words = '']) => ({
      id,
      shared: new Set(contentWords(words)).intersection(wanted).size,
    }))
    .filter(({ id, shared }) => shared > 0 && !read.includes(id));
  return ranked.sort((a, b) => b.shared - a.shared)[0]?.id;
}

/** The call that the offline reader makes before it answers, where it is offered a tool that it knows. */
export function nextCall({ messages, tools = [] }: ModelRequest): ToolCall | undefined {
  if (!tools.some((tool) => tool.function.name === 'read_chunk')) return undefined;
  const asked = messages.findLastIndex(({ role }) => role === 'user');
  const since = messages.slice(asked + 1);
  const id = nextLink(messages.slice(0, asked), since, messages[asked]?.content ?? '');
  if (!id) return undefined;
  return {
    id: `read_${since.length}`,
    type: 'function',
    function: { name: 'read_chunk', arguments: JSON.stringify({ id }) },
  };
}
