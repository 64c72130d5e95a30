import type { Message, ToolCall } from '../../core/message.ts';
import { exchangesOf, type Split, splitAt } from '../cuts.ts';
import { capped, cleared } from '../rewrite-each.ts';
import type { StrategyContext } from '../strategy.ts';
import { isInsert, store } from './archive.ts';
import { updateNotes } from './notes.ts';
import type { Shares } from './shares.ts';

const MOVED = '[Moved out of the context.]';
const SHORT_CHARS = 200;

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

const isLong = ({ function: call }: ToolCall): boolean => call.arguments.length > SHORT_CHARS;

function withoutLongArguments(message: Message): Message {
  if (!message.tool_calls?.some(isLong)) return message;
  const moved = JSON.stringify({ arguments: MOVED });
  const tool_calls = message.tool_calls.map((call) =>
    isLong(call) ? { ...call, function: { ...call.function, arguments: moved } } : call,
  );
  return { ...message, tool_calls };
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

/** The last resort: cuts the middle out of the largest messages, until all fit in `tokens`. */
function shortened(
  messages: Message[],
  tokens: number,
  { countTokens }: StrategyContext,
): Message[] {
  let result = messages;
  for (
    let most = tokens;
    most >= 16 && countTokens(result) > tokens;
    most = Math.floor(most * 0.7)
  ) {
    result = messages.map((message) => {
      if (countTokens([message]) <= most) return message;
      const content = message.content && capped(message.content, most, countTokens);
      return { ...withoutLongArguments(message), content };
    });
  }
  return result;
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
