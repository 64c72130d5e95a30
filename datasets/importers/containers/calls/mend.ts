import type { Message } from '../../../../core/message.ts';
import type { ImportLog } from '../../importer.ts';

/** Tracers of the Responses API log each tool call of a reply as a message of its own. */
export function withWholeReplies(messages: readonly Message[]): Message[] {
  const whole: Message[] = [];
  for (const message of messages) {
    const last = whole.at(-1);
    if (last?.role === 'assistant' && message.tool_calls && !message.content) {
      const tool_calls = [...(last.tool_calls ?? []), ...message.tool_calls];
      whole[whole.length - 1] = { ...last, tool_calls };
    } else whole.push(message);
  }
  return whole;
}

/** Some log a call under its item's id, and its result under the call's. Their order still pairs them. */
export function withPairedIds(messages: readonly Message[], log: ImportLog): Message[] {
  return messages.map((message, index) => {
    const calls = message.tool_calls;
    if (!calls) return message;
    const ids: string[] = [];
    for (let at = index + 1; messages[at]?.role === 'tool'; at++) {
      ids.push(messages[at]?.tool_call_id ?? '');
    }
    const isApart = ids.every((id) => id && calls.every((call) => call.id !== id));
    if (ids.length !== calls.length || !isApart) return message;
    const tool_calls = calls.map((call, at) => {
      log.count('Tool calls paired with their results by order, as their ids differ');
      return { ...call, id: ids[at] as string };
    });
    return { ...message, tool_calls };
  });
}
