import { once } from 'node:events';
import { globSync, mkdtempSync, rmSync, truncateSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { InputError } from '../core/errors.ts';
import { ModelError } from '../core/model.ts';
import { openEmbedder, openReranker } from './models.ts';

function folder() {
  const dir = mkdtempSync(join(tmpdir(), 'embeddings-'));
  onTestFinished(() => rmSync(dir, { recursive: true }));
  return dir;
}

/** Answers [3, the text's length], last text first. */
async function embeddingsServer() {
  const inputs = [];
  const server = createServer(async (request, response) => {
    const { model, input } = await json(request);
    inputs.push(...input);
    const data = input.map((text, index) => ({ index, embedding: [3, text.length] })).reverse();
    const status = { absent: 404, busy: 503 }[model] ?? 200;
    response.writeHead(status, { 'content-type': 'application/json', 'retry-after-ms': '1' });
    response.end(JSON.stringify({ data: data.slice(model === 'short' ? 1 : 0) }));
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => void server.close());
  const baseUrl = `http://127.0.0.1:${server.address().port}/v1`;
  const embed = async (model, texts, cacheDir) =>
    (await openEmbedder(`openai:${model}`, { baseUrl, cacheDir })).embed(texts);
  return { inputs, embed };
}

test('vectors are of unit length and in order, over several requests', async () => {
  const { embed } = await embeddingsServer();
  const vectors = await embed(
    'm',
    Array.from({ length: 70 }, (_, at) => 'x'.repeat(at + 1)),
  );
  expect(vectors[3]).toEqual(Float32Array.of(0.6, 0.8));
  expect(vectors.map(([a, b]) => Math.round((3 * b) / a) - 1)).toEqual([...Array(70).keys()]);
});

test('the cache is keyed on server, model and text, and a damaged entry is fetched again', async () => {
  const [{ embed, inputs }, other, dir] = [
    await embeddingsServer(),
    await embeddingsServer(),
    folder(),
  ];
  const first = await embed('m', ['one', 'four', 'one'], dir);
  expect(await embed('m', ['one', 'four', 'one'], dir)).toEqual(first);
  expect(inputs).toEqual(['one', 'four']);
  for (const path of globSync(join(dir, 'embeddings/*/*'))) truncateSync(path, 6);
  expect(await embed('m', ['one'], dir)).toEqual([first[0]]);
  await embed('n', ['one'], dir);
  await other.embed('m', ['one'], dir);
  expect([inputs, other.inputs]).toEqual([['one', 'four', 'one', 'one'], ['one']]);
});

test('an empty or a very long text is sent in a form that servers take', async () => {
  const { embed, inputs } = await embeddingsServer();
  await embed('m', ['', ' word'.repeat(9000)]);
  expect(inputs).toEqual([' ', ' word'.repeat(4000)]);
});

test('a refusal is bad input, and an outage or a short reply is a failed call', async () => {
  const { embed, inputs } = await embeddingsServer();
  await expect(embed('busy', ['a'])).rejects.toThrow(ModelError);
  expect(inputs).toHaveLength(4);
  await expect(embed('absent', ['a'])).rejects.toThrow(InputError);
  await expect(embed('short', ['a', 'b'])).rejects.toThrow('a vector for each text');
});

test('an id of another form is refused with an example', async () => {
  for (const id of ['', 'local:', 'MiniLM', 'cohere:embed'])
    await expect(openEmbedder(id)).rejects.toThrow('local:Xenova/all-MiniLM-L6-v2');
  await expect(openReranker('openai:m')).rejects.toThrow('local:cross-encoder/');
});

const MODELS = process.env.CONTEXT_EVALS_TEST_MODELS;

test.skipIf(MODELS)('without the optional package, the error says how to install it', async () => {
  vi.doMock('@huggingface/transformers', () => Promise.reject(new Error('not installed')));
  for (const open of [openEmbedder, openReranker])
    await expect(open('local:a/b')).rejects.toThrow(
      'npm install --save-dev @huggingface/transformers',
    );
});

describe.skipIf(!MODELS)('real models (skipped without CONTEXT_EVALS_TEST_MODELS)', () => {
  const query = 'How much does a physician earn?';
  const texts = ['Bread needs yeast and an hour to rise.', "A doctor's salary is about $200,000."];
  const pathOf = (name) => `local:${join(MODELS, 'models', name)}`;

  test('an embedder finds a paraphrase, whatever else is in the batch', async () => {
    const { embed } = await openEmbedder(pathOf('Xenova/all-MiniLM-L6-v2'));
    const [target, ...vectors] = await embed([query, ...texts]);
    const [far, near] = vectors.map((one) => one.reduce((sum, x, at) => sum + x * target[at], 0));
    expect(near).toBeGreaterThan(far + 0.4);
    expect(await embed([query])).toEqual([target]);
  });

  test('a fetched reranker needs no network, and a pasted log does not crowd out the passage', async () => {
    const id = 'local:cross-encoder/ms-marco-MiniLM-L6-v2';
    const { score } = await openReranker(id, { cacheDir: MODELS });
    for (const asked of [query, `${query}\n${'at line 12\n'.repeat(500)}`]) {
      const [far, near] = await score(asked, texts);
      expect(near).toBeGreaterThan(far + 1);
    }
  });

  test('a folder with no model, or a model of the wrong kind, is bad input', async () => {
    await expect(openEmbedder(`local:${folder()}`)).rejects.toThrow('cannot be loaded');
    const { score } = await openReranker(pathOf('Xenova/all-MiniLM-L6-v2'));
    await expect(score(query, texts)).rejects.toThrow('not a reranker');
  });
});
