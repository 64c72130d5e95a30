import type { Session } from '../core/dataset.ts';
import type { ClientEdit } from '../core/records/recorded.ts';
import { countText } from '../core/tokens.ts';
import { type Rereading, STAY, sumGaps } from '../providers/needs/gaps.ts';
import { rereadingIn } from '../providers/needs/rereading.ts';
import { needsOf } from '../providers/needs/session-needs.ts';

/** A real compaction, beside the calls just before it, in which nothing was cut. */
export interface Compaction {
  session: string;
  after: Rereading;
  control: Rereading;
  /**
   * What a replay would count, had the same cut come before the control. The calls after the real
   * one cannot tell: their agent has read again what it lacked, so its needs look met.
   */
  gaps: number;
}

/** Those with `STAY` calls after them, and twice that before: the control, and a past for it to read again. */
export function compactionsOf({ id, messages, recorded }: Session): Compaction[] {
  const edits = recorded?.edits?.filter(({ kind }) => kind === 'compaction') ?? [];
  const repliesIn = (from: number, to: number): number[] =>
    [...messages.keys()].slice(from, to).filter((index) => messages[index]?.role === 'assistant');
  const opening = messages.findIndex(({ role }) => role !== 'system');
  const callAt = (index: number): number => repliesIn(opening + 1, index + 1).length;

  const gapsFrom = (cut: number, sent: NonNullable<ClientEdit['sent']>): number => {
    const needs = needsOf(messages);
    const kept = sent.flatMap((part) =>
      Array.isArray(part) ? messages.slice(part[0], Math.min(part[1] + 1, cut)) : part,
    );
    const first = callAt(cut);
    const misses = Array.from({ length: STAY }, (_, step) => needs.byCall.get(first + step) ?? [])
      .flat()
      .filter(({ message }) => message < cut)
      .filter(({ text }) => !kept.some((message) => needs.heldBy(message).has(text)));
    return sumGaps(misses);
  };

  return edits.flatMap(({ before, sent }, index) => {
    const start = edits[index - 1]?.before ?? 0;
    const next = edits[index + 1]?.before ?? messages.length;
    const [past, future] = [repliesIn(start, before), repliesIn(before, next)];
    if (!sent || past.length < 2 * STAY || future.length < STAY) return [];
    const cut = past.at(-STAY) as number;
    return {
      session: recorded?.parent ?? recorded?.forkOf ?? id,
      after: rereadingIn(
        messages.slice(before, future[STAY] ?? next),
        messages.slice(start, before),
        countText,
      ),
      control: rereadingIn(messages.slice(cut, before), messages.slice(start, cut), countText),
      gaps: gapsFrom(cut, sent),
    };
  });
}
