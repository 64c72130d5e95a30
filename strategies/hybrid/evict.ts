import type { Message } from '../../core/message.ts';
import { exchangesOf, type Split, splitAt } from '../cuts.ts';
import { cleared } from '../rewrite-each.ts';
import { MOVED, SHORT_CHARS, shortened, withoutLongArguments } from '../shorten.ts';
import type { StrategyContext } from '../strategy.ts';
import { isInsert, store } from './archive.ts';
import { updateNotes } from './notes.ts';
import type { Shares } from './shares.ts';

/** Splits off the last `tokens`, and drops the old notes and recalled passages. */
export function splitTail(
  given: readonly Message[],
  tokens: number,
  { countTokens }: StrategyContext,
): Split {
  const messages = given.filter((message) => !isInsert(message));
  let cut = messages.length - 1;
  for (let used = countTokens(messages.slice(cut)); cut > 0; cut--) {
    used += countTokens(messages.slice(cut - 1, cut));
    if (used > tokens) break;
  }
  return splitAt(messages, cut);
}

/** The cheapest step: tool traffic is the bulk of a context, and can be fetched again. */
export function withoutToolTraffic(message: Message): Message {
  if (message.role !== 'tool') return withoutLongArguments(message);
  const isBulky = message.attached || (message.content?.length ?? 0) > SHORT_CHARS;
  return isBulky ? cleared(message, MOVED) : message;
}

/** The next: the oldest exchanges, until `excess` tokens are gone. The user's current request stays. */
function withoutOldest(
  older: Message[],
  excess: number,
  request: Message | undefined,
  { countTokens }: StrategyContext,
): Message[] {
  let left = excess;
  return exchangesOf(older).flatMap((exchange) => {
    if (left <= 0 || exchange[0] === request) return exchange;
    left -= countTokens(exchange);
    return [];
  });
}

/** One batch: moves content to the archive, the cheapest first, until the context is down to its target. */
export function evict(
  messages: readonly Message[],
  shares: Shares,
  context: StrategyContext,
): Message[] {
  const { countTokens } = context;
  const { system, older, recent } = splitTail(messages, shares.tail, context);
  const fixed = countTokens(system);
  const ceiling = shares.window - shares.recall - fixed;
  const notes = Math.min(shares.notes, Math.floor(ceiling / 3));

  const lighter = older.map(withoutToolTraffic);
  const excess = fixed + notes + countTokens([...lighter, ...recent]) - shares.target;
  const request = [...lighter, ...recent].findLast(({ role }) => role === 'user');
  const rest = [...withoutOldest(lighter, excess, request, context), ...recent];
  // Short of the ceiling, so that one large result does not bring on another batch at the next call.
  const kept = shortened(rest, Math.floor((ceiling - notes) * 0.75), context);

  const staying = new Set(kept);
  const leaving = [...older, ...recent].filter((message) => !staying.has(message));
  return [...system, ...updateNotes(store(leaving, context), notes, context), ...kept];
}
