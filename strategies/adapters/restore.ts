import { inputOf, type Message, type ToolCall } from '../../core/message.ts';

/** A library's call in our shape. Libraries hold arguments parsed, and send them as compact JSON. */
export function callOf(id: string, name: string, input: unknown): ToolCall {
  return { id, type: 'function', function: { name, arguments: JSON.stringify(input ?? {}) } };
}

function callsText({ tool_calls: calls = [] }: Message): string {
  return JSON.stringify(
    calls.map(({ id, function: call }) => [id, call.name, inputOf(call.arguments)]),
  );
}

/**
 * Swaps each message that came back from a library for the known object that says the same, since
 * the harness's caches go by identity. Equal messages are paired from the end, which trimming keeps.
 */
export function restore(returned: readonly Message[], known: readonly Message[]): Message[] {
  const exact = new Set(known).intersection(new Set(returned));
  const twins = Map.groupBy(
    known.filter((message) => !exact.has(message)),
    ({ content }) => content ?? '',
  );
  const original = (message: Message): Message => {
    if (exact.has(message)) return message;
    const candidates = twins.get(message.content ?? '') ?? [];
    const index = candidates.findLastIndex(
      (twin) =>
        twin.role === message.role &&
        twin.tool_call_id === message.tool_call_id &&
        callsText(twin) === callsText(message),
    );
    return (index >= 0 && candidates.splice(index, 1)[0]) || message;
  };
  return returned.toReversed().map(original).reverse();
}
