import type { Session } from '../../core/dataset.ts';
import { LONG_TTL_SECONDS, priceUsage } from '../../core/pricing/prices.ts';
import { addTo } from '../money/totals.ts';
import type { Agent, Settings } from './clients.ts';
import { noSaving, type Option } from './saving.ts';
import type { Step } from './steps.ts';

const SHORT_TTL_SECONDS = 300;
/** Logs time replies, and the cache times requests, so a pause may be this much longer than it looks. */
const CLOCK_SECONDS = 60;
/** At worst, this share of the calls after a pause would have missed anyway, or twice the share seen. */
const LEAST_BROKEN = 0.1;

/** The step's cost with `moved` tokens read in place of written, and all its writes in one cache. */
function repriced({ usage, sheet }: Step, isLong: boolean, moved: number): number {
  const [cacheRead, cacheWrite] = [(usage.cacheRead ?? 0) + moved, (usage.cacheWrite ?? 0) - moved];
  const cacheWriteLong = isLong ? cacheWrite : 0;
  return priceUsage({ ...usage, cacheRead, cacheWrite, cacheWriteLong }, sheet);
}

/** Anthropic's 1-hour cache against its 5-minute one, for the calls that used the other. */
export class CacheLifetime {
  readonly #agent: Agent;
  /** What the longer cache adds to the price of writes, and what it spares after pauses. */
  readonly #toLong = { premium: 0, spared: 0, pauses: 0 };
  readonly #toShort = noSaving();
  /** Tokens sent again at a user's turn with no pause, under the shorter cache, and those of them that the client broke. */
  readonly #turns = { resent: 0, rewritten: 0 };
  /** How many sessions wrote to each cache, and to either. */
  readonly #sessions = { short: 0, long: 0, all: 0 };

  constructor(agent: Agent) {
    this.#agent = agent;
  }

  add({ messages }: Session, steps: readonly Step[]): void {
    // Other sessions may keep the opening warm.
    const shared = steps[0]?.usage.cacheRead ?? 0;
    const writers = steps.filter(({ usage }) => usage.cacheWrite);
    if (writers.length > 0) this.#sessions.all++;
    if (writers.some(({ isLong }) => isLong)) this.#sessions.long++;
    if (writers.some(({ isLong }) => !isLong)) this.#sessions.short++;
    let wasLong: boolean | undefined;
    for (const step of steps) {
      const { sheet, usage, usd, idleSeconds: idle = 0 } = step;
      if (sheet.cache.rule !== 'anthropic' || !sheet.rates.cacheWriteLong) continue;
      // Without times, a pause cannot be told from none.
      if (!step.at) continue;
      const isPause = (least: number): boolean => idle > least && idle <= LONG_TTL_SECONDS;
      const readsLong = wasLong ?? step.isLong;
      wasLong = step.isLong;

      const read = readsLong && step.writes ? (usage.cacheRead ?? 0) : 0;
      const shortened = (least: number, lost: number): number =>
        usd - repriced(step, false, isPause(least) ? -lost : 0);
      addTo(this.#toShort, {
        usd: shortened(SHORT_TTL_SECONDS, read),
        low: shortened(SHORT_TTL_SECONDS - CLOCK_SECONDS, read),
        high: shortened(SHORT_TTL_SECONDS, Math.max(0, read - shared)),
      });

      const long = repriced(step, true, 0);
      this.#toLong.premium += long - usd;
      if (step.parts?.rewrite_after_pause && isPause(SHORT_TTL_SECONDS)) {
        const spared = Math.min(step.rewritten, usage.cacheWrite ?? 0);
        this.#toLong.spared += long - repriced(step, true, spared);
        this.#toLong.pauses++;
      } else if (idle <= SHORT_TTL_SECONDS && !step.isCompacted && step.writes && !step.isLong) {
        if (!messages.slice(step.from, step.message).some(({ role }) => role === 'user')) continue;
        this.#turns.resent += Math.min(step.previous, usage.input);
        this.#turns.rewritten += step.rewritten;
      }
    }
  }

  options(settings: Settings): Option[] {
    const { premium, spared, pauses } = this.#toLong;
    const broken = this.#turns.rewritten / (this.#turns.resent || 1);
    const saved = (share: number): number => spared * Math.max(0, 1 - share) - premium;
    const whose = this.#agent === 'main' ? '' : ' for sub-agents';
    const { short, long, all } = this.#sessions;
    const where = (some: number): string =>
      some < all ? ` (${some} of ${all} sessions did not)` : '';
    const often = pauses === 1 ? 'once' : `${pauses} times`;
    return [
      {
        change: `Use the 1-hour cache${whose}${where(short)}`,
        setting: settings.cache?.('1h', this.#agent) ?? null,
        saving: {
          usd: saved(broken),
          low: saved(Math.max(LEAST_BROKEN, 2 * broken)),
          high: saved(0),
        },
        caveat: `The cache expired ${often} in a pause of 5 to 60 minutes. The figure allows for dearer writes, and assumes that you go on pausing as often.`,
      },
      {
        change: `Use the 5-minute cache${whose}${where(long)}`,
        setting: settings.cache?.('5m', this.#agent) ?? null,
        saving: this.#toShort,
        caveat:
          'Its writes are cheaper. The figure allows for writing everything again after each pause of over 5 minutes, and assumes that you pause no more often.',
      },
    ];
  }
}
