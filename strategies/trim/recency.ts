import type { Message } from '../../core/message.ts';
import { exchangesOf, splitRecent } from '../cuts.ts';
import { cleared } from '../rewrite-each.ts';
import { MOVED, shortened } from '../shorten.ts';
import { persisting, type Strategy, type StrategyContext } from '../strategy.ts';

/** What one batch may choose from, and how many tokens of it may stay. */
export interface Batch {
  older: readonly Message[];
  /** The newest exchange, and any result that the model has not read: these stay in any case. */
  staying: readonly Message[];
  tokens: number;
}

/** The latest messages, shortened only where they alone would not fit. */
export function fitted(
  latest: readonly Message[],
  { room, target }: { room: number; target: number },
  context: StrategyContext,
): readonly Message[] {
  const { countTokens } = context;
  if (countTokens(latest) <= room) return latest;
  const short = shortened([...latest], target, context);
  if (countTokens(short) <= room) return short;
  const withoutImages = latest.map((message) =>
    message.role === 'tool' && message.attached
      ? cleared(message, `${message.content ?? ''}\n${MOVED}`.trim())
      : message,
  );
  return shortened(withoutImages, target, context);
}

/** Touches nothing until the window is full. Then `choose` says what stays before the latest messages. */
export function inBatches(
  choose: (batch: Batch, context: StrategyContext) => readonly Message[],
  { share = 0.55 } = {},
): [makeRoom: Strategy, forQuestion: Strategy] {
  const makeRoom: Strategy = (messages, context) => {
    const { question, countTokens } = context;
    const asked = question === undefined ? 0 : countTokens([{ role: 'user', content: question }]);
    if (countTokens(messages) + asked <= context.window) return messages;
    const { system, older, recent: latest } = splitRecent(messages, 1);
    const room = context.window - asked - countTokens(system);
    const target = Math.floor(room * share);
    const staying = fitted(latest, { room, target }, context);
    const batch = { older, staying, tokens: target - countTokens(staying) };
    return [...system, ...choose(batch, context), ...staying];
  };
  // In mode `once` the question comes only with the views, so room is made again for it.
  const forQuestion: Strategy = (messages, context) =>
    context.question === undefined ? messages : makeRoom(messages, context);
  return [persisting(makeRoom), forQuestion];
}

/** The newest whole exchanges within `tokens`. */
export function newest(
  { older, tokens }: Pick<Batch, 'older' | 'tokens'>,
  { countTokens }: StrategyContext,
): Message[] {
  const exchanges = exchangesOf(older);
  let left = tokens;
  const lastDropped = exchanges.findLastIndex((exchange) => {
    left -= countTokens(exchange);
    return left < 0;
  });
  return exchanges.slice(lastDropped + 1).flat();
}

/** When the window is full, drops the oldest messages down to `share` of the room that the system prompt leaves. */
export function recency(settings: { share?: number } = {}): Strategy[] {
  return inBatches(newest, settings);
}
