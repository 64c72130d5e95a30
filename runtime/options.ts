import { z } from 'zod';
import { InputError } from '../core/errors.ts';
import { validate } from '../core/io/validate.ts';
import { findSheet, type PriceSheet, scaleFor } from '../core/pricing/prices.ts';
import { O200K } from '../core/tokens.ts';
import type { Setting } from './conversation.ts';
import type { Complete, ContextOptions } from './types.ts';

const DEFAULT_WINDOW = 1_000_000;
const PLACE = 'createContext:';

const callable = z.custom((value) => typeof value === 'function', 'Give a function');
const schema = z
  .strictObject({
    window: z.int('Give a whole number of tokens').min(1),
    reserve: z.int('Give a whole number of tokens').min(0),
    model: z.union(
      [z.string(), z.object({ id: z.string().optional(), complete: callable.optional() })],
      "Give a model's id, or { id, complete }",
    ),
    prices: z.union(
      [
        z.string().refine((id) => findSheet(id), 'No price is known for it. Give { rates, cache }'),
        z.object({
          rates: z.object({ input: z.number(), cacheRead: z.number() }),
          cache: z.object({ rule: z.string() }),
        }),
      ],
      "Give a model's id, or { rates: { input, cacheRead, cacheWrite }, cache: { rule, ttlSeconds } }",
    ),
    countTokens: callable,
    state: z.unknown(),
    onReport: callable,
  })
  .partial();

export function checkOptions(options: ContextOptions): void {
  validate(schema, options, PLACE);
  modelFacts(options);
}

export const completeOf = ({ model }: ContextOptions): Complete | undefined =>
  typeof model === 'object' ? model.complete?.bind(model) : undefined;

/** What follows from the model, as it does from a run's `--model`. The options' own id comes first. */
export function modelFacts(
  { model, prices, window: given, reserve = 0, countTokens }: ContextOptions,
  requested = '',
): Pick<Setting, 'scale' | 'prices'> & { id: string; room: number; warnings: string[] } {
  const id = (typeof model === 'object' ? model.id : model) ?? requested;
  const sheet = findSheet(id);
  const known = given ?? sheet?.window;
  const window = known ?? DEFAULT_WINDOW;
  if (reserve >= window) {
    const cause = `reserve (${reserve}) leaves nothing of the window (${window}).`;
    throw new InputError({ place: PLACE, cause, remedy: 'Set it to the length of a reply.' });
  }
  return {
    id,
    scale: countTokens ? O200K : scaleFor(id),
    prices: typeof prices === 'string' ? findSheet(prices) : ((prices as PriceSheet) ?? sheet),
    room: window - reserve,
    warnings:
      id && !known
        ? [`The window of ${id} is unknown, so 1,000,000 is assumed. Set \`window\`.`]
        : [],
  };
}
