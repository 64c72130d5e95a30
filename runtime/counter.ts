import { InputError } from '../core/errors.ts';
import { type Message, PLACE, type Role, textOf } from '../core/message.ts';
import { countUnread, scaleTokens, type TokenScale } from '../core/tokens.ts';
import type { Setting } from './conversation.ts';

/** Counts each message once, and takes the counts that a saved state holds. */
export class Counter {
  /** Of a message's text, before scaling. */
  readonly counts = new WeakMap<Message, number>();
  /** By text: the messages that a view wrote in an earlier process, and will write again. */
  readonly saved = new Map<string, number>();
  readonly #countText: (text: string) => number;
  /** The same again, and far quicker to look up. */
  readonly #byPlace: { message: Message; role: Role; tokens: number }[] = [];
  #schemas = new Map<string, number>();

  constructor(countText: (text: string) => number) {
    this.#countText = (text) => {
      const count = countText(text);
      if (Number.isFinite(count) && count >= 0) return count;
      const remedy = 'Return the number of tokens in the text, and not a promise or a list.';
      throw new InputError({ place: 'countTokens:', cause: 'it did not give a count.', remedy });
    };
  }

  countTokens(scale: TokenScale): Setting['countTokens'] {
    return (input) => {
      if (typeof input === 'string') return Math.round(this.#countText(input) * scale.factor);
      let sum = 0;
      for (const message of input) {
        const place = message[PLACE] ?? 0;
        let known = this.#byPlace[place];
        if (known?.message !== message) {
          known = {
            message,
            role: message.role,
            tokens: this.#count(message) + countUnread(message),
          };
          this.#byPlace[place] = known;
        }
        sum += scaleTokens(known.tokens, known.role, scale);
      }
      return sum;
    };
  }

  countTools(tools: readonly object[], scale: TokenScale): number {
    const texts = tools.map((tool) => JSON.stringify('function' in tool ? tool.function : tool));
    const counts = texts.map((text) => this.#schemas.get(text) ?? this.#countText(text));
    this.#schemas = new Map(texts.map((text, index) => [text, counts[index] as number]));
    const total = counts.reduce((sum, count) => sum + count, 0);
    return scaleTokens(total, 'tools', scale);
  }

  #count(message: Message): number {
    let count = this.counts.get(message);
    if (count === undefined) {
      const text = textOf(message);
      count = this.saved.get(text) ?? this.#countText(text);
      this.counts.set(message, count);
    }
    return count;
  }
}
