import { inputOf, type Message, type ToolCall } from '../../core/message.ts';

/** A library's call in our shape. Libraries hold arguments parsed, and send them as compact JSON. */
export function callOf(id: string, name: string, input: unknown): ToolCall {
  return { id, type: 'function', function: { name, arguments: JSON.stringify(input ?? {}) } };
}

const compact = (json: string): string => JSON.stringify(inputOf(json));

function sameCalls({ tool_calls: a = [] }: Message, { tool_calls: b = [] }: Message): boolean {
  return (
    a.length === b.length &&
    a.every(({ id, function: { name, arguments: json } }, index) => {
      const { id: otherId, function: other } = b[index] as ToolCall;
      if (id !== otherId || name !== other.name) return false;
      return json === other.arguments || compact(json) === compact(other.arguments);
    })
  );
}

const saysTheSame = (a: Message, b: Message): boolean =>
  a.role === b.role &&
  a.tool_call_id === b.tool_call_id &&
  (a.content ?? '') === (b.content ?? '') &&
  sameCalls(a, b);

/** What equal messages share. Calls and cleared results often have the same text, but seldom the same id. */
const keyOf = ({ content, tool_calls, tool_call_id }: Message): string =>
  tool_call_id ?? tool_calls?.[0]?.id ?? content ?? '';

/**
 * Swaps each message that came back from a library for the known object that says the same, since
 * the harness's caches go by identity. Equal messages are paired from the end, which trimming keeps.
 */
export function restore(returned: readonly Message[], known: readonly Message[]): Message[] {
  const restored = [...returned];
  // As long as the library has only left messages out, one pass finds them.
  let position = returned.length - 1;
  for (let index = known.length - 1; index >= 0 && position >= 0; index--) {
    const twin = known[index] as Message;
    if (saysTheSame(twin, returned[position] as Message)) restored[position--] = twin;
  }
  if (position < 0) return restored;
  const taken = new Set(restored.slice(position + 1));
  const twins = Map.groupBy(
    known.filter((message) => !taken.has(message)),
    keyOf,
  );
  for (; position >= 0; position--) {
    const message = returned[position] as Message;
    const candidates = twins.get(keyOf(message)) ?? [];
    const index = candidates.findLastIndex((twin) => saysTheSame(twin, message));
    if (index >= 0) restored[position] = candidates.splice(index, 1)[0] as Message;
  }
  return restored;
}
