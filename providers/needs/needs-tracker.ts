import type { Message } from '../../core/message.ts';
import type { Miss, NeedsRecord } from '../../core/records/needs.ts';
import type { Change } from '../facts/loss-tracker.ts';
import type { SessionNeeds } from './session-needs.ts';

/** Watches one replay: whether each call's request holds its needs, and which step took those that it lacks. */
export class NeedsTracker {
  readonly #needs: SessionNeeds;
  readonly #misses: Miss[] = [];
  /** By text: the last step to take away a message that held it. */
  readonly #losses = new Map<string, string>();
  /** A view hides a message again on every call. The first of those in a row is the one to name. */
  readonly #hidden = new Map<string, Set<Message>>();
  #calls = 0;

  constructor(needs: SessionNeeds) {
    this.#needs = needs;
  }

  noteChange({ strategy, call, before, after, shown }: Change): void {
    if (this.#needs.byCall.size === 0) return;
    const [staying, earlier] = [new Set(after), this.#hidden.get(strategy)];
    const gone = before.filter((message) => !staying.has(message));
    this.#hidden.set(strategy, new Set(gone));
    const lostBy = `${strategy} at call ${call}: ${shown.length > 0 ? 'summarised' : 'dropped'}`;
    for (const message of gone) {
      if (!earlier?.has(message))
        for (const text of this.#needs.heldBy(message)) this.#losses.set(text, lostBy);
    }
  }

  noteRequest(request: readonly Message[]): void {
    const needs = this.#needs.byCall.get(++this.#calls);
    if (!needs) return;
    const held = request
      .map((message) => this.#needs.heldBy(message))
      .filter(({ size }) => size > 0);
    for (const need of needs) {
      if (!held.some((texts) => texts.has(need.text)))
        this.#misses.push({ ...need, lostBy: this.#losses.get(need.text) ?? 'unknown' });
    }
  }

  /** Where the session stopped early, every need of the calls that were not made is missed, for that reason. */
  record(status: string): NeedsRecord {
    const all = [...this.#needs.byCall.values()].flat();
    const unmade = all
      .filter(({ call }) => call > this.#calls)
      .map((need) => ({ ...need, lostBy: status }));
    return {
      needs: all.length,
      calls: [...this.#needs.byCall.keys()],
      misses: [...this.#misses, ...unmade],
    };
  }
}
