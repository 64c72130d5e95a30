import type { Message } from '../../core/message.ts';
import { isCold } from '../cold-cache.ts';
import {
  memoOf,
  persisting,
  retrieving,
  type Strategy,
  type StrategyContext,
} from '../strategy.ts';
import { bringBack, MATCHES_SHARE } from './bring-back.ts';
import { Memory } from './memory.ts';
import { rebuild, type Situation } from './rebuild.ts';

/** From this share of the window, each message is read as it comes, so that no one call reads them all. */
const READ_FROM = 0.25;
/** What one call may bring back: a share of the window, at a share of the last batch's price. */
const BACK = { share: 0.08, price: 0.7 };
/** One pause is often followed by another, which writes the whole batch again. So it is smaller. */
const COLD_SHARE = 0.82;

interface State {
  /** What a token had to be worth at the last batch. Absent until there has been one. */
  price?: number;
}

function situationOf(window: number, context: StrategyContext): Situation {
  const { history, question } = context;
  // Probes share the memory, so it never takes in the message that is being answered.
  const isAsking = question === undefined && history.at(-1)?.role === 'user';
  const end = history.length - Number(isAsking);
  const memo = memoOf(context, { memory: undefined as Memory | undefined });
  if (!memo.memory?.leadsTo(history, end)) memo.memory = new Memory();
  const { memory } = memo;
  memory.follow(history, end);
  const asking: Message[] =
    question === undefined ? history.slice(end) : [{ role: 'user', content: question }];
  const asked =
    asking.length > 0
      ? memory.read(asking, 0).map((text) => Object.assign(text, { place: end }))
      : [];
  return { memory, asked, window };
}

/**
 * Sends everything while it fits. Then it rebuilds the past in one batch, down to `share` of the room,
 * from the passages that the agent is most likely to use again, and between batches brings back what the
 * newest message calls for. `budget` keeps the context under a size smaller than the window.
 */
export function workingSet({ budget = Number.POSITIVE_INFINITY, share = 0.55 } = {}): Strategy[] {
  const windowOf = ({ window, overhead = 0, question, countTokens }: StrategyContext): number =>
    Math.min(window, budget - overhead) -
    (question === undefined ? 0 : countTokens([{ role: 'user', content: question }]));

  const makeRoom: Strategy = (messages, context) => {
    const state: State = context.state;
    const [window, size] = [windowOf(context), context.countTokens(messages)];
    const hasFired = state.price !== undefined;
    if (!hasFired && size <= window * READ_FROM) return messages;
    const situation = situationOf(window, context);
    const isAsked = situation.asked.length > 0;
    const isFull = size > window * (hasFired && isAsked ? 1 - MATCHES_SHARE : 1);
    // Once the window is known to bind, a cache that has expired makes a batch free.
    const isFree = context.question === undefined && isCold(context);
    if (!isFull && !(hasFired && isFree)) return messages;
    const built = rebuild(
      messages,
      { ...situation, share: share * (isFree ? COLD_SHARE : 1) },
      context,
    );
    state.price = built.price;
    return built.messages;
  };

  const recall: Strategy = (messages, context) => {
    const { price }: State = context.state;
    if (price === undefined) return messages;
    const window = windowOf(context);
    const tokens = Math.min(window * BACK.share, window - context.countTokens(messages));
    return bringBack(
      messages,
      { ...situationOf(window, context), price: price * BACK.price, tokens },
      context,
    );
  };

  // In mode `once` the question comes only with the views, so both steps run again for it.
  const forQuestion =
    (step: Strategy): Strategy =>
    (messages, context) =>
      context.question === undefined ? messages : step(messages, context);
  return [
    Object.assign(persisting(makeRoom), { budget }),
    persisting(retrieving(recall)),
    forQuestion(makeRoom),
    retrieving(forQuestion(recall)),
  ];
}
