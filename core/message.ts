/** Token counts of one call. `input` is the whole prompt, cache reads and writes included. */
export interface Usage {
  input: number;
  output: number;
  /** Absent where the server does not say, which is not the same as 0. */
  cacheRead?: number;
  cacheWrite?: number;
  /** The part of `cacheWrite` that went to the vendor's longer-lived cache. */
  cacheWriteLong?: number;
}

export type Role = 'system' | 'user' | 'assistant' | 'tool';
export type Tag = 'preserve' | 'expirable';

export interface ToolCall {
  id: string;
  type: 'function';
  /** `arguments` is JSON text, as OpenAI sends it. */
  function: { name: string; arguments: string };
}

export interface Tool {
  type: 'function';
  function: { name: string; description?: string; parameters?: Record<string, unknown> };
}

/** Blocks that only their vendor can read, such as signed thinking or encrypted reasoning. */
export interface Opaque {
  vendor: string;
  blocks: unknown[];
  /** Identifies the request that produced the blocks, where they are valid only after it. */
  binding?: string;
}

/** The OpenAI chat shape. `tag`, `at`, `opaque` and `usage` are ours, and stay off the wire. */
export interface Message {
  role: Role;
  content: string | null;
  tool_calls?: ToolCall[];
  tool_call_id?: string;
  tag?: Tag;
  /** An ISO 8601 time. */
  at?: string;
  opaque?: Opaque;
  /** On an assistant message from a log: what the vendor reported for the call that wrote it. */
  usage?: Usage;
}

/** Everything in a message that a model reads: its content, then its calls. */
export function textOf(message: Message): string {
  const content = message.content ?? '';
  if (!message.tool_calls?.length) return content;
  const calls = message.tool_calls.map(({ function: call }) => `${call.name} ${call.arguments}`);
  return (content ? [content, ...calls] : calls).join('\n');
}

/** True for a message that no vendor accepts. An empty tool result is fine. */
export function isEmpty(message: Message): boolean {
  return message.role !== 'tool' && !message.content?.trim() && !message.tool_calls?.length;
}

/** Whether a model would see the two as the same message. */
export function sameMessage(a: Message, b: Message): boolean {
  return (
    a === b || (a.role === b.role && a.tool_call_id === b.tool_call_id && textOf(a) === textOf(b))
  );
}

/** How many leading messages the two lists share. */
export function sharedPrefix(a: readonly Message[], b: readonly Message[]): number {
  const limit = Math.min(a.length, b.length);
  let count = 0;
  while (count < limit && sameMessage(a[count] as Message, b[count] as Message)) count++;
  return count;
}

export function sameMessages(a: readonly Message[], b: readonly Message[]): boolean {
  return a.length === b.length && sharedPrefix(a, b) === a.length;
}

/** A tool call's arguments. Text that is no JSON object gives none, and the tool says what it lacks. */
export function inputOf(json: string): Record<string, unknown> {
  try {
    return Object(JSON.parse(json));
  } catch {
    return {};
  }
}
