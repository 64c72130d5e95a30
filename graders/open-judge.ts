import type { Model } from '../core/model.ts';
import { type ModelOptions, openModel } from '../models/open-model.ts';

export interface JudgeSettings extends Omit<ModelOptions, 'baseUrl'> {
  judge?: string;
  'base-url'?: string;
  'judge-base-url'?: string;
}

/** No judge where none is named, or the reader is: it is no language model, and judges nothing. */
export async function openJudge(settings: JudgeSettings): Promise<Model | undefined> {
  const { judge, cacheDir, basePath, budget } = settings;
  if (!judge || judge === 'reader') return undefined;
  // Another vendor's key must not follow the answering model to its server.
  const shared = /^(anthropic|openai):/.test(judge) ? settings['base-url'] : undefined;
  const baseUrl = settings['judge-base-url'] ?? shared;
  return openModel(judge, { baseUrl, cacheDir, basePath, budget });
}
