import { type Message, PLACE } from '../../core/message.ts';
import { splitAt, splitRecent } from '../cuts.ts';
import { shortened } from '../shorten.ts';
import type { StrategyContext } from '../strategy.ts';
import { fitted, newest } from '../trim/recency.ts';
import { isNote } from './quote.ts';

interface Frame {
  system: readonly Message[];
  words: Message[];
  /** The latest messages, which follow each other in the history from `start`. */
  ending: Message[];
  start: number;
  /** The size that the batch may have. */
  limit: number;
}

/** Shares of the room that the system prompt leaves. */
const SHARE = { users: 0.15, tail: 0.06, most: 0.97 };
/** How much of a large latest message comes on top of the target, so that it does not crowd out the rest. */
const LATEST_ON_TOP = 0.6;
const TAIL_MESSAGES = 40;
const CARRIER = { tokens: 200, among: 40 };

export const placeOf = (message: Message): number => message[PLACE] ?? -1;

/** The user's messages that stay whole: the current one, the first, and then the shortest. */
function wordsOfUser(
  older: readonly Message[],
  tokens: number,
  { countTokens }: StrategyContext,
): Message[] {
  const own = older.filter(({ role }) => role === 'user' || role === 'system');
  const bySize = own.toReversed().sort((a, b) => countTokens([a]) - countTokens([b]));
  let left = tokens;
  return [...new Set([...own.slice(-1), ...own.slice(0, 1), ...bySize])].filter((message) => {
    const size = countTokens([message]);
    if (size > left) return false;
    left -= size;
    return true;
  });
}

/** A small, real exchange from before `end`, whose result will carry the excerpts. */
export function carrierBefore(end: number, context: StrategyContext): Message[] {
  const { history, countTokens } = context;
  let best: Message[] = [];
  for (let [at, stop, tried] = [end - 1, end, 0]; at >= 0 && tried < CARRIER.among; at--) {
    if (history[at]?.role === 'tool') continue;
    const exchange = history.slice(at, stop);
    stop = at;
    if (exchange.length === 1) continue;
    if (tried++ === 0 || countTokens(exchange) < countTokens(best)) best = exchange;
    if (countTokens(best) <= CARRIER.tokens) break;
  }
  return shortened(best, CARRIER.tokens, context);
}

/** What stays whatever its worth: the system prompt, the user's words and the latest messages. */
export function frameOf(
  given: readonly Message[],
  { window, share }: { window: number; share: number },
  context: StrategyContext,
): Frame {
  const { history, countTokens } = context;
  const restored = given.flatMap((message) =>
    isNote(message) ? [] : (history[placeOf(message)] ?? message),
  );
  const { system, older, recent } = splitRecent(restored, 1);
  const room = window - countTokens(system);
  const wordsBefore = (place: number): Message[] =>
    wordsOfUser(
      older.filter((message) => placeOf(message) < place),
      room * SHARE.users,
      context,
    );
  const end = recent[0]?.[PLACE] ?? history.length;
  const free = Math.floor(room * SHARE.most) - countTokens(wordsBefore(end));
  const latest = fitted(recent, { room: free, target: Math.floor(free * 0.7) }, context);
  const size = countTokens(latest);
  const before = splitAt(history.slice(0, end), end - TAIL_MESSAGES).recent;
  const tail = newest({ older: before, tokens: room * SHARE.tail - size }, context);
  const start = end - tail.length;
  const words = wordsBefore(start);
  return {
    system,
    words: size + countTokens(words) > room ? [] : words,
    ending: [...tail, ...latest],
    start,
    limit:
      window - room + Math.floor(Math.min(room * SHARE.most, room * share + size * LATEST_ON_TOP)),
  };
}
