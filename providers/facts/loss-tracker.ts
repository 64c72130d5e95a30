import type { Probe } from '../../core/dataset.ts';
import { contentWords } from '../../core/matching/words.ts';
import { type Message, textOf } from '../../core/message.ts';
import { isEncrypted } from '../../core/model.ts';
import type { Loss } from '../../core/records/bundle.ts';
import type { FactIndex, Need } from './fact-index.ts';

export interface Change {
  strategy: string;
  call: number;
  persists: boolean;
  before: readonly Message[];
  after: readonly Message[];
  /** What the strategy showed to a model, if it called one. */
  shown: readonly Message[];
}

/** Whether a message that the change wrote holds a fair share of the evidence's words. */
function echoes(evidence: string, { before, after }: Change): boolean {
  const unchanged = new Set(before);
  const wanted = new Set(contentWords(evidence));
  return after.some((message) => {
    if (unchanged.has(message)) return false;
    const words = new Set(contentWords(textOf(message)));
    const shared = words.intersection(wanted).size;
    return shared >= 3 && shared >= Math.min(wanted.size, words.size) / 2;
  });
}

/** Watches facts leave the context, and remembers which step took each. */
export class LossTracker {
  readonly #index: FactIndex;
  #losses = new Map<Need, { loss: Loss; persists: boolean }>();

  constructor(index: FactIndex) {
    this.#index = index;
  }

  fork(): LossTracker {
    const copy = new LossTracker(this.#index);
    copy.#losses = new Map(this.#losses);
    return copy;
  }

  noteChange(change: Change): void {
    const { strategy, call, persists, before, after, shown } = change;
    const lost = this.#index.metBy(before).difference(this.#index.metBy(after));
    if (lost.size === 0) return;
    const seen = this.#index.metBy(shown);
    for (const need of lost) {
      // A view drops a fact again on every call. The first of those calls is the one to name.
      if (!persists && this.#losses.get(need)?.loss.strategy === strategy) continue;
      const summarised = seen.has(need) ? 'not_summarised' : 'not_shown';
      const cause = shown.length > 0 ? summarised : 'dropped';
      const sealed = seen.has(need) && after.some(isEncrypted);
      const reworded =
        sealed || ('evidence' in need && (seen.has(need) || echoes(need.evidence, change)));
      this.#losses.set(need, { loss: { strategy, call, cause, reworded }, persists });
    }
  }

  /** Forgets what a view had hidden and now shows again. */
  noteRequest(request: readonly Message[]): void {
    if (this.#losses.size === 0) return;
    for (const need of this.#index.metBy(request)) {
      if (!this.#losses.get(need)?.persists) this.#losses.delete(need);
    }
  }

  /** Whether the probe's fact is in these messages and, if it is not, where it went. */
  verdict(probe: Probe, messages: readonly Message[]): { kept: boolean | null; loss?: Loss } {
    const needs = this.#index.needsOf(probe);
    if (needs.length === 0) return { kept: null };
    const met = this.#index.metBy(messages);
    const losses = needs
      .filter((need) => !met.has(need))
      .map((need) => this.#losses.get(need)?.loss);
    if (losses.length === 0) return { kept: true };
    const certain = losses.findIndex((loss) => !loss?.reworded);
    return certain < 0 ? { kept: null, loss: losses[0] } : { kept: false, loss: losses[certain] };
  }
}
