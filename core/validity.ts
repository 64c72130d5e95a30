import { isEmpty, type Message } from './message.ts';

export interface RequestFault {
  /** Indexes of the messages at fault. */
  messages: number[];
  cause: string;
}

/**
 * Finds the first reason why a vendor would refuse these messages as history. Calls and results
 * are paired by position, so an id may be used again later in the conversation.
 */
export function historyFault(messages: readonly Message[]): RequestFault | undefined {
  let caller = 0;
  let open: string[] = [];
  const unanswered = (): RequestFault => ({
    messages: [caller],
    cause: `tool call "${open[0]}" has no result directly after it`,
  });
  for (let index = 0; index < messages.length; index++) {
    const message = messages[index] as Message;
    if (message.role === 'tool') {
      const position = open.indexOf(message.tool_call_id ?? '');
      if (position < 0) {
        const cause = `tool result "${message.tool_call_id}" does not follow a call with that id`;
        return { messages: [index], cause };
      }
      open.splice(position, 1);
      continue;
    }
    if (open.length > 0) return unanswered();
    if (isEmpty(message))
      return { messages: [index], cause: `the ${message.role} message is empty` };
    if (!message.tool_calls?.length) continue;
    if (message.role !== 'assistant') {
      return { messages: [index], cause: `a ${message.role} message makes a tool call` };
    }
    caller = index;
    open = message.tool_calls.map((call) => call.id);
  }
  return open.length > 0 ? unanswered() : undefined;
}

/** Why a strategy's output cannot be sent. `newest` is the last message of its input. */
export function requestFault(
  request: readonly Message[],
  newest: Message | undefined,
): string | undefined {
  const fault = historyFault(request);
  if (fault) return `${fault.cause} (message ${fault.messages.join(', ')} of its output)`;
  const last = request.at(-1)?.role;
  const answerable = last === 'user' || last === 'tool' || last === newest?.role;
  return answerable ? undefined : 'the request does not end with a user message or a tool result';
}
