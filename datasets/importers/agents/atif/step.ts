import type { Message, ToolCall, Usage } from '../../../../core/message.ts';
import { toolCall } from '../../../../models/backend.ts';
import { type Fields, scalarText } from '../../../values.ts';
import { fieldsOf, readCallUsage } from '../../call-facts.ts';
import type { ImportLog } from '../../importer.ts';
import { contentText } from '../../shapes/content.ts';
import { nameOf, recordsOf, tokensOf } from '../fields.ts';

/** An agent's step, without its observation and its metrics. */
export function readReply(step: Fields, log: ImportLog): Message {
  const reply: Message = { role: 'assistant', content: contentText(step.message, log) || null };
  const calls = recordsOf(step.tool_calls, log).flatMap((call, index): ToolCall[] => {
    const name = nameOf(call.function_name);
    if (!name) log.count('Tool calls without a name skipped');
    const given = call.arguments ?? {};
    const json = typeof given === 'string' ? given : JSON.stringify(given);
    return name ? [toolCall(nameOf(call.tool_call_id) ?? `call_${index}`, name, json)] : [];
  });
  if (calls.length > 0) reply.tool_calls = calls;
  const text = scalarText(step.reasoning_content);
  if (text) reply.opaque = { vendor: 'atif', blocks: [{ type: 'reasoning', text }] };
  return reply;
}

export interface Observed {
  content: string;
  callId?: string;
}

/** The results of a step. One that only points at a sub-agent has no text. */
export function observedIn(step: Fields, log: ImportLog): Observed[] {
  return recordsOf(fieldsOf(step.observation).results, log).flatMap((result): Observed[] => {
    const [content, callId] = [contentText(result.content, log), nameOf(result.source_call_id)];
    return content === null && !callId ? [] : [{ content: content ?? '', callId }];
  });
}

/**
 * The messages that follow a step with these calls. Results that name no call answer the last calls
 * that lack one, as one screen follows several commands. Any beyond those are one user message.
 */
export function answersOf(calls: readonly ToolCall[], observed: readonly Observed[]): Message[] {
  const named = observed.filter(({ callId }) => calls.some(({ id }) => id === callId));
  const loose = observed.filter((result) => !named.includes(result));
  const open = calls.filter(({ id }) => !named.some(({ callId }) => callId === id));
  const paired = open
    .slice(Math.max(0, open.length - loose.length))
    .map(({ id }, index): Observed => ({ content: loose[index]?.content ?? '', callId: id }));
  // A call may have several results, and a history gives it one.
  const results = [...Map.groupBy([...named, ...paired], ({ callId }) => callId)].map(
    ([tool_call_id, all]): Message => ({ role: 'tool', content: joined(all), tool_call_id }),
  );
  const rest = loose.slice(paired.length);
  return rest.length > 0 ? [...results, { role: 'user', content: joined(rest) }] : results;
}

export const joined = (observed: readonly Observed[]): string =>
  observed.map(({ content }) => content).join('\n');

/** The format has no field for cache writes, so each producer names one of its own in `extra`. */
export function readMetrics(raw: unknown, log: ImportLog): Usage | undefined {
  const { prompt_tokens, completion_tokens, cached_tokens, extra } = fieldsOf(raw);
  if (prompt_tokens == null && completion_tokens == null) return undefined;
  const more = fieldsOf(extra);
  const read = cached_tokens ?? more.cache_read_input_tokens;
  const written =
    more.cache_creation_input_tokens ??
    more.cache_write_input_tokens ??
    more.cache_write_tokens ??
    more.cache_creation_tokens;
  const prompt = tokensOf(prompt_tokens);
  // Some leave the writes out of the prompt, which shows where they do not fit in it.
  const apart = tokensOf(read) + tokensOf(written) > prompt ? tokensOf(written) : 0;
  return readCallUsage(
    {
      prompt_tokens: prompt + apart,
      completion_tokens,
      prompt_tokens_details: { cached_tokens: read, cache_write_tokens: written },
      cache_creation: more.cache_creation,
    },
    log,
  );
}
