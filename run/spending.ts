import { InputError } from '../core/errors.ts';
import { type Model, ModelError } from '../core/model.ts';
import { findSheet } from '../core/pricing/prices.ts';
import { Budget } from '../models/serving/budget.ts';
import { wrap } from '../reports/format.ts';
import { DEFAULT_MAX_SPEND, type Settings } from './settings.ts';

const isFree = (id: string): boolean => /^reader$|^(promptfoo:)?ollama:/.test(id);

/** A model, if one is named, and its server, if that is not its vendor's. */
interface Served {
  id?: string;
  baseUrl?: string;
}

/** Refuses a limit that could not be held on these models. */
export function checkLimit({ 'max-spend': limit }: Settings, models: Served[]): void {
  const unpriced = models.find(
    ({ id, baseUrl }) => id && !isFree(id) && !findSheet(id, baseUrl),
  )?.id;
  if (limit !== undefined && unpriced) {
    const remedy = 'Drop --max-spend, and set a limit with the vendor.';
    throw new InputError({
      place: 'max-spend:',
      cause: `the price of ${unpriced} is unknown, so no limit can be held.`,
      remedy,
    });
  }
}

/** One budget for all of a run's models. */
export function budgetFor(settings: Settings, models: Served[]): Budget {
  checkLimit(settings, models);
  return new Budget(settings['max-spend'] ?? DEFAULT_MAX_SPEND);
}

/** Long enough for the replies that have just come in to reach the response cache. */
const GRACE_MS = 100;

export type Stop = (reason: string) => void;

/** Ends the run, in one message, at a bad key or the spending limit: every other call would fail too. */
export function stoppingWhenDenied(model: Model, end: Stop): Model {
  const stop = (error: unknown): Promise<never> => {
    if (!(error instanceof ModelError) || error.kind !== 'denied') throw error;
    const reason = `${error.message}. Then run it again: finished calls are in the response cache.`;
    setTimeout(() => end(wrap(`Stopped. ${reason}`)), GRACE_MS);
    return new Promise(() => {});
  };
  return { ...model, complete: (request) => model.complete(request).catch(stop) };
}
