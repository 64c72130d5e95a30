import { TextSearch } from '../../core/matching/text-search.ts';
import type { Message } from '../../core/message.ts';
import { type Candidate, candidatesOf, reusableText } from './candidates.ts';

/** Every text that a session's calls use, and where each stands. A text's id is its index in `search.texts`. */
export interface Reuse {
  search: TextSearch;
  /** By message: the candidates in its calls, and the ids of those that it holds, if any call comes later. */
  used: (Candidate & { id: number })[][];
  held: ReadonlySet<number>[];
}

const NONE: ReadonlySet<number> = new Set();

export function reuseIn(messages: readonly Message[]): Reuse {
  const ids = new Map<string, number>();
  const used = messages.map((message) =>
    (message.tool_calls ? candidatesOf(message) : []).map(({ kind, text }) => {
      const id = ids.get(text) ?? ids.size;
      ids.set(text, id);
      return { kind, text, id };
    }),
  );
  const search = new TextSearch([...ids.keys()]);
  const last = used.findLastIndex(({ length }) => length > 0);
  const held = messages.map((message, index) =>
    index < last ? search.foundIn(reusableText(message)) : NONE,
  );
  return { search, used, held };
}
