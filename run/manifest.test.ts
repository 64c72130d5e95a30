import { expect, it } from 'vitest';
import { manifestOf } from './manifest.ts';

const notesWith = (models) => {
  const run = { model: { id: 'reader' }, ...models };
  const plan = { run, sessions: new Map(), clusters: new Map(), notes: [], settings: {} };
  return manifestOf(plan, [], [{ name: 'near', retrieval: 'dense' }]).notes;
};

it('names the models that a search used, or says that it had none', () => {
  expect(notesWith({ embedder: { id: 'local:e' } })).toEqual(['The embedding model is local:e.']);
  expect(notesWith({ reranker: { id: 'local:r' } })).toEqual([
    'Search is BM25, in near too, since no --embeddings model is named.',
    'The reranker is local:r.',
  ]);
});
