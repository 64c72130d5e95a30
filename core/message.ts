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

/** The key of a message's index in the history. A symbol, so that a copy keeps it and JSON does not. */
export const PLACE = Symbol('place');

/** The OpenAI chat shape. The fields after `tool_call_id` are ours, and stay off the wire. */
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
  /** The model that wrote it, as its log names it. */
  model?: string;
  /** OpenAI's mark of a reply as `commentary` or as the `final_answer`. */
  phase?: string;
  /** Set where it holds something besides text and calls, such as an image: that part's tokens. */
  attached?: number;
  /** Differs, most likely, where its images or files do. */
  media?: string;
  /** Absent from a message that a strategy wrote. */
  [PLACE]?: number;
}

/** Opens a request that a preset has left starting on a reply, which vendors refuse. */
export const OPENING_STUB = '(The conversation continues.)';

/** Everything in a message that a model reads: its content, then its calls. */
export function textOf(message: Message): string {
  const content = message.content ?? '';
  if (!message.tool_calls?.length) return content;
  const calls = message.tool_calls.map(({ function: call }) => `${call.name} ${call.arguments}`);
  return (content ? [content, ...calls] : calls).join('\n');
}

/** True for a message that no vendor accepts. An empty tool result is fine. */
export function isEmpty(message: Message): boolean {
  if (message.role === 'tool' || message.content?.trim()) return false;
  return !message.tool_calls?.length && message.attached === undefined;
}

/** Whether a model would see the two as the same message. */
export function sameMessage(a: Message, b: Message): boolean {
  if (a === b) return true;
  const sameKind = a.role === b.role && a.tool_call_id === b.tool_call_id;
  return sameKind && a.attached === b.attached && textOf(a) === textOf(b);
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
