import type OpenAI from 'openai';
import type { Backend, Endpoint } from '../backend.ts';
import { alternate, shapeRequest, type Turn, worthCaching } from '../wire.ts';
import { type ChatVendor, type Dialect, dialectOf } from './chat-dialects.ts';
import { type Echo, readChatStream } from './chat-stream.ts';
import { openAiClient } from './openai-client.ts';

type ChatMessage = OpenAI.ChatCompletionMessageParam;

export function chatCompletions(vendor: ChatVendor, endpoint: Endpoint): Backend {
  const client = openAiClient(vendor, endpoint);
  const { model } = endpoint;
  return async (request, watch) => {
    const dialect = dialectOf(vendor, model, request);
    const wire = shapeRequest(request, {
      vendor,
      model,
      salted: !dialect.keyed,
      userFirst: true,
      needsTools: dialect.claude,
    });
    const system: ChatMessage[] = wire.system ? [{ role: 'system', content: wire.system }] : [];
    const messages = [...system, ...alternate(wire.turns).map((turn) => toMessage(turn, dialect))];
    const tools = wire.tools.map((tool) => ({ type: 'function' as const, function: tool }));
    const body: OpenAI.ChatCompletionCreateParamsStreaming = {
      model,
      stream: true,
      stream_options: { include_usage: true },
      ...dialect.fields,
      ...(tools.length > 0 && { tools }),
      messages: dialect.claude && worthCaching(request) ? withCacheMarks(messages) : messages,
    };
    const chunks = await client.chat.completions.create(body, { signal: watch.signal });
    return readChatStream(chunks, wire, watch);
  };
}

function toMessage(turn: Turn, dialect: Dialect): ChatMessage {
  if (turn.role === 'user') return { role: 'user', content: turn.text };
  if (turn.role === 'tool') return { role: 'tool', tool_call_id: turn.callId, content: turn.text };
  const echo = turn.blocks?.[0] as Echo | undefined;
  const calls = turn.calls.map((call, index) => ({
    ...call,
    extra_content: (echo ? echo.signatures[index] : dialect.signature) ?? undefined,
  }));
  return {
    role: 'assistant',
    content: turn.text || null,
    ...(calls.length > 0 && { tool_calls: calls }),
    ...(echo?.reasoning.length && { reasoning_details: echo.reasoning }),
  };
}

/** Marks the system prompt and the last message that has text. */
function withCacheMarks(messages: readonly ChatMessage[]): ChatMessage[] {
  const last = messages.findLastIndex(
    ({ content }) => typeof content === 'string' && content.trim(),
  );
  return messages.map((message, index) => {
    if (message.role !== 'system' && index !== last) return message;
    const part = { type: 'text', text: message.content, cache_control: { type: 'ephemeral' } };
    return { ...message, content: [part] } as ChatMessage;
  });
}
