import { existsSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { InputError, messageOf } from '../core/errors.ts';
import type { VectorSource } from './embedding-cache.ts';

// A variable, so that type checks and bundlers do not look for an optional package.
const PACKAGE: string = '@huggingface/transformers';

/** 8-bit weights, as Transformers.js and Sentence Transformers name them, and then the full ones. */
const WEIGHTS = ['model_quantized', 'model_quint8_avx2', 'model'];

interface Tensor {
  data: Float32Array;
  dims: number[];
  mean(axis: number): Tensor;
}
type Tokenizer = (text: string, options: { text_pair?: string; truncation: true }) => unknown;
type Network = (input: unknown) => Promise<Record<string, Tensor | undefined>>;
interface Loader<Loaded> {
  from_pretrained(name: string, options: object): Promise<Loaded>;
}
type Head = 'AutoModel' | 'AutoModelForSequenceClassification';
type Transformers = Record<Head, Loader<Network>> & { AutoTokenizer: Loader<Tokenizer> };

interface LocalModel {
  origin: unknown;
  /**
   * One text at a time: nothing is spent on padding, and 8-bit models scale each batch as a whole,
   * which would make a text's result depend on its neighbours.
   */
  run(text: string, pair?: string): ReturnType<Network>;
}

export async function localVectors(name: string, cacheDir?: string): Promise<VectorSource> {
  const { origin, run } = await load(name, 'AutoModel', cacheDir);
  async function vectorsOf(texts: readonly string[]): Promise<Float32Array[]> {
    const vectors: Float32Array[] = [];
    for (const text of texts) {
      const output = await run(text);
      const tokens = output.last_hidden_state ?? output.token_embeddings;
      const vector = output.sentence_embedding ?? tokens?.mean(1);
      if (!vector) throw wrongKind(name, 'an embedding model', 'Xenova/all-MiniLM-L6-v2');
      vectors.push(vector.data);
    }
    return vectors;
  }
  return { origin, vectorsOf };
}

export async function localScores(
  name: string,
  cacheDir?: string,
): Promise<(query: string, texts: readonly string[]) => Promise<number[]>> {
  const { run } = await load(name, 'AutoModelForSequenceClassification', cacheDir);
  return async (query, texts) => {
    const scores: number[] = [];
    for (const text of texts) {
      const { logits } = await run(shortened(query), text);
      if (logits?.data.length !== 1)
        throw wrongKind(name, 'a reranker', 'cross-encoder/ms-marco-MiniLM-L6-v2');
      scores.push(logits.data[0] as number);
    }
    return scores;
  };
}

/** A pair is cut from its end, so a pasted log would leave no room for the passage. Its question is at one end. */
function shortened(query: string): string {
  return query.length > 600 ? `${query.slice(0, 300)} ${query.slice(-300)}` : query;
}

function wrongKind(name: string, kind: string, example: string): InputError {
  const remedy = `Give one such as local:${example}.`;
  return new InputError({ place: `local:${name}`, cause: `this is not ${kind}.`, remedy });
}

async function load(name: string, head: Head, cacheDir: string | undefined): Promise<LocalModel> {
  const library = await importLibrary(name);
  const folder = existsSync(name) || /^[./]/.test(name) ? resolve(name) : undefined;
  const session_options = { intraOpNumThreads: Number(process.env.OMP_NUM_THREADS) || 0 };
  const cache_dir = cacheDir && resolve(cacheDir, 'models');
  let failure: unknown;
  // What is on the disk comes first, so that a model, once fetched, needs no network.
  for (const local_files_only of folder ? [true] : [true, false]) {
    const where = { local_files_only, cache_dir };
    // Given a hub id, the tokenizer's loader ignores both options and asks the hub.
    const from = folder ?? (local_files_only && cache_dir ? join(cache_dir, name) : name);
    for (const weights of WEIGHTS) {
      try {
        // With fp32, the library adds no suffix to the file's name.
        const options = { ...where, model_file_name: weights, dtype: 'fp32', session_options };
        const network = await library[head].from_pretrained(from, options);
        const tokenize = await library.AutoTokenizer.from_pretrained(from, where);
        const edited = folder && statSync(join(folder, 'onnx', `${weights}.onnx`)).mtimeMs;
        return {
          origin: [folder ?? name, weights, edited],
          run: (text, text_pair) => network(tokenize(text, { text_pair, truncation: true })),
        };
      } catch (error) {
        failure = error;
        const absent = error instanceof Error && error.name === 'ModelFileNotFoundError';
        // A dropped connection must not change which weights are used.
        if (!absent && !local_files_only) break;
      }
    }
  }
  throw new InputError({
    place: `local:${name}`,
    cause: `the model cannot be loaded (${messageOf(failure)}).`,
    remedy:
      'Check its name and the network, or give a folder that holds config.json, tokenizer.json, tokenizer_config.json and onnx/model.onnx.',
  });
}

async function importLibrary(name: string): Promise<Transformers> {
  try {
    return await import(PACKAGE);
  } catch (error) {
    throw new InputError({
      place: `local:${name}`,
      cause: `a local model needs ${PACKAGE}, which cannot be loaded (${messageOf(error)}).`,
      remedy: `Run: ONNXRUNTIME_NODE_INSTALL=skip npm install --save-dev ${PACKAGE}`,
    });
  }
}
