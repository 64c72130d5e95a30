import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { pruneMessages } from 'ai';
import { InputError, messageOf } from '../../core/errors.ts';
import type { Strategy } from '../strategy.ts';
import { type PrepareStep, preparingSteps } from './ai-sdk-step.ts';
import { loadLibrary } from './library.ts';

type Pruning = Omit<Parameters<typeof pruneMessages>[0], 'messages'>;

/** `pruneMessages`, called from `prepareStep`. */
export async function aiSdkPrune(settings: Pruning): Promise<Strategy> {
  const ai = await loadLibrary(() => import('ai'), 'ai@7');
  return preparingSteps(({ messages }) => ({
    messages: ai.pruneMessages({ ...settings, messages }),
  }));
}

/** The user's own function: the module's export `prepareStep`, or else its default export. */
export async function aiSdkPrepareStep(
  { module }: { module?: string },
  baseDir: string,
): Promise<Strategy> {
  const place = 'ai_sdk_prepare_step:';
  if (!module) {
    const remedy = 'Set it to the path of the file that exports your `prepareStep`.';
    throw new InputError({ place, cause: 'the setting `module` is missing.', remedy });
  }
  const path = resolve(baseDir, module);
  const exported = await import(pathToFileURL(path).href).catch((error: unknown) => {
    throw new InputError({
      place,
      cause: `${path} cannot be loaded (${messageOf(error)}).`,
      remedy: 'Check its path, and install what it imports, as with: npm install ai@7',
    });
  });
  const prepareStep: unknown = exported.prepareStep ?? exported.default;
  if (typeof prepareStep === 'function') return preparingSteps(prepareStep as PrepareStep);
  throw new InputError({
    place,
    cause: `${path} exports no \`prepareStep\` function.`,
    remedy: 'Export it under that name, or as the default.',
  });
}
