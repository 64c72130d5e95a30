import type { Message } from '../core/message.ts';

export interface Split {
  system: readonly Message[];
  older: readonly Message[];
  recent: readonly Message[];
}

export function systemLength(messages: readonly Message[]): number {
  const first = messages.findIndex((message) => message.role !== 'system');
  return first < 0 ? messages.length : first;
}

/** Where the tool results that the model has not yet read begin, with their call. */
export function unreadStart(messages: readonly Message[]): number {
  const last = messages.findLastIndex((message) => message.role === 'assistant');
  return messages[last]?.tool_calls?.length ? last : messages.length;
}

/** Cuts at `index`, or earlier where that would part a result from its call or drop it unread. */
export function splitAt(messages: readonly Message[], index: number): Split {
  const first = systemLength(messages);
  let cut = Math.max(first, Math.min(index, unreadStart(messages)));
  while (cut > first && messages[cut]?.role === 'tool') cut--;
  return {
    system: messages.slice(0, first),
    older: messages.slice(first, cut),
    recent: messages.slice(cut),
  };
}

export function splitRecent(messages: readonly Message[], count: number): Split {
  return splitAt(messages, messages.length - count);
}

/** The smallest parts that can be dropped whole: a message, or a call with its results. */
export function exchangesOf(messages: readonly Message[]): Message[][] {
  const exchanges: Message[][] = [];
  for (const message of messages) {
    const last = exchanges.at(-1);
    if (last && message.role === 'tool') last.push(message);
    else exchanges.push([message]);
  }
  return exchanges;
}

/** The name of the tool whose result is at `index`. */
export function toolNameAt(messages: readonly Message[], index: number): string | undefined {
  let caller = index;
  while (messages[caller]?.role === 'tool') caller--;
  const id = messages[index]?.tool_call_id;
  const sameId = messages[caller]?.tool_calls?.filter((call) => call.id === id);
  const earlier = messages.slice(caller + 1, index).filter((result) => result.tool_call_id === id);
  return sameId?.[earlier.length]?.function.name;
}

/** Each user message with everything up to the next. What precedes the first belongs to it. */
export function turnsOf(messages: readonly Message[]): Message[][] {
  const turns: Message[][] = [];
  let opened = false;
  for (const message of messages) {
    if (turns.length === 0 || (message.role === 'user' && opened)) turns.push([]);
    opened ||= message.role === 'user';
    turns.at(-1)?.push(message);
  }
  return turns;
}

/** Cuts before the last `count` user turns. */
export function splitTurns(messages: readonly Message[], count: number): Split {
  let cut = messages.length;
  for (let seen = 0; seen < count && cut > 0; ) if (messages[--cut]?.role === 'user') seen++;
  const earlier = messages.findIndex(({ role }) => role === 'user') < cut;
  return splitAt(messages, earlier ? cut : 0);
}
