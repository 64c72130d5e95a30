import { TextSearch } from '../../core/matching/text-search.ts';
import type { Message } from '../../core/message.ts';
import type { Need } from '../../core/records/needs.ts';
import { toolNameAt } from '../../strategies/cuts.ts';
import { reusableText } from './candidates.ts';
import { type Reuse, reuseIn } from './reuse.ts';

const NONE: ReadonlySet<string> = new Set();
const SOURCES = { user: 'user', tool: 'tool', assistant: 'agent' } as const;

/** The needs of a recording, by the call that has them. */
export function findNeeds(
  messages: readonly Message[],
  { search, used, held }: Reuse,
): Map<number, Need[]> {
  const needs = new Map<number, Need[]>();
  /** For each text, the latest message so far that holds it. */
  const latest = new Int32Array(search.texts.length).fill(-1);
  const inPrompt = new Set<number>();
  const callsBefore: number[] = [];
  const opening = messages.findIndex(({ role }) => role !== 'system');
  let [call, previousReply] = [0, -1];
  for (const [index, message] of messages.entries()) {
    if (message.role === 'assistant') {
      // A greeting before anything else is scripted, and no call.
      if (index > opening) call++;
      const own = (used[index] ?? []).flatMap(({ kind, text, id }): Need[] => {
        const at = latest[id] as number;
        const holder = messages[at];
        if (!holder || holder.role === 'system' || at >= previousReply || inPrompt.has(id))
          return [];
        const tool = holder.role === 'tool' ? toolNameAt(messages, at) : undefined;
        const age = call - (callsBefore[at] as number);
        return [
          {
            call,
            kind,
            // A copy, since a slice would keep all of the call's arguments in memory.
            text: structuredClone(text),
            message: at,
            source: SOURCES[holder.role],
            age,
            ...(tool && { tool }),
          },
        ];
      });
      const lines = own.flatMap(({ kind, text }) => (kind === 'line' ? text : [])).join('\n');
      const inLines = new Set([...search.foundIn(lines)].map((id) => search.texts[id]));
      const distinct = own.filter(({ kind, text }) => kind === 'line' || !inLines.has(text));
      if (distinct.length > 0) needs.set(call, distinct);
      previousReply = index;
    }
    callsBefore.push(call);
    for (const id of held[index] ?? []) {
      if (index < opening) inPrompt.add(id);
      latest[id] = index;
    }
  }
  return needs;
}

/** A session's needs, and which of their texts any message holds. Only the harness has one. */
export class SessionNeeds {
  readonly byCall: ReadonlyMap<number, Need[]>;
  /** The texts that each spelling stands for. */
  readonly #spellings = new Map<string, string[]>();
  readonly #search: TextSearch;
  readonly #held = new WeakMap<Message, ReadonlySet<string>>();

  constructor(messages: readonly Message[]) {
    this.byCall = findNeeds(messages, reuseIn(messages));
    for (const text of new Set([...this.byCall.values()].flat().map((need) => need.text))) {
      // A preset that quotes a call gives its arguments as JSON, which a model reads as it does the call.
      for (const spelling of new Set([text, JSON.stringify(text).slice(1, -1)]))
        this.#spellings.set(spelling, [...(this.#spellings.get(spelling) ?? []), text]);
    }
    this.#search = new TextSearch([...this.#spellings.keys()]);
  }

  heldBy(message: Message): ReadonlySet<string> {
    let held = this.#held.get(message);
    if (!held) {
      const texts = [...this.#search.foundIn(reusableText(message))].flatMap(
        (id) => this.#spellings.get(this.#search.texts[id] as string) ?? [],
      );
      held = texts.length > 0 ? new Set(texts) : NONE;
      this.#held.set(message, held);
    }
    return held;
  }
}

const found = new WeakMap<readonly Message[], SessionNeeds>();

export function needsOf(messages: readonly Message[]): SessionNeeds {
  const needs = found.get(messages) ?? new SessionNeeds(messages);
  found.set(messages, needs);
  return needs;
}
