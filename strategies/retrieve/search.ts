import type { Bm25Index, Hit } from '../../retrieval/bm25.ts';
import { rank } from '../../retrieval/rank.ts';
import type { StrategyContext } from '../strategy.ts';

/** Searches a strategy's own indexes as the agent's tool searches the corpus. */
export function search<Item extends { text: string }>(
  indexes: readonly Bm25Index<Item>[],
  { query, limit }: { query: string; limit: number },
  { ranking = { retrieval: 'bm25' } }: StrategyContext,
): Promise<Hit<Item>[]> {
  return rank(indexes, query, { ...ranking, limit, textOf: ({ text }) => text });
}
