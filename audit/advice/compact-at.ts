import type { Session } from '../../core/dataset.ts';
import { LONG_TTL_SECONDS, priceUsage } from '../../core/pricing/prices.ts';
import type { Call } from '../audit.ts';
import { cutsOf, modelledSummary } from '../compactions/compactions.ts';
import { priceSummary, summaryTokens } from '../compactions/summary-call.ts';
import { resized, type Step } from './steps.ts';

/**
 * For a session that shows neither, in o200k_base tokens: the summary, and all that the context holds
 * after a compaction beyond the session's first call. Medians of public Claude Code logs.
 */
const TYPICAL = { summary: 2600, restored: 8700 };

/** What a compaction leaves in one session, in its model's tokens. */
interface Restart {
  summary: number;
  context: number;
  /** The part of it that is still read from the cache. */
  opening: number;
}

export interface Replayed {
  /** Of the steps, and of the summaries' calls. */
  usd: number;
  summariesUsd: number;
  /** The index of each step that follows a compaction. */
  cuts: number[];
  contexts: number[];
}

export const median = (values: readonly number[]): number | undefined =>
  values.toSorted((a, b) => a - b)[values.length >> 1];

/** What the steps cost as recorded, with the summaries' calls, which are modelled where the log lacks them. */
export function asRecorded(
  session: Session,
  calls: readonly Call[],
  steps: readonly Step[],
): { usd: number; restart: Restart } {
  const cuts = cutsOf(session, calls);
  const [first] = steps;
  // The steps may start part-way through the session.
  const start = session.messages.find(({ usage }) => usage?.input)?.usage ?? first?.usage;
  const factor = first?.sheet.scale.factor ?? 1;
  const summaries = cuts.flatMap(
    ({ edit, writers }) =>
      writers.at(-1)?.usage.output ??
      (edit.summary ? summaryTokens(edit.summary, first?.sheet) : []),
  );
  const summary = median(summaries) ?? TYPICAL.summary * factor;
  const restarts = steps.filter((step) => step.isCompacted).map(({ usage }) => usage);
  const opening = median(restarts.map(({ cacheRead = 0 }) => cacheRead)) ?? start?.cacheRead ?? 0;
  const context =
    median(restarts.map(({ input }) => input)) ?? (start?.input ?? 0) + TYPICAL.restored * factor;
  const written = cuts.flatMap((cut) =>
    cut.writers.length > 0
      ? cut.writers.map(({ usage, sheet }) => (sheet ? priceUsage(usage, sheet) : 0))
      : (modelledSummary(cut, summary) ?? 0),
  );
  const usd = [...steps.map((step) => step.usd), ...written].reduce((a, b) => a + b, 0);
  return { usd, restart: { summary, context, opening } };
}

/** How much of `held` tokens the step would read. A miss of most stopped at the opening, and any other at the end. */
function readOf(step: Step, held: number, opening: number): number {
  const { usage, previous, sheet, idleSeconds = 0 } = step;
  const read = usage.cacheRead ?? 0;
  if (previous === 0) return read;
  if (step.isCompacted) {
    const ttl = step.isLong ? LONG_TTL_SECONDS : (sheet.cache.ttlSeconds ?? Infinity);
    return idleSeconds > ttl || !(read || step.writes) ? Math.min(read, held) : held;
  }
  const missed = Math.max(0, Math.min(previous, usage.input) - read);
  if (missed === 0) return held + Math.max(0, read - previous);
  return missed > read ? Math.min(read, held) : Math.max(held - missed, Math.min(opening, held));
}

/**
 * The recorded steps, had the client compacted at `threshold` and nowhere else. Each adds what it
 * added in the log, and meets the pauses and cache breaks that it met there.
 */
export function compactAt(threshold: number, steps: readonly Step[], restart: Restart): Replayed {
  const replayed: Replayed = { usd: 0, summariesUsd: 0, cuts: [], contexts: [] };
  // The log's own trims cannot take more than is there.
  const least = Math.min(steps[0]?.usage.input ?? 0, restart.context);
  let context = 0;
  for (const [index, step] of steps.entries()) {
    const { usage, sheet, previous } = step;
    const growth = step.isCompacted ? 0 : usage.input - previous;
    let input = Math.max(context + growth, Math.min(usage.input, least));
    let read = Math.min(input, readOf(step, Math.min(context, input), restart.opening));
    if (input > threshold && context > restart.context) {
      const { summary } = restart;
      replayed.summariesUsd += priceSummary({ context: input, cached: read, summary }, sheet);
      replayed.cuts.push(index);
      input = restart.context;
      read = Math.min(read, restart.opening, input);
    }
    replayed.usd += priceUsage(resized(step, input, read), sheet);
    replayed.contexts.push(input);
    context = input;
  }
  replayed.usd += replayed.summariesUsd;
  return replayed;
}
