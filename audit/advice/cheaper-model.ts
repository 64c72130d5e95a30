import { findSheet, type PriceSheet, priceUsage } from '../../core/pricing/prices.ts';
import { addTo } from '../money/totals.ts';
import type { Settings } from './clients.ts';
import { noSaving, type Option, type Saving } from './saving.ts';
import type { Step } from './steps.ts';

/** The vendor's current model of the next size down. */
const NEXT_DOWN: [RegExp, string][] = [
  [/^claude-(opus|fable)-/, 'claude-sonnet-5-5'],
  [/^claude-sonnet-/, 'claude-haiku-5-5'],
  [/^gpt-[5-9][\d.]*(-sol|-codex)?$/, 'gpt-6.1-terra'],
  [/^gemini-.*-pro/, 'gemini-3.8-flash'],
];
/** Another model counts text differently, and takes its own number of steps. This is assumed. */
const TOKENS = { most: 1.25, least: 0.9 };

/** The same call on another model, in its tokens. */
function priceOn(other: PriceSheet, { usage, sheet }: Step): number {
  const scale = other.scale.factor / sheet.scale.factor;
  const { input, output, cacheRead = 0, cacheWriteLong = 0 } = usage;
  // A model with no fee for writes reports none, and the other would charge for them.
  const cacheWrite = sheet.rates.cacheWrite ? (usage.cacheWrite ?? 0) : input - cacheRead;
  const counts = Object.entries({ input, output, cacheRead, cacheWrite, cacheWriteLong });
  const scaled = Object.fromEntries(counts.map(([name, count]) => [name, count * scale]));
  return priceUsage({ input, output, ...scaled }, other);
}

/** The same calls at a smaller model's prices. */
export class CheaperModel {
  readonly #byModel = new Map<string, { from: Set<string>; saving: Saving }>();

  add(steps: readonly Step[]): void {
    for (const [sheet, own] of Map.groupBy(steps, (step) => step.sheet)) {
      const id = NEXT_DOWN.find(([models]) => models.test(sheet.id))?.[1];
      const other = id && findSheet(id);
      if (!other) continue;
      const room = ((other.window ?? Infinity) * sheet.scale.factor) / other.scale.factor;
      if (own.some(({ usage }) => usage.input > room)) continue;
      const total = this.#byModel.get(other.id) ?? { from: new Set(), saving: noSaving() };
      this.#byModel.set(other.id, total);
      total.from.add(sheet.id);
      for (const step of own) {
        const cost = priceOn(other, step);
        addTo(total.saving, {
          usd: step.usd - cost,
          low: step.usd - cost * TOKENS.most,
          high: step.usd - cost * TOKENS.least,
        });
      }
    }
  }

  options({ model }: Settings): Option[] {
    return [...this.#byModel].map(([id, { from, saving }]) => ({
      change: `Try ${id} in place of ${[...from].sort().join(', ')}`,
      setting: model?.(id) ?? null,
      saving,
      caveat:
        "Quality is not measured. These are the main sessions' calls at its prices, and a smaller model may need more calls, or fail. The range is assumed: 10% fewer to 25% more tokens.",
    }));
  }
}
