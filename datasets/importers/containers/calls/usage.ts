import type { Usage } from '../../../../core/message.ts';
import { countOf } from '../../call-facts.ts';
import type { ImportLog } from '../../importer.ts';
import { readUsage } from '../../shapes/bodies.ts';

type Count = 'input' | 'output' | 'read' | 'write' | 'long' | 'reasoning' | 'total';

/**
 * Tracers disagree on whether the input includes the cache, and the output the reasoning. Each is
 * taken to, unless the counts show that it cannot.
 */
export function usageOf(
  counts: Partial<Record<Count, unknown>>,
  log: ImportLog,
): Usage | undefined {
  const [input, output, read, write, long, reasoning = 0, total] = (
    ['input', 'output', 'read', 'write', 'long', 'reasoning', 'total'] as const
  ).map((name) => countOf(counts[name]));
  if (!input && !output && !read && !write && !Object.is(input, Number.NaN)) return undefined;
  const [given, written] = [input ?? Number.NaN, output ?? Number.NaN];
  const cached = (read ?? 0) + (write ?? 0);
  const isCacheApart = cached > given || total === given + cached + written;
  const isReasoningApart = reasoning > written || total === given + written + reasoning;
  return readUsage(
    {
      prompt_tokens: given + (isCacheApart ? cached : 0),
      completion_tokens: written + (isReasoningApart ? reasoning : 0),
      cache_read_input_tokens: read,
      cache_creation_input_tokens: write,
      cache_creation: { ephemeral_1h_input_tokens: long },
    },
    log,
  );
}
