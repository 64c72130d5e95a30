import type { Message } from '../../core/message.ts';
import { isCold } from '../cold-cache.ts';
import { search } from '../retrieve/search.ts';
import {
  persisting,
  queryOf,
  retrieving,
  type Strategy,
  type StrategyContext,
  stateOf,
} from '../strategy.ts';
import { archiveOf, indexesOf, isInsert, quoting, RECALLED, within } from './archive.ts';
import { evict } from './evict.ts';
import { type Shares, sharesOf } from './shares.ts';
import { paysBack, worthWeighing } from './timing.ts';

const MOST_PASSAGES = 30;
/** A passage that scores under this share of the best is not worth its tokens. A reranker's scores have no such scale. */
const WEAKEST_MATCH = 0.4;
const QUERY_CHARS = 2000;

function makeRoom(
  messages: readonly Message[],
  shares: Shares,
  context: StrategyContext,
): readonly Message[] {
  const state = stateOf(context, { weighedAt: 0 });
  const size = context.countTokens(messages);
  const evicted = archiveOf(context).archived.length > 0;
  const limit = shares.window - (evicted ? shares.recall : 0);
  // Once the window is known to bind, a cold cache is the cheapest moment for the next batch.
  const early = evicted && size > (shares.target + limit) / 2 && isCold(context);
  if (size > limit || early) return evict(messages, shares, context);

  if (!worthWeighing(size, state.weighedAt, context)) return messages;
  state.weighedAt = size;
  if (!paysBack(messages, shares, context)) return messages;
  state.weighedAt = 0;
  return evict(messages, shares, context);
}

/** Puts the archived passages that match a new user message before it. They stay, so the prefix does too. */
async function recall(
  messages: readonly Message[],
  shares: Shares,
  context: StrategyContext,
): Promise<readonly Message[]> {
  const asking = context.question !== undefined;
  const indexes = asking || messages.at(-1)?.role === 'user' ? indexesOf(context) : [];
  if (indexes.length === 0) return messages;
  const hits = await search(
    indexes,
    { query: queryOf(messages, context).slice(-QUERY_CHARS), limit: MOST_PASSAGES },
    context,
  );
  const inView = messages
    .filter(isInsert)
    .map(({ content }) => content)
    .join('\n');
  const strong = hits.filter(
    ({ score }) => context.ranking?.reranker || score >= WEAKEST_MATCH * (hits[0]?.score ?? 0),
  );
  const fresh = strong.map(({ item }) => item).filter(({ text }) => !inView.includes(text));
  const room =
    Math.min(shares.recall, shares.window - context.countTokens(messages)) -
    context.countTokens(RECALLED) -
    8;
  return messages.toSpliced(
    messages.length - (asking ? 0 : 1),
    0,
    ...quoting(RECALLED, within(fresh, room, context)),
  );
}

/**
 * Touches nothing until the window, or a price at which an edit pays back, demands it. Then it evicts
 * in a large batch, keeps notes of what left, and brings back what matches each new message.
 * `budget` keeps the context under a size smaller than the window.
 */
export function hybrid({ budget = Number.POSITIVE_INFINITY } = {}): Strategy[] {
  const step =
    (act: typeof makeRoom | typeof recall, forQuestion: boolean): Strategy =>
    (messages, context) => {
      const { question, window, overhead = 0, countTokens } = context;
      if (forQuestion && question === undefined) return messages;
      const taken = question === undefined ? 0 : countTokens([{ role: 'user', content: question }]);
      return act(messages, sharesOf(Math.min(window, budget - overhead) - taken), context);
    };
  // In mode `once` the question comes only with the views, so both steps run again for it.
  return [
    Object.assign(persisting(step(makeRoom, false)), { budget }),
    persisting(retrieving(step(recall, false))),
    step(makeRoom, true),
    retrieving(step(recall, true)),
  ];
}
