import type { Model } from '../core/model.ts';
import { type ModelOptions, openModel } from '../models/open-model.ts';

export interface JudgeSettings extends Omit<ModelOptions, 'baseUrl'> {
  judge?: string;
  'base-url'?: string;
  'judge-base-url'?: string;
}

/** Another vendor's key must not follow the answering model to its server. */
export function judgeUrl(settings: JudgeSettings): string | undefined {
  const shares = /^(anthropic|openai):/.test(settings.judge ?? '');
  return settings['judge-base-url'] ?? (shares ? settings['base-url'] : undefined);
}

/** No judge where none is named, or the reader is: it is no language model, and judges nothing. */
export async function openJudge(settings: JudgeSettings): Promise<Model | undefined> {
  const { judge, cacheDir, basePath, budget } = settings;
  if (!judge || judge === 'reader') return undefined;
  return openModel(judge, { baseUrl: judgeUrl(settings), cacheDir, basePath, budget });
}
