import type { Model } from '../core/model.ts';
import { type ModelOptions, openModel } from '../models/open-model.ts';

export interface JudgeSettings extends Omit<ModelOptions, 'baseUrl'> {
  judge?: string;
  'base-url'?: string;
  'judge-base-url'?: string;
}

/** No judge where none is named, or the reader is: it is no language model, and judges nothing. */
export async function openJudge({
  judge,
  cacheDir,
  basePath,
  budget,
  ...urls
}: JudgeSettings): Promise<Model | undefined> {
  if (!judge || judge === 'reader') return undefined;
  // Another vendor's key must not follow the answering model to its server.
  const shared = /^(anthropic|openai):/.test(judge) ? urls['base-url'] : undefined;
  return openModel(judge, {
    baseUrl: urls['judge-base-url'] ?? shared,
    cacheDir,
    basePath,
    budget,
  });
}
