import type { Usage } from '../../../../core/message.ts';
import type { Fields } from '../../../values.ts';
import { countOf, fieldsOf } from '../../call-facts.ts';
import type { ImportLog } from '../../importer.ts';
import { readUsage } from '../../shapes/bodies.ts';
import { usageOf } from '../calls/usage.ts';
import { decoded, field } from '../fields.ts';

const COUNTS = {
  input: [
    'gen_ai.usage.input_tokens',
    'gen_ai.usage.prompt_tokens',
    'llm.token_count.prompt',
    'ai.usage.inputTokens',
    'ai.usage.promptTokens',
  ],
  output: [
    'gen_ai.usage.output_tokens',
    'gen_ai.usage.completion_tokens',
    'llm.token_count.completion',
    'ai.usage.outputTokens',
    'ai.usage.completionTokens',
  ],
  read: [
    'gen_ai.usage.cache_read.input_tokens',
    'gen_ai.usage.cache_read_input_tokens',
    'gen_ai.usage.input_tokens.cached',
    'gen_ai.usage.details.cache_read_tokens',
    'llm.token_count.prompt_details.cache_read',
    'ai.usage.inputTokenDetails.cacheReadTokens',
    'ai.usage.cachedInputTokens',
  ],
  write: [
    'gen_ai.usage.cache_creation.input_tokens',
    'gen_ai.usage.cache_creation_input_tokens',
    'gen_ai.usage.cache_write.input_tokens',
    'gen_ai.usage.cache_write_input_tokens',
    'gen_ai.usage.details.cache_write_tokens',
    'llm.token_count.prompt_details.cache_write',
    'ai.usage.inputTokenDetails.cacheWriteTokens',
  ],
  reasoning: [
    'gen_ai.usage.reasoning.output_tokens',
    'gen_ai.usage.reasoning_tokens',
    'llm.usage.reasoning_tokens',
    'llm.token_count.completion_details.reasoning',
    'ai.usage.reasoningTokens',
  ],
  total: [
    'gen_ai.usage.total_tokens',
    'llm.usage.total_tokens',
    'llm.token_count.total',
    'ai.usage.totalTokens',
  ],
};

export function spanUsage(attributes: Fields, log: ImportLog): Usage | undefined {
  const counts = Object.fromEntries(
    Object.entries(COUNTS).map(([count, names]) => [count, field(attributes, ...names)]),
  );
  // Before version 6, the AI SDK gives the cache only here, and leaves Anthropic's out of the input.
  const { anthropic, openai, bedrock } = fieldsOf(
    decoded(attributes['ai.response.providerMetadata']),
  );
  const {
    usage,
    cacheReadInputTokens: read,
    cacheCreationInputTokens: write,
  } = fieldsOf(anthropic);
  const own = readUsage(usage, log);
  if (own) return { ...own, output: Math.max(own.output, countOf(counts.output) || 0) };
  if (read != null) {
    const apart = { cache_read_input_tokens: read, cache_creation_input_tokens: write };
    return readUsage({ input_tokens: counts.input, output_tokens: counts.output, ...apart }, log);
  }
  const converse = fieldsOf(bedrock).usage;
  counts.read ??= field(openai, 'cachedPromptTokens') ?? field(converse, 'cacheReadInputTokens');
  counts.write ??= field(converse, 'cacheWriteInputTokens');
  return usageOf(counts, log);
}
