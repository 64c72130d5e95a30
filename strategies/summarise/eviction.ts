import { type Split, splitRecent } from '../cuts.ts';
import {
  persisting,
  type Strategy,
  type StrategyContext,
  stateOf,
  summarising,
} from '../strategy.ts';
import { isSummary, summaryMessage } from './summary-call.ts';

export interface Eviction {
  trigger: number;
  keep: number;
  model?: string;
  /** Writes what stands in for the older messages, an earlier summary among them. */
  write(split: Split, context: StrategyContext): Promise<string>;
}

const SMALLEST_BATCH = 100;

/** From `trigger` tokens: `[system, summary, last keep]`. */
export function evictInto({ trigger, keep, model, write }: Eviction): Strategy {
  const evict = persisting(async (messages, context) => {
    const { countTokens } = context;
    if (countTokens(messages) < trigger) return messages;
    // When the recent messages alone pass the trigger, a call would only rewrite the last summary.
    // So wait for a batch that is worth it, and for twice as much after a summary that saved nothing.
    const state = stateOf(context, { wasted: 0 });
    const { system, older, recent } = splitRecent(messages, keep);
    const fresh = countTokens(older.filter((message) => !isSummary(message)));
    if (fresh < Math.max(SMALLEST_BATCH, trigger / 8, 2 * state.wasted)) return messages;

    const summary = summaryMessage(await write({ system, older, recent }, context));
    const shrinks = countTokens([summary]) < countTokens(older);
    state.wasted = shrinks ? 0 : fresh;
    return shrinks ? [...system, summary, ...recent] : messages;
  });
  return summarising(evict, model);
}
