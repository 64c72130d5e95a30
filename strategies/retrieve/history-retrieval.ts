import { type Message, sharedPrefix, textOf } from '../../core/message.ts';
import { type Bm25Index, withItems } from '../../retrieval/bm25.ts';
import { splitTurns, turnsOf } from '../cuts.ts';
import { memoOf, queryOf, retrieving, type Strategy, type StrategyContext } from '../strategy.ts';
import { search } from './search.ts';

interface Turn {
  /** Its place among the older turns. */
  number: number;
  text: string;
}

/** Each turn is indexed once, unless an earlier strategy has rewritten it since. */
function indexesOf(
  older: readonly Message[],
  turns: Message[][],
  context: StrategyContext,
): Bm25Index<Turn>[] {
  const memo = memoOf(context, { indexes: [] as Bm25Index<Turn>[], older, ends: [] as number[] });
  const unchanged = sharedPrefix(memo.older, older);
  let end = 0;
  const ends = turns.map(({ length }) => {
    end += length;
    return end;
  });
  const lastIn = (index?: Bm25Index<Turn>): number => index?.items.at(-1)?.number ?? -1;
  const sound = memo.indexes.filter((index) => {
    const was = memo.ends[lastIn(index)] as number;
    return was <= unchanged && was === ends[lastIn(index)];
  });
  const start = lastIn(sound.at(-1)) + 1;
  const fresh = turns
    .slice(start)
    .map((turn, offset) => ({ number: start + offset, text: turn.map(textOf).join('\n') }));
  const indexes = fresh.length > 0 ? withItems(sound, fresh, ({ text }) => text) : sound;
  return Object.assign(memo, { indexes, older, ends }).indexes;
}

/** Keeps the last `turns`, and the older turns that best match the current one. */
export function historyRetrieval({ turns = 2, matches = 3 } = {}): Strategy {
  return retrieving(async (messages, context) => {
    const { system, older, recent } = splitTurns(
      messages,
      context.question === undefined ? turns : turns - 1,
    );
    const past = turnsOf(older);
    if (past.length <= matches) return messages;

    const query = queryOf(messages, context);
    const hits = await search(indexesOf(older, past, context), { query, limit: matches }, context);
    const found = hits.map(({ item }) => item.number);
    return [
      ...system,
      ...found.sort((a, b) => a - b).flatMap((number) => past[number] ?? []),
      ...recent,
    ];
  });
}
