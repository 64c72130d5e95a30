import type { Usage } from '../core/message.ts';

type Count = number | null | undefined;

export interface MessagesUsage {
  input_tokens?: Count;
  output_tokens?: Count;
  cache_read_input_tokens?: Count;
  cache_creation_input_tokens?: Count;
  cache_creation?: { ephemeral_1h_input_tokens?: Count } | null;
  iterations?: MessagesUsage[] | null;
}

interface InputDetails {
  cached_tokens?: Count;
  cache_write_tokens?: Count;
  cache_write_tokens_details?: { ttl_12h_tokens?: Count } | null;
  /** vLLM. */
  created_cache_tokens?: Count;
}

export interface ResponsesUsage {
  input_tokens?: Count;
  output_tokens?: Count;
  input_tokens_details?: InputDetails | null;
}

export interface ChatUsage {
  prompt_tokens?: Count;
  completion_tokens?: Count;
  total_tokens?: Count;
  prompt_tokens_details?: InputDetails | null;
  /** DeepSeek. */
  prompt_cache_hit_tokens?: Count;
  /** OpenRouter. */
  cost?: Count;
}

/** Leaves out what the server did not say. No prompt is empty, so 0 means that it did not count. */
export function toUsage(counts: { [Field in keyof Usage]?: Count }): Usage | undefined {
  if (!counts.input) return undefined;
  const usage: Usage = { input: counts.input, output: counts.output ?? 0 };
  for (const field of ['cacheRead', 'cacheWrite', 'cacheWriteLong'] as const) {
    const count = counts[field];
    if (typeof count === 'number') usage[field] = count;
  }
  return usage;
}

/** Anthropic's `input_tokens` leaves out the cache, and its totals leave out a compaction pass. */
export function messagesUsage(usage: MessagesUsage): Usage | undefined {
  const passes = usage.iterations?.length ? usage.iterations : [usage];
  const total = (pick: (pass: MessagesUsage) => Count): Count => {
    const counts = passes.map(pick).filter((count) => typeof count === 'number');
    return counts.length ? counts.reduce((sum, count) => sum + count) : undefined;
  };
  const cacheRead = total((pass) => pass.cache_read_input_tokens);
  const cacheWrite = total((pass) => pass.cache_creation_input_tokens);
  return toUsage({
    input: (total((pass) => pass.input_tokens) ?? 0) + (cacheRead ?? 0) + (cacheWrite ?? 0),
    output: total((pass) => pass.output_tokens),
    cacheRead,
    cacheWrite,
    cacheWriteLong: total((pass) => pass.cache_creation?.ephemeral_1h_input_tokens),
  });
}

export function responsesUsage(usage: ResponsesUsage): Usage | undefined {
  const details = usage.input_tokens_details;
  return toUsage({
    input: usage.input_tokens,
    output: usage.output_tokens,
    cacheRead: details?.cached_tokens,
    cacheWrite: details?.cache_write_tokens,
    cacheWriteLong: details?.cache_write_tokens_details?.ttl_12h_tokens,
  });
}

/** `timings` is llama.cpp's, whose older builds report cache reads only there. */
export function chatUsage(usage: ChatUsage, timings?: { cache_n?: Count }): Usage | undefined {
  const details = usage.prompt_tokens_details;
  // Gemini bills thinking that shows only in the total.
  const billed = (usage.total_tokens ?? 0) - (usage.prompt_tokens ?? 0);
  return toUsage({
    input: usage.prompt_tokens,
    output: Math.max(usage.completion_tokens ?? 0, billed),
    cacheRead: usage.prompt_cache_hit_tokens ?? details?.cached_tokens ?? timings?.cache_n,
    cacheWrite: details?.cache_write_tokens ?? details?.created_cache_tokens,
  });
}
