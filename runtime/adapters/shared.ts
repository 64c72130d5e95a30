import { type Content, type Part, REASONING } from '../../core/parts.ts';
import type { AgentContext } from '../context.ts';
import type { Context } from '../types.ts';

/** Anthropic caches nothing without these marks. The cost model puts one on the system prompt, and one on the last block. */
export const MARK = { type: 'ephemeral' } as const;

export const MOST_MARKS = 4;

/** Every context is one of these. Adapters use more of it than is public. */
export const inner = (context: Context): AgentContext => context as AgentContext;

/** The content less its reasoning, unless nothing else would be left. */
export function withoutReasoning(content: Content): Content {
  if (!Array.isArray(content)) return content;
  const rest = content.filter(({ type }: Part) => !REASONING.test(type));
  return rest.length > 0 ? rest : content;
}

/** How many blocks have a cache mark, in Anthropic's form or the AI SDK's. */
export function countMarks(blocks: unknown): number {
  if (!Array.isArray(blocks)) return 0;
  const marksIn = (block: Part): number =>
    Number(!!(block.cache_control ?? Object(block.providerOptions).anthropic?.cacheControl)) +
    countMarks(block.content);
  return blocks.reduce((sum, block) => sum + marksIn(block), 0);
}
