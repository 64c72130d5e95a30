import type { Session } from '../../core/dataset.ts';
import { clientCache } from '../../core/pricing/client-cache.ts';
import { findSheet } from '../../core/pricing/prices.ts';
import { countMessage } from '../../core/tokens.ts';
import { modelCalls } from '../../providers/replay/bill.ts';
import { loggedCalls } from '../../providers/replay/logged-calls.ts';
import { sum } from '../../reports/stats/rate.ts';

/** A reply and its tool results, in o200k_base tokens, and what they added to the recorded prompt. */
interface Step {
  tokens: number;
  results: number;
  growth: number;
}

export function stepsOf(session: Session): Step[] {
  const calls = loggedCalls(session);
  return calls.flatMap(({ index, model, usage }, at) => {
    const next = calls[at + 1];
    if (next?.model !== model) return [];
    const added = session.messages.slice(index, next.index);
    const results = added.filter(({ role }) => role === 'tool').length;
    const growth = next.usage.input - usage.input;
    const isEdited = session.recorded?.edits?.some(
      ({ before }) => before > index && before <= next.index,
    );
    if (isEdited || growth <= 0 || results === 0 || results < added.length - 1) return [];
    return [{ tokens: sum(added.map(countMessage)), results, growth }];
  });
}

/** The line with the least absolute error, as a share of each step. Text that a client adds unlogged hardly moves it. */
export function fitScale(steps: readonly Step[]): { factor: number; perStep: number } {
  let best = { factor: 1, perStep: 0, loss: Infinity };
  for (let percent = 90; percent <= 180; percent++) {
    for (let perStep = 0; perStep <= 200; perStep++) {
      const factor = percent / 100;
      let loss = 0;
      for (const { tokens, results, growth } of steps)
        loss += Math.abs(growth - factor * tokens - perStep * results) / growth;
      if (loss < best.loss) best = { factor, perStep, loss };
    }
  }
  return best;
}

/** The share of the prompts that was read, against the share that the cache rules allow. Undefined for a cache that always hits. */
export function fitHitRate(sessions: readonly Session[]): number | undefined {
  let [read, allowed] = [0, 0];
  for (const session of sessions) {
    const calls = loggedCalls(session);
    for (const [at, { usage }] of modelCalls(session, clientCache([], session)).entries()) {
      const call = calls[at];
      const hitRate = call && findSheet(call.model)?.cache.hitRate;
      if (!hitRate || !usage.cacheRead) continue;
      read += call.usage.cacheRead ?? 0;
      allowed += ((usage.cacheRead ?? 0) / hitRate / usage.input) * call.usage.input;
    }
  }
  return allowed > 0 ? read / allowed : undefined;
}
