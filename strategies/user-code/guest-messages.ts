import type { Message } from '../../core/message.ts';
import type { Item } from './protocol.ts';

type Fields = Record<string, unknown>;

const isObject = (value: unknown): value is Fields => typeof value === 'object' && value !== null;

/** Copies share their strings, which makes them small and quick to compare. */
function copyOf<Value>(value: Value): Value {
  if (!isObject(value)) return value;
  if (Array.isArray(value)) return value.map(copyOf) as Value;
  const entries = Object.entries(value).map(([key, item]) => [key, copyOf(item)]);
  return Object.fromEntries(entries);
}

function equal(original: unknown, value: unknown): boolean {
  if (!isObject(original) || !isObject(value)) return original === value;
  const keys = Object.keys(original);
  const same = (key: string): boolean => equal(original[key], value[key]);
  return keys.length === Object.keys(value).length && keys.every(same);
}

/** The messages in a strategy's process: each as the strategy holds it, and as it arrived. */
export class GuestMessages {
  readonly #entries = new Map<number, { held: Message; original: Message }>();
  /** The harness counts up, so ids that are given here count down. */
  #lastId = 0;

  add(id: number, held: unknown, original: unknown = copyOf(held)): void {
    this.#entries.set(id, { held: held as Message, original: original as Message });
  }

  drop(id: number): void {
    this.#entries.delete(id);
  }

  held(): Set<Message> {
    return new Set([...this.#entries.values()].map(({ held }) => held));
  }

  list(ids: readonly number[]): Message[] {
    return ids.map((id) => this.#entries.get(id)?.held as Message);
  }

  /** Whether the list, or a message of it, has been changed. A changed message is put right. */
  changed(list: readonly Message[], ids: readonly number[]): boolean {
    let changed = list.length !== ids.length;
    for (const [index, id] of ids.entries()) {
      const entry = this.#entries.get(id);
      if (list[index] !== entry?.held) changed = true;
      if (!entry || equal(entry.original, entry.held)) continue;
      entry.held = copyOf(entry.original);
      changed = true;
    }
    return changed;
  }

  /** Names each message that is one of `ids`, or a copy of one, by its id. `keep` keeps the others. */
  items(messages: readonly unknown[], ids: readonly number[], { keep = false } = {}): Item[] {
    const itself = new Map<unknown, number>(ids.map((id) => [this.#entries.get(id)?.held, id]));
    const byContent = Map.groupBy(new Set(ids), (id) => this.#entries.get(id)?.original.content);
    const itemOf = (message: unknown): Item => {
      const matches = (id: number): boolean => equal(this.#entries.get(id)?.original, message);
      const own = itself.get(message);
      if (own !== undefined && matches(own)) return own;
      const alike = byContent.get((message as Message | undefined)?.content) ?? [];
      const at = alike.findLastIndex(matches);
      if (at >= 0) return alike.splice(at, 1)[0] as number;
      if (!keep || !isObject(message)) return { message };
      this.add(--this.#lastId, message, JSON.parse(JSON.stringify(message)));
      return { message, id: this.#lastId };
    };
    // Of several messages that read alike, a strategy is likelier to have kept the later.
    return Array.from(messages).reverse().map(itemOf).reverse();
  }
}
