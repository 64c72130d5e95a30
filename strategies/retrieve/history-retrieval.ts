import { type Message, textOf } from '../../core/message.ts';
import { type Bm25Index, withItems } from '../../retrieval/bm25.ts';
import { splitTurns, turnsOf } from '../cuts.ts';
import { queryOf, retrieving, type Strategy, stateOf } from '../strategy.ts';
import { search } from './search.ts';

interface Turn {
  /** Its place among the older turns. */
  number: number;
  text: string;
}

/** Keeps the last `turns`, and the older turns that best match the current one. */
export function historyRetrieval({ turns = 2, matches = 3 } = {}): Strategy {
  return retrieving(async (messages, context) => {
    const state = stateOf(context, { indexes: [] as Bm25Index<Turn>[], indexed: [] as Message[] });
    const { system, older, recent } = splitTurns(
      messages,
      context.question === undefined ? turns : turns - 1,
    );
    const past = turnsOf(older);
    if (past.length <= matches) return messages;

    // Each turn is indexed once, unless an earlier strategy has rewritten the history since.
    if (state.indexed.some((message, number) => past[number]?.at(-1) !== message))
      Object.assign(state, { indexes: [], indexed: [] });
    const fresh = past.slice(state.indexed.length).map((turn) => ({
      number: state.indexed.push(turn.at(-1) as Message) - 1,
      text: turn.map(textOf).join('\n'),
    }));
    if (fresh.length > 0) state.indexes = withItems(state.indexes, fresh, ({ text }) => text);

    const hits = await search(
      state.indexes,
      { query: queryOf(messages, context), limit: matches },
      context,
    );
    const found = hits.map(({ item }) => item.number);
    return [
      ...system,
      ...found.sort((a, b) => a - b).flatMap((number) => past[number] ?? []),
      ...recent,
    ];
  });
}
