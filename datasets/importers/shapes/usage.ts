import type { Usage } from '../../../core/message.ts';
import { type Fields, scalarText } from '../../values.ts';
import { fieldsOf, readCallUsage } from '../call-facts.ts';
import type { ImportLog } from '../importer.ts';
import { camelCased, listOf } from './json.ts';

type Counts = { [Key in keyof Usage]?: number | undefined };

/** Reads any vendor's or library's token counts. */
export function readUsage(raw: unknown, log: ImportLog): Usage | undefined {
  return readCallUsage(asCallUsage(raw), log);
}

/** The counts in a form that `readCallUsage` takes, with the whole prompt and the whole output. */
export function asCallUsage(raw: unknown): unknown {
  const given = fieldsOf(raw);
  const counts =
    fromGemini(camelCased(raw)) ??
    fromLangChain(given) ??
    fromCamelCase(given) ??
    fromOllama(given);
  if (!counts) return raw;
  return {
    prompt_tokens: counts.input,
    completion_tokens: counts.output,
    cache_read_input_tokens: counts.cacheRead,
    cache_creation_input_tokens: counts.cacheWrite,
    cache_creation: { ephemeral_1h_input_tokens: counts.cacheWriteLong },
  };
}

function count(value: unknown): number | undefined {
  return value == null ? undefined : Number(scalarText(value)?.trim() || Number.NaN);
}

/** Undefined where none of the counts is given. */
function sum(...values: unknown[]): number | undefined {
  const counts = values.map(count).filter((value) => value !== undefined);
  return counts.length > 0 ? counts.reduce((a, b) => a + b) : undefined;
}

/** The prompt includes the cache. Thoughts are apart, unless the total shows that they are not. */
function fromGemini(given: Fields): Counts | undefined {
  if (given.promptTokenCount === undefined) return undefined;
  const input = sum(given.promptTokenCount, given.toolUsePromptTokenCount);
  const visible = count(given.candidatesTokenCount ?? given.responseTokenCount) ?? 0;
  const isWhole = count(given.totalTokenCount) === sum(input, visible);
  const output = isWhole ? visible : sum(visible, given.thoughtsTokenCount);
  return { input, output, cacheRead: count(given.cachedContentTokenCount) };
}

function fromLangChain(given: Fields): Counts | undefined {
  if (given.input_token_details == null) return undefined;
  const details = fieldsOf(given.input_token_details);
  const { ephemeral_5m_input_tokens: short, ephemeral_1h_input_tokens: long } = details;
  return withCache({
    input: count(given.input_tokens),
    output: count(given.output_tokens),
    cacheRead: sum(
      details.cache_read ?? details.cached_tokens,
      details.priority_cache_read,
      details.flex_cache_read,
    ),
    cacheWrite:
      count(details.cache_creation) || (sum(short, long) ?? count(details.cache_creation)),
    cacheWriteLong: count(long),
  });
}

/** Bedrock, each version of the AI SDK, and the `tokenUsage` of LangChain's JavaScript. */
function fromCamelCase(given: Fields): Counts | undefined {
  const prompt = given.inputTokens ?? given.promptTokens;
  if (prompt == null) return undefined;
  const reply = given.outputTokens ?? given.completionTokens;
  const input = count(fieldsOf(prompt).total ?? prompt);
  const output = count(fieldsOf(reply).total ?? reply);
  const total = count(given.totalTokens);
  if (given.cacheReadInputTokens != null || given.cacheWriteInputTokens != null) {
    // Bedrock's input leaves the cache out.
    const cacheRead = count(given.cacheReadInputTokens);
    const cacheWrite = count(given.cacheWriteInputTokens);
    const long = listOf(given.cacheDetails)
      .map(fieldsOf)
      .find(({ ttl }) => ttl === '1h');
    const cacheWriteLong = count(long?.inputTokens);
    return {
      input: sum(input, cacheRead, cacheWrite),
      output,
      cacheRead,
      cacheWrite,
      cacheWriteLong,
    };
  }
  const details = fieldsOf(given.inputTokenDetails ?? prompt);
  // Version 5 of the AI SDK passes on Gemini's output without its thoughts.
  const thoughtsApart = total !== undefined && total === sum(input, output, given.reasoningTokens);
  return withCache({
    input,
    output: thoughtsApart ? sum(output, given.reasoningTokens) : output,
    cacheRead: count(details.cacheReadTokens ?? details.cacheRead ?? given.cachedInputTokens),
    cacheWrite: count(details.cacheWriteTokens ?? details.cacheWrite),
  });
}

function fromOllama(given: Fields): Counts | undefined {
  if (given.prompt_eval_count == null) return undefined;
  return { input: count(given.prompt_eval_count), output: count(given.eval_count) };
}

/** Older versions of both libraries pass on Anthropic's input without the cache, which shows where it is the smaller. */
function withCache(counts: Counts): Counts {
  const cached = sum(counts.cacheRead, counts.cacheWrite) ?? 0;
  return counts.input !== undefined && cached > counts.input
    ? { ...counts, input: counts.input + cached }
    : counts;
}
