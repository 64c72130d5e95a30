import { z } from 'zod';
import { InputError } from '../core/errors.ts';
import { ModelError } from '../core/model.ts';
import { takeTokens } from '../core/tokens.ts';
import { findEndpoint } from '../models/endpoints.ts';
import { openAiClient } from '../models/openai/openai-client.ts';
import { stallTimeoutMs } from '../models/serving/attempt.ts';
import { faultOf } from '../models/serving/faults.ts';
import type { VectorSource } from './embedding-cache.ts';

/** OpenAI refuses an input over 8,192 tokens, by a tokenizer that can count twice what ours does. */
const LONGEST_INPUT = 4000;

const replySchema = z.object({
  data: z.array(z.object({ index: z.int().optional(), embedding: z.array(z.number()).min(1) })),
});

export async function openAiVectors(
  model: string,
  baseUrl: string | undefined,
): Promise<VectorSource> {
  const place = `embedding model "openai:${model}"`;
  const endpoint = await findEndpoint('openai', model, baseUrl);
  const client = openAiClient('openai', endpoint);
  const limits = { maxRetries: 3, timeout: stallTimeoutMs() };

  function fail(error: unknown): never {
    const { cause, passing } = faultOf(error);
    if (passing) throw new ModelError('failed', `${place}: ${cause}`);
    throw new InputError({
      place,
      cause: `the server refused the request (${cause}).`,
      remedy: "Check the model's name, the key, and that the server offers embeddings.",
    });
  }

  async function vectorsOf(texts: readonly string[]): Promise<Float32Array[]> {
    // An empty input is refused too.
    const input = texts.map((text) => takeTokens(text, LONGEST_INPUT) || ' ');
    const reply = await client.embeddings
      .create({ model, input, encoding_format: 'float' }, limits)
      .catch(fail);
    const rows = replySchema.safeParse(reply).data?.data ?? [];
    const byIndex = new Map(rows.map(({ index, embedding }, at) => [index ?? at, embedding]));
    return texts.map((_, at) => {
      const embedding = byIndex.get(at);
      if (embedding) return Float32Array.from(embedding);
      throw new ModelError('failed', `${place}: the reply does not hold a vector for each text`);
    });
  }
  return { origin: [endpoint.url, model], vectorsOf };
}
