import type { Session } from '../../core/dataset.ts';
import type { Need } from '../../core/records/needs.ts';
import { PER_GAP, priceGap, STAY, sumGaps } from '../../providers/needs/gaps.ts';
import { percent, whole } from '../../reports/format.ts';
import type { Call, Sweep } from '../audit.ts';
import { addTo } from '../money/totals.ts';
import type { Settings } from './clients.ts';
import { asRecorded, compactAt, median, type Replayed } from './compact-at.ts';
import { noSaving, type Option, type Saving } from './saving.ts';
import type { Step } from './steps.ts';

const THRESHOLDS = [50, 70, 100, 130, 160, 200, 300, 400, 600, 800].map((size) => size * 1000);
/** Of a session's cost, where it is replayed with other compactions: see bench/advice.ts. */
const ERROR = 0.05;
/** Clients keep the rest of the window for the reply and the summary. */
const USABLE_WINDOW = 0.85;
const ROUNDED_TO = 1000;

/** The needs of each step that has some. */
export type StepNeeds = ReadonlyMap<number, readonly Pick<Need, 'message'>[]>;

/** The calls that lack older text, and the price of reading it again. A summary is taken to hold none of it. */
function lossesOf({ cuts, contexts }: Replayed, steps: readonly Step[], needs: StepNeeds) {
  const misses = [...needs].flatMap(([call, own]) => {
    const kept = steps[cuts.findLast((cut) => cut <= call) ?? 0]?.from ?? 0;
    return own.filter(({ message }) => message < kept).map(({ message }) => ({ call, message }));
  });
  const price = (end: keyof Saving): number =>
    sumGaps(misses, (call) =>
      priceGap(PER_GAP[end], {
        prompt: contexts[call] as number,
        later: Math.min(STAY, steps.length - call - 1),
        sheet: (steps[call] as Step).sheet,
      }),
    );
  const unserved = new Set(misses.map(({ call }) => call)).size;
  return { unserved, usd: price('usd'), low: price('low'), high: price('high') };
}

/** What compacting at each threshold would cost, and how many calls would still have what they reused. */
export class Thresholds {
  readonly #rows = THRESHOLDS.map((threshold) => ({
    row: { threshold, compactions: 0, cost_usd: 0, served_calls: 0 },
    saving: noSaving(),
  }));
  /** How many recorded compactions came at each size. */
  readonly #recorded = new Map<number, number>();
  #needy = 0;
  #peak = 0;

  add(session: Session, calls: readonly Call[], steps: readonly Step[], needs: StepNeeds): void {
    const recorded = asRecorded(session, calls, steps);
    const compacted = steps.filter((step) => step.isCompacted);
    for (const { previous } of compacted) {
      const size = Math.round(previous / ROUNDED_TO) * ROUNDED_TO;
      this.#recorded.set(size, (this.#recorded.get(size) ?? 0) + 1);
    }
    const peak = steps.reduce((most, { usage }) => Math.max(most, usage.input), 0);
    const room = Math.max(peak, USABLE_WINDOW * (steps.at(-1)?.sheet.window ?? 0));
    this.#needy += needs.size;
    this.#peak = Math.max(this.#peak, peak);
    for (const { row, saving } of this.#rows) {
      if (compacted.length === 0 && peak <= row.threshold) {
        row.cost_usd += recorded.usd;
        row.served_calls += needs.size;
        continue;
      }
      const replayed = compactAt(Math.min(row.threshold, room), steps, recorded.restart);
      const again = lossesOf(replayed, steps, needs);
      row.compactions += replayed.cuts.length;
      row.cost_usd += replayed.usd + again.usd;
      row.served_calls += needs.size - again.unserved;
      const [gross, error] = [recorded.usd - replayed.usd, ERROR * replayed.usd];
      addTo(saving, {
        usd: gross - again.usd,
        // A summary's call may think, or miss the cache, and logs seldom show it.
        low: gross - again.high - replayed.summariesUsd - error,
        high: gross - again.low + error,
      });
    }
  }

  /** Up to the first threshold that no recorded context reached. Undefined where none reached the lowest. */
  sweep(client: string): Sweep | undefined {
    const reached = THRESHOLDS.filter((threshold) => threshold < this.#peak).length;
    if (reached === 0) return undefined;
    const sizes = [...this.#recorded].flatMap(([size, count]) => Array(count).fill(size));
    return {
      client,
      recorded_threshold: median(sizes) ?? null,
      needy_calls: this.#needy,
      rows: this.#rows.slice(0, reached + 1).map(({ row }) => ({ ...row })),
    };
  }

  options({ threshold: setting, leastThreshold = 0 }: Settings): Option[] {
    return this.#rows
      .filter(({ row }) => row.threshold >= leastThreshold && row.threshold < this.#peak)
      .map(({ row: { threshold, compactions, served_calls }, saving }) => {
        const before = [...this.#recorded.values()].reduce((a, b) => a + b, 0);
        const lacking =
          this.#needy > 0
            ? ` Up to ${percent(1 - served_calls / this.#needy)} of the calls that reused older text would lack some.`
            : '';
        return {
          change: `Compact at ${whole(threshold)} tokens`,
          setting: setting?.(threshold) ?? null,
          saving,
          caveat: `Compactions go from ${whole(before)} to ${whole(compactions)}.${lacking} Summaries and reading again are priced in; the effect on the work is not measured.`,
        };
      });
  }
}
