import type { Message, ToolCall, Usage } from '../core/message.ts';
import type { ModelReply, ModelRequest } from '../core/model.ts';

/** Where a model is served. */
export interface Endpoint {
  /** The model's name there, without our prefix. */
  model: string;
  url: string;
  key: string;
  /** Replaces the SDK's own `fetch`. */
  fetch?: typeof fetch;
}

/** How one attempt reports its progress, and learns that it should stop. */
export interface Watch {
  signal: AbortSignal;
  /** The server sent something. */
  alive(): void;
  /** The server sent visible output. */
  token(): void;
}

/** A reply as the server gave it, before it is checked and priced. */
export interface Draft {
  message: Message;
  stop: ModelReply['stop'];
  usage: Usage | undefined;
  /** The vendor's own figure. */
  chargedUsd?: number;
  cleared?: number;
}

/** Makes one attempt at a request. Retries and timeouts are the caller's. */
export type Backend = (request: ModelRequest, watch: Watch) => Promise<Draft>;

/** The longest delay that a timer takes. It turns off the SDKs' timeouts in favour of ours. */
export const NEVER_MS = 2 ** 31 - 1;

export const BROKEN_STREAM = 'the stream ended before the reply did';

export function assistantMessage(text: string, calls: ToolCall[] = []): Message {
  if (calls.length === 0) return { role: 'assistant', content: text };
  return { role: 'assistant', content: text || null, tool_calls: calls };
}

export function toolCall(id: string, name: string, json: string): ToolCall {
  return { id, type: 'function', function: { name, arguments: json || '{}' } };
}
