import { fingerprint } from '../core/io/files.ts';
import type { Message, Tool } from '../core/message.ts';

export interface WireTool {
  name: string;
  description?: string;
  parameters: { type: 'object'; [keyword: string]: unknown };
}

/** A name that every vendor accepts. Logs hold others, such as `functions.bash`. */
export function wireName(name: string): string {
  if (/^[\w-]{1,64}$/.test(name)) return name;
  return `${name.replace(/[^\w-]/g, '_').slice(0, 55)}_${fingerprint(name).slice(0, 8)}`;
}

export function calledNames(messages: readonly Message[]): string[] {
  const calls = messages.flatMap((message) => message.tool_calls ?? []);
  return [...new Set(calls.map((call) => call.function.name))];
}

export function wireTools(tools: readonly Tool[]): WireTool[] {
  const byName = new Map(tools.map(({ function: tool }) => [tool.name, tool]));
  return [...byName.values()].map(({ name, description, parameters }) => ({
    name: wireName(name),
    ...(description && { description }),
    parameters: { properties: {}, ...parameters, type: 'object' },
  }));
}

/** Definitions for the tools that a history calls, for logs that were saved without them. */
export function toolsOfHistory(messages: readonly Message[]): Tool[] {
  return calledNames(messages).map((name) => ({ type: 'function', function: { name } }));
}

/** The text of a JSON object. Anything else is kept whole, as the value of `arguments`. */
export function wireArguments(text: string): string {
  if (!text.trim()) return '{}';
  try {
    const value: unknown = JSON.parse(text);
    if (typeof value === 'object' && value !== null && !Array.isArray(value)) return text;
  } catch {
    // Models write broken JSON, and logs keep it.
  }
  return JSON.stringify({ arguments: text });
}

/** Parses arguments so that numbers are written again as they were: a long id is not rounded. */
export function parseArguments(text: string): unknown {
  const { rawJSON } = JSON as unknown as { rawJSON(source: string): unknown };
  return JSON.parse(text, (_key, value: unknown, context?: { source?: string }) =>
    typeof value === 'number' && context?.source ? rawJSON(context.source) : value,
  );
}

/**
 * Makes call ids legal and unique, and pairs each result with its call by position. An id depends
 * only on what comes before it, so a longer history leaves the cached prefix as it was.
 */
export function withWireIds(messages: readonly Message[]): Message[] {
  const used = new Set<string>();
  let open: { recorded: string; id: string }[] = [];
  const claim = (recorded: string): string => {
    let id = recorded;
    for (let n = used.size; !/^[\w-]{1,40}$/.test(id) || used.has(id); n++) id = `call_${n}`;
    used.add(id);
    open.push({ recorded, id });
    return id;
  };
  return messages.map((message) => {
    if (message.role === 'tool') {
      const position = open.findIndex(({ recorded }) => recorded === (message.tool_call_id ?? ''));
      return { ...message, tool_call_id: open.splice(position, 1)[0]?.id };
    }
    open = [];
    if (!message.tool_calls?.length) return message;
    const tool_calls = message.tool_calls.map((call) => ({ ...call, id: claim(call.id) }));
    return { ...message, tool_calls };
  });
}
