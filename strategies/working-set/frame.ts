import { type Message, PLACE } from '../../core/message.ts';
import { splitAt, splitRecent } from '../cuts.ts';
import { shortened } from '../shorten.ts';
import type { StrategyContext } from '../strategy.ts';
import { fitted, newest } from '../trim/recency.ts';
import { isNote } from './quote.ts';

interface Frame {
  system: readonly Message[];
  words: Message[];
  /** The user's messages that are too long or too many to stay whole. */
  others: Message[];
  /** The latest messages, which follow each other in the history from `start`. */
  ending: Message[];
  start: number;
  /** The size that the batch may have. */
  limit: number;
}

/** Shares of the room that the system prompt leaves. */
const SHARE = { task: 0.4, users: 0.1, tail: 0.06, most: 0.97 };
/** How much of a long task and of the latest messages comes on top of the target, so as not to crowd out the rest. */
const ON_TOP = 0.6;
const TAIL_MESSAGES = 40;
const CARRIER = { tokens: 200, among: 40 };

export const placeOf = (message: Message): number => message[PLACE] ?? -1;

/**
 * The orders that stay. The current task always does, shortened if it must be. In its share come later
 * system messages, likewise, and the user's first. Then the shortest of the rest have a share of their own.
 */
function ordersIn(own: readonly Message[], room: number, context: StrategyContext): Message[] {
  const { countTokens } = context;
  const { user: said = [], system = [] } = Object.groupBy(own, ({ role }) => role);
  const binding = [...said.slice(-1), ...system];
  const orders = shortened(binding, Math.floor(room * SHARE.task), context);
  const take = (messages: Message[], tokens: number): void => {
    let left = tokens;
    for (const message of messages) {
      if (countTokens([message]) > left) continue;
      left -= countTokens([message]);
      orders.push(message);
    }
  };
  const [first, ...rest] = said.slice(0, -1);
  if (first) take([first], room * SHARE.task - countTokens(orders));
  take(
    rest.reverse().sort((a, b) => countTokens([a]) - countTokens([b])),
    room * SHARE.users,
  );
  return orders;
}

/** A small, real exchange from before `end`, whose result will carry the excerpts. */
export function carrierBefore(end: number, context: StrategyContext): Message[] {
  const { history, countTokens } = context;
  // Parallel calls would each be cut to a stump.
  const sizeOf = (exchange: Message[]): number => countTokens(exchange) * (exchange.length - 1);
  let best: Message[] = [];
  for (let [at, stop, tried] = [end - 1, end, 0]; at >= 0 && tried < CARRIER.among; at--) {
    if (history[at]?.role === 'tool') continue;
    const exchange = history.slice(at, stop);
    stop = at;
    if (exchange.length === 1) continue;
    if (tried++ === 0 || sizeOf(exchange) < sizeOf(best)) best = exchange;
    if (sizeOf(best) <= CARRIER.tokens) break;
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
  const end = recent[0]?.[PLACE] ?? history.length;
  const own = older.filter(({ role }) => role === 'user' || role === 'system');
  const orders = ordersIn(own, room, context);
  const free = Math.floor(room * SHARE.most) - countTokens(orders);
  const latest = fitted(recent, { room: free, target: Math.floor(free * 0.7) }, context);
  const size = countTokens(latest);
  if (size + countTokens(orders) > room) {
    const ending = [...fitted(recent, { room, target: Math.floor(room * share) }, context)];
    return { system, words: [], others: [], ending, start: end, limit: 0 };
  }
  const before = splitAt(history.slice(0, end), end - TAIL_MESSAGES).recent;
  const spare = Math.min(room * SHARE.tail, free) - size;
  const tail = newest({ older: before, tokens: spare }, context);
  const start = end - tail.length;
  const words = orders.filter((message) => placeOf(message) < start);
  const staying = new Set(words.map(placeOf));
  const others = own.filter(
    (message) => placeOf(message) < start && !staying.has(placeOf(message)),
  );
  const large = size + Math.max(0, countTokens(words) - room * SHARE.users);
  const target = Math.floor(Math.min(room * SHARE.most, room * share + large * ON_TOP));
  return {
    system,
    words,
    others,
    ending: [...tail, ...latest],
    start,
    limit: window - room + target,
  };
}
