import { InputError, messageOf } from '../core/errors.ts';
import type { Message } from '../core/message.ts';
import type { Host, Setting } from './conversation.ts';
import { broughtBack } from './report.ts';
import type { Report } from './types.ts';

export function needsModel(strategy: string): InputError {
  return new InputError({
    place: 'createContext:',
    cause: `${strategy} writes summaries, and has no model to do it.`,
    remedy: 'Pass model: { complete: async (messages, { maxTokens }) => text }.',
  });
}

/** Runs the steps of one call in an agent, and notes what they did. A step whose summary fails is skipped. */
export function hostOf(
  setting: Setting,
  known: { expected: readonly Message[]; history: readonly Message[] },
  done: Pick<Report, 'broughtBackTokens' | 'warnings'>,
): Host {
  return async ({ step, before, run }) => {
    const { name, strategy } = step;
    // A strategy may catch the failure, and carry on with its text as the summary.
    const failures: unknown[] = [];
    const complete: Setting['model']['complete'] = (...request) =>
      setting.model.complete(...request).catch((error: unknown) => {
        failures.push(error);
        throw error;
      });
    const after = await run({ ...setting, model: { complete } }).catch((cause: unknown) => {
      if (failures.length > 0) return before;
      throw new Error(`The strategy ${name} failed: ${messageOf(cause)}`, { cause });
    });
    if (failures.length > 0) {
      if (failures[0] instanceof InputError) throw failures[0];
      done.warnings.push(`${name} was skipped, as its summary failed (${messageOf(failures[0])}).`);
      return before;
    }
    if (strategy.retrieves && after !== before)
      done.broughtBackTokens += setting.countTokens(broughtBack({ step, before }, after, known));
    return after;
  };
}
