import type { Session } from '../dataset.ts';
import type { Message, Usage } from '../message.ts';
import { countThinking } from '../tokens.ts';
import type { PriceSheet } from './price-sheet.ts';
import { findSheet, LONG_TTL_SECONDS, scaleFor } from './prices.ts';

/** Below this share of what was cached, or of the last prompt, the difference is more than framing or dropped thinking. */
const NEARLY_ALL = 0.95;

/** A call of a log that has usage. */
export interface LoggedCall {
  /** Of the message that it wrote. */
  index: number;
  seconds: number;
  model: string;
  usage: Usage;
}

/** How a log's client used the prompt cache, whatever its history held. */
export interface ClientCache {
  /** It writes to the 1-hour cache. */
  isLong: boolean;
  /** It has the model keep the thinking of earlier turns, which that model drops by default. */
  keepsThinking: boolean;
  /** A trace's `intact`, by the index of the message that the call wrote. */
  intact: Map<number, number>;
}

/** The sheet as a client with the 1-hour cache is billed. Other vendors have no such choice. */
export function withLongCache(sheet: PriceSheet, isLong = false): PriceSheet {
  const { cache, rates } = sheet;
  if (!isLong || cache.rule !== 'anthropic' || rates.cacheWriteLong === undefined) return sheet;
  return {
    ...sheet,
    cache: { ...cache, ttlSeconds: Math.max(cache.ttlSeconds ?? Infinity, LONG_TTL_SECONDS) },
    rates: { ...rates, cacheWrite: rates.cacheWriteLong },
  };
}

/**
 * A break is a call that read less than the log's opening, as after a change of tools or system
 * prompt, which no preset could have avoided. Pauses, the client's own cuts of the history and a
 * best-effort cache's misses are none: the cache rules and the presets account for those.
 */
export function clientCache(calls: readonly LoggedCall[], session: Session): ClientCache {
  const { recorded } = session;
  const [first] = calls;
  const isLong = Boolean(calls.find(({ usage }) => usage.cacheWrite)?.usage.cacheWriteLong);
  const cuts = recorded?.edits?.filter(({ kind }) => kind !== 'prompt') ?? [];
  const isBreak = (last: LoggedCall, { index, seconds, model, usage }: LoggedCall): boolean => {
    const { input, cacheRead = 0, cacheWrite = 0 } = last.usage;
    const opening = Math.min(first?.usage.input ?? 0, cacheRead + cacheWrite);
    if ((usage.cacheRead ?? Infinity) >= opening * NEARLY_ALL) return false;
    const sheet = findSheet(model);
    if (!sheet) return false;
    const { hitRate = 1, ttlSeconds = Infinity } = withLongCache(sheet, isLong).cache;
    const wasCut =
      usage.input < input * NEARLY_ALL ||
      cuts.some(({ before }) => before > last.index && before <= index);
    return hitRate === 1 && seconds - last.seconds <= ttlSeconds && !wasCut;
  };
  const restarts = calls.filter((call, at) => {
    const last = calls[at - 1];
    return last ? isBreak(last, call) : call.usage.cacheRead;
  });
  const intact = restarts.map(({ index, model, usage }): [number, number] => [
    index,
    (usage.cacheRead ?? 0) / scaleFor(model).factor,
  ]);
  return { isLong, keepsThinking: keepsThinking(calls, session), intact: new Map(intact) };
}

/** Dropped thinking cuts the next turn's read short, so one turn that reads all that was cached shows it kept. */
function keepsThinking(calls: readonly LoggedCall[], { messages }: Session): boolean {
  let hasCachedThinking = false;
  return calls.some(({ index, model, usage }, at) => {
    const last = calls[at - 1];
    if (!last) return false;
    if (messages[index - 1]?.role !== 'user') {
      hasCachedThinking ||= countThinking(messages[last.index] as Message) > 0;
      return false;
    }
    const { cacheRead = 0, cacheWrite = 0 } = last.usage;
    const isKept =
      hasCachedThinking && (usage.cacheRead ?? 0) >= Math.max(1, cacheRead + cacheWrite);
    hasCachedThinking = false;
    return isKept && findSheet(model)?.dropsThinking;
  });
}
