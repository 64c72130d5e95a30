import { ModelError, type ModelRequest } from '../../core/model.ts';
import { type PriceSheet, priceUsage } from '../../core/pricing/prices.ts';
import { countMessages, countTools, scaleTokens } from '../../core/tokens.ts';
import {
  claudeParameters,
  claudeVersion,
  gptParameters,
  isGpt,
  outputLimit,
  type Parameters,
  REASONING_ROOM,
} from '../parameters.ts';

/** A vendor may count this much more than we do. */
const COUNT_MARGIN = 1.25;
/** The salt, and the vendor's own preamble for tools. */
const UNSEEN_TOKENS = 500;

function parametersOf(model: string): Parameters {
  if (claudeVersion(model)) return claudeParameters(model);
  if (isGpt(model)) return gptParameters(model);
  return model.startsWith('deepseek') ? {} : { room: REASONING_ROOM };
}

/** The most that a call can cost: nothing cached, and all the output allowed. */
export function worstCase(sheet: PriceSheet, request: ModelRequest): number {
  const counted =
    countMessages(request.messages, sheet.scale) +
    scaleTokens(countTools(request.tools ?? []), 'tools', sheet.scale);
  const input = counted * COUNT_MARGIN + UNSEEN_TOKENS;
  return priceUsage(
    { input, cacheWrite: input, output: outputLimit(request, parametersOf(sheet.id)) },
    sheet,
  );
}

/** A limit on spending that holds however many calls run at once, since each sets its worst case aside first. */
export class Budget {
  readonly #limit: number;
  #spent = 0;
  readonly #held = new Set<{ usd: number; settled: Promise<void> }>();

  constructor(limitUsd: number) {
    this.#limit = limitUsd;
  }

  /** Waits until `usd` can be set aside, and gives the function that settles what the call really cost. */
  async reserve(usd: number): Promise<(cost: number) => void> {
    while ([...this.#held].reduce((sum, held) => sum + held.usd, this.#spent + usd) > this.#limit) {
      if (this.#held.size === 0) {
        const cause = `the next call could pass the limit of $${this.#limit}, of which $${this.#spent.toFixed(4)} is spent`;
        throw new ModelError(
          'denied',
          `${cause}. Raise --max-spend; --dry-run estimates the whole run`,
        );
      }
      await Promise.race([...this.#held].map(({ settled }) => settled));
    }
    const { promise: settled, resolve } = Promise.withResolvers<void>();
    const held = { usd, settled };
    this.#held.add(held);
    return (cost) => {
      if (this.#held.delete(held)) this.#spent += cost;
      resolve();
    };
  }
}
