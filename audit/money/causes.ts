import type { Session } from '../../core/dataset.ts';
import { textOf } from '../../core/message.ts';
import { LONG_TTL_SECONDS } from '../../core/pricing/prices.ts';
import type { Call } from '../audit.ts';

export type RewritePart = 'rewrite_after_pause' | 'rewrite_after_compaction' | 'other_rewrite';

/** The one cause that is no break: the context is meant to be new. */
export const COMPACTED = 'a compaction';

/** Few enough that the opening messages are not undercounted. */
const CHARACTERS_PER_TOKEN = 2.5;

interface Before {
  session: Session;
  /** The first and the latest call that sent this conversation. */
  first: Call;
  previous: Call;
  /** The latest write went to the longer-lived cache. */
  isLongLived: boolean;
}

/** Why a call most likely paid again for what had been sent. A log records the miss, never its reason. */
export function causeOf(call: Call, before: Before): { part: RewritePart; cause: string } {
  const { session, previous, isLongLived } = before;
  const other = (cause: string) => ({ part: 'other_rewrite' as const, cause });
  const edits = (session.recorded?.edits ?? [])
    .filter((edit) => call.kind !== 'compaction' && isBetween(edit.before, previous, call))
    .map(({ kind }) => kind);
  if (edits.includes('compaction')) return { part: 'rewrite_after_compaction', cause: COMPACTED };
  if ((call.sheet?.id ?? call.model) !== (previous.sheet?.id ?? previous.model))
    return other('a switch of model');
  if (!usesCache(call) && !usesCache(previous)) return other('nothing was cached');
  const ttl = isLongLived ? LONG_TTL_SECONDS : call.sheet?.cache.ttlSeconds;
  if (ttl && (call.idleSeconds ?? 0) > ttl) {
    // Only Anthropic's lifetime is fixed. Other caches often outlast theirs.
    const lasts = call.sheet?.cache.rule === 'anthropic' ? 'lasted' : 'may expire after';
    const cause = `a pause of ${duration(call.idleSeconds ?? 0)} (this session's cache ${lasts} ${duration(ttl)})`;
    return { part: 'rewrite_after_pause', cause };
  }
  if (edits.includes('clearing') || edits.includes('trim'))
    return { part: 'rewrite_after_compaction', cause: 'the client cleared old messages' };
  if (edits.includes('prompt') || missesPrefix(call, before))
    return other('the system prompt or tools changed');
  if (previous.kind === 'abandoned') return other('a rewind or retry');
  if (call.kind === 'compaction') return other('the request for a summary');
  const since = session.messages.slice(previous.message, call.message);
  return other(since.some(({ role }) => role === 'user') ? 'a new user turn' : 'unknown');
}

/** A call that is no reply stands before its message, as an edit does, and the first such takes the edit. */
const isBetween = (index: number, previous: Call, call: Call): boolean =>
  previous.message < index && index <= call.message;

/** Where writes are not reported, a miss looks the same as a server without a cache. */
const usesCache = ({ usage, sheet }: Call): boolean =>
  Boolean(usage.cacheRead || usage.cacheWrite) ||
  (usage.cacheRead !== undefined && sheet !== undefined && sheet.rates.cacheWrite === undefined);

/** The read stopped short of the first message. Only a cache that never misses by chance proves that. */
function missesPrefix({ usage, sheet, kind }: Call, { session, first }: Before): boolean {
  if (sheet?.cache.rule !== 'anthropic' || kind === 'compaction') return false;
  if (!usage.cacheRead) return true;
  if (session.recorded?.partial) return false;
  const opening = session.messages
    .slice(0, first.message)
    .reduce((sum, message) => sum + (message.role === 'system' ? 0 : textOf(message).length), 0);
  return usage.cacheRead < 0.9 * (first.usage.input - opening / CHARACTERS_PER_TOKEN);
}

function duration(seconds: number): string {
  if (seconds < 3600) return `${Math.ceil(seconds / 60)} min`;
  const [size, unit] = seconds < 48 * 3600 ? [3600, 'h'] : [86_400, 'days'];
  return `${Number((seconds / size).toFixed(1))} ${unit}`;
}
