// Serves a small open chat model on loopback while the live tests run.
//   CONTEXT_EVALS_LIVE_GGUF   a GGUF file, for llama-server
//   CONTEXT_EVALS_LIVE_MODEL  a Hugging Face model or a folder, for `transformers serve`
// With neither, the first default that can be had is served, and with none the tests skip.
import { statSync } from 'node:fs';
import type { TestProject } from 'vitest/node';
import { InputError } from '../../core/errors.ts';
import { checkOffered, download } from './hub.ts';
import { Unavailable } from './install.ts';
import { type Running, serveGguf, serveTransformers } from './servers.ts';

/** In order of preference: only llama-server speaks to both SDKs. */
const DEFAULTS: { repo: string; gguf?: string }[] = [
  { repo: 'Qwen/Qwen2.5-0.5B-Instruct-GGUF', gguf: 'qwen2.5-0.5b-instruct-q8_0.gguf' },
  { repo: 'HuggingFaceTB/SmolLM2-360M-Instruct-GGUF', gguf: 'smollm2-360m-instruct-q8_0.gguf' },
  { repo: 'Qwen/Qwen2.5-0.5B-Instruct' },
  { repo: 'HuggingFaceTB/SmolLM2-360M-Instruct' },
];

/** A model that was asked for by name is served or fails the run: it is never swapped. */
function serveNamed(): Promise<Running> | undefined {
  const { CONTEXT_EVALS_LIVE_GGUF: gguf, CONTEXT_EVALS_LIVE_MODEL: model } = process.env;
  if (!gguf) return model ? serveTransformers(model) : undefined;
  if (statSync(gguf, { throwIfNoEntry: false })?.isFile()) return serveGguf(gguf);
  throw new InputError({
    place: 'CONTEXT_EVALS_LIVE_GGUF',
    cause: `"${gguf}" is not a file.`,
    remedy: 'Give the path of a GGUF file, or unset the variable to download a model.',
  });
}

async function serveDefault(): Promise<Running | { skip: string }> {
  const reasons: string[] = [];
  for (const { repo, gguf } of DEFAULTS) {
    try {
      if (gguf) return await serveGguf(await download(repo, gguf));
      await checkOffered(repo);
      return await serveTransformers(repo);
    } catch (error) {
      if (!(error instanceof Unavailable)) throw error;
      console.log(`Cannot use ${repo}: ${error.message}`);
      reasons.push(error.message);
    }
  }
  return { skip: `no model could be served: ${[...new Set(reasons)].join('; ')}` };
}

export default async function setup(project: TestProject) {
  const started = await (serveNamed() ?? serveDefault());
  if ('skip' in started) {
    console.log(`Skipping the live tests, as ${started.skip}.`);
    console.log('To use a local model, set CONTEXT_EVALS_LIVE_GGUF or CONTEXT_EVALS_LIVE_MODEL.');
    project.provide('live', started);
    return;
  }
  console.log(`Serving ${started.server.model} at ${started.server.url}`);
  project.provide('live', started.server);
  return started.stop;
}
