import { type Corpus, type CorpusDocument, isNamed } from '../core/corpus.ts';
import { countText } from '../core/tokens.ts';
import { Bm25Index, type Hit, searchBm25 } from './bm25.ts';
import { type Chunk, chunksOf, searchTextOf } from './chunk.ts';
import type { EntityGraph } from './graph.ts';
import { type Ranking, type RankOptions, rank, reranked } from './rank.ts';

export interface SearchOptions extends Ranking {
  /** A collection, or a document by its path or name. Blank means all; an unknown one matches nothing. */
  source?: string;
  top?: number;
  /** Tokens of the chunks and their headings. Over it, the last chunks are dropped. */
  budget?: number;
}

interface Indexed {
  index: Bm25Index<Chunk>;
  graph?: EntityGraph<Chunk>;
}

const corpora = new WeakMap<Corpus, Indexed>();

/** The corpus's best chunks for the query, best first. */
export async function searchCorpus(
  corpus: Corpus,
  query: string,
  { source, top = 5, budget = 100_000, ...ranking }: SearchOptions,
): Promise<Chunk[]> {
  const indexed = corpora.get(corpus) ?? {
    index: new Bm25Index(corpus.documents.flatMap(chunksOf), searchTextOf),
  };
  corpora.set(corpus, indexed);
  const documents = new Set(documentsIn(corpus, source));
  const only = (chunk: Chunk): boolean => documents.has(chunk.document);
  const options = { ...ranking, limit: top, textOf: searchTextOf, only };
  const hits = await (ranking.retrieval === 'graph'
    ? rankByGraph(indexed, query, options)
    : rank([indexed.index], query, options));
  let used = 0;
  return hits
    .map(({ item }) => item)
    .filter((chunk) => {
      used += countText(searchTextOf(chunk));
      return used <= budget;
    });
}

/** The documents that a `source` filter lets through. */
export function documentsIn({ documents }: Corpus, source = ''): readonly CorpusDocument[] {
  const name = source.trim().replace(/\/$/, '');
  if (!name) return documents;
  return documents.filter((one) => one.path.startsWith(`${name}/`) || isNamed(one, name));
}

/** A query that names no entity has no way into the graph, and is answered by BM25. */
async function rankByGraph(
  indexed: Indexed,
  query: string,
  options: RankOptions<Chunk>,
): Promise<Hit<Chunk>[]> {
  const { buildGraph, searchGraph } = await import('./graph.ts');
  indexed.graph ??= buildGraph(indexed.index.items, searchTextOf);
  const { index, graph } = indexed;
  return reranked(query, options, (limit) => {
    const hits = searchGraph(graph, query, { limit, only: options.only });
    return hits.length > 0 ? hits : searchBm25([index], query, limit, options.only);
  });
}
