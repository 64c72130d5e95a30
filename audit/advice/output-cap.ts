import type { Session } from '../../core/dataset.ts';
import type { Message } from '../../core/message.ts';
import { priceUsage } from '../../core/pricing/prices.ts';
import { whole } from '../../reports/format.ts';
import { toolNameAt } from '../../strategies/cuts.ts';
import { addTo } from '../money/totals.ts';
import type { Settings } from './clients.ts';
import { noSaving, type Option } from './saving.ts';
import { charactersIn, resized, type Step } from './steps.ts';
import type { StepNeeds } from './threshold.ts';

/** In characters. */
const CAPS = [4000, 8000, 16_000];
/** Growth beyond this is an image, thinking or a note of the client's. */
const MOST_TOKENS_A_CHARACTER = 0.5;
/** At worst, the agent also asks for the rest of this share of the results that it did not quote. */
const ALSO_FETCHED = 0.5;

/** What one token fewer would have saved the step: in its new part, and in the part that it sent again. */
function tokenPrices(step: Step): { fresh: number; carried: number } {
  const { usage, sheet, rewritten, previous } = step;
  const price = (input: number, read: number) => priceUsage(resized(step, input, read), sheet);
  const [all, { input }] = [price(usage.input, 0), usage];
  const fresh = all - price(input - 1, 0);
  const read = price(input, input) - price(input - 1, input - 1);
  const missed = usage.cacheRead ? Math.min(1, rewritten / (previous || 1)) : 1;
  return { fresh, carried: missed * fresh + (1 - missed) * read };
}

/** Cutting long tool results short. */
export class OutputCap {
  readonly #settings: Settings;
  readonly #caps = CAPS.map((cap) => ({ cap, results: 0, saving: noSaving() }));

  constructor(settings: Settings) {
    this.#settings = settings;
  }

  add({ messages, recorded }: Session, steps: readonly Step[], needs: StepNeeds): void {
    const quoted = new Set([...needs.values()].flat().map(({ message }) => message));
    const cuts = recorded?.edits?.filter(({ kind }) => kind !== 'prompt') ?? [];
    let carried = 0;
    // Where the client went on to cut its context, a cap would only have put that off.
    let isCutLater = false;
    for (const step of steps.toReversed()) {
      const prices = tokenPrices(step);
      const added = messages.slice(step.from, step.message);
      const growth = step.isCompacted ? 0 : Math.max(0, step.usage.input - step.previous);
      const characters = added.reduce((sum, message) => sum + charactersIn(message), 0);
      const density = Math.min(MOST_TOKENS_A_CHARACTER, growth / (characters || 1));
      for (const [offset, message] of added.entries()) {
        if (!step.previous || !this.#applies(message, messages, step.from + offset)) continue;
        const { input, cacheRead } = step.usage;
        const extraCall = priceUsage(resized(step, input, cacheRead ? input : 0), step.sheet);
        for (const total of this.#caps) {
          const tokens = (charactersIn(message) - total.cap) * density;
          if (tokens <= 0) continue;
          total.results++;
          const sure = tokens * (prices.fresh + (isCutLater ? 0 : carried));
          const usd = quoted.has(step.from + offset) ? -extraCall : sure;
          const low = usd - ALSO_FETCHED * (usd + extraCall);
          addTo(total.saving, { usd, low, high: tokens * (prices.fresh + carried) });
        }
      }
      carried += prices.carried;
      if (cuts.some(({ before }) => step.from < before && before <= step.message))
        [carried, isCutLater] = [0, true];
    }
  }

  #applies(message: Message, messages: readonly Message[], index: number): boolean {
    if (message.role !== 'tool' || charactersIn(message) <= (CAPS[0] as number)) return false;
    const { cappedTool } = this.#settings;
    return !cappedTool || toolNameAt(messages, index) === cappedTool;
  }

  options(): Option[] {
    const { cap: setting, cappedTool = 'tool' } = this.#settings;
    return this.#caps.map(({ cap, results, saving }) => ({
      change: `Cap ${cappedTool} output at ${whole(cap)} characters`,
      setting: setting?.(cap) ?? null,
      saving,
      caveat: `It cuts ${whole(results)} of the results. Any that a later call quoted is priced as fetched again whole; the effect on the work is not measured.`,
    }));
  }
}
