import type { Tool } from '../core/message.ts';
import type { Chunk } from './chunk.ts';

export const SEARCH_TOOL: Tool = {
  type: 'function',
  function: {
    name: 'search_corpus',
    description:
      'Searches the reference material, and returns the best passages with the id of each source.',
    parameters: {
      type: 'object',
      properties: {
        query: { type: 'string', description: 'What to look for' },
        source: { type: 'string', description: 'Optional: search only this course or document' },
      },
      required: ['query'],
    },
  },
};

export function searchResult(chunks: readonly Chunk[]): string {
  if (chunks.length === 0) return 'Nothing matches. Try other words, or no source.';
  return chunks
    .map(({ document, heading, text }) => `[source: ${document.id}] ${heading}\n${text}`)
    .join('\n\n');
}
