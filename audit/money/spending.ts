import type { Audit, CacheBreak, Call, Carried } from '../audit.ts';
import { carried, type Result, toolOf } from './carried.ts';
import { COMPACTED } from './causes.ts';
import { rewriteCost, Shares, sumOf } from './totals.ts';

const MOST_LISTED = 50;
const NO_MODEL = 'no named model';

type Costly = { cost_usd: number; tokens: number };
const costlier = (a: Costly, b: Costly): number => b.cost_usd - a.cost_usd || b.tokens - a.tokens;

/** Keeps a list in order and short. An item is made only if it gets in. */
function offer<Item extends Costly>(list: Item[], size: Costly, make: () => Item): void {
  const last = list[MOST_LISTED - 1];
  if (last && costlier(size, last) >= 0) return;
  const place = list.findIndex((other) => costlier(size, other) < 0);
  list.splice(place < 0 ? list.length : place, 0, make());
  list.length = Math.min(list.length, MOST_LISTED);
}

/** What cost most, over any number of sessions. */
export class Spending {
  readonly #models = new Shares();
  readonly #tools = new Map<string, Carried>();
  readonly #results: Carried[] = [];
  readonly #breaks: CacheBreak[] = [];

  addCalls(session: string, calls: readonly Call[]): void {
    const byModel = Map.groupBy(calls, ({ sheet, model }) => sheet?.id ?? model ?? NO_MODEL);
    for (const [model, own] of byModel) this.#models.add(model, sumOf(own).totals);
    for (const { number, rewritten: tokens, parts, cause } of calls) {
      if (!cause || cause === COMPACTED) continue;
      const size = { tokens, cost_usd: parts ? rewriteCost(parts) : 0 };
      offer(this.#breaks, size, () => ({ session, call: number, ...size, cause }));
    }
  }

  addResults(session: string, results: readonly Result[]): void {
    for (const result of results) {
      const { isOwn, tokens, cost } = result;
      if (!isOwn && cost === 0) continue;
      const tool = toolOf(result);
      const sums = this.#tools.get(tool) ?? { tool, results: 0, tokens: 0, cost_usd: 0 };
      this.#tools.set(tool, sums);
      sums.cost_usd += cost;
      if (isOwn) {
        sums.results++;
        sums.tokens += tokens;
      }
      offer(this.#results, { tokens, cost_usd: cost }, () => carried(result, session));
    }
  }

  result(): Pick<Audit, 'by_model' | 'tools' | 'results' | 'breaks' | 'unpriced_models'> {
    const models = this.#models.list();
    return {
      by_model: models,
      tools: [...this.#tools.values()]
        .map((sums) => ({ ...sums, tokens: Math.round(sums.tokens) }))
        .sort(costlier),
      results: this.#results,
      breaks: this.#breaks,
      unpriced_models: models.filter(({ totals }) => totals.unpriced_calls).map(({ name }) => name),
    };
  }
}
