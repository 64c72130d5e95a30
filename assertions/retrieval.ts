import { isNamed } from '../core/corpus.ts';
import { mentions } from '../core/matching/mentions.ts';
import type { Bundle } from '../core/records/bundle.ts';

export interface RetrievalScore {
  hit: boolean;
  /** One over the place of the first right passage, among all that either tool returned, in order. */
  reciprocalRank: number;
  /** The answer names a right source, by its id or title, that a tool did return. */
  cited: boolean;
}

/** Null where the question has no sources, or no result. An overflow is a miss. */
export function retrievalOf({
  probe: { sources = [] },
  status,
  documents = [],
  answer,
}: Bundle): RetrievalScore | null {
  if (sources.length === 0 || (status !== 'ok' && status !== 'overflow')) return null;
  const right = documents.filter((document) => sources.some((source) => isNamed(document, source)));
  const names = right.flatMap(({ id, title }) => [id.split('/').at(-1) ?? id, title]);
  return {
    hit: right.length > 0,
    reciprocalRank: right[0] ? 1 / (documents.indexOf(right[0]) + 1) : 0,
    cited: names.some((name) => mentions(answer?.text ?? '', name)),
  };
}
