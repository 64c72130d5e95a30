import { distance } from 'fastest-levenshtein';
import type { Random } from '../../core/random.ts';

/** Makes names and values that occur neither in a session nor in one another. */
export interface Inventor {
  /** A pronounceable word, such as "Tavorin". */
  name(): string;
  number(): string;
  /** Such as "KQ-48213". */
  code(): string;
  /** Such as "tavorin-48213". */
  slug(): string;
  person(): string;
}

const ONSETS = 'b d f g h k l m n p r s t v z br dr kr tr'.split(' ');
const VOWELS = [...'aeiou'];
const ENDINGS = [...'nrlkxm'];
const LETTERS = [...'BCDFGHJKLMNPQRSTVWXZ'];

/** The length of the shortest value that counts as reused. */
const SHORTEST_REUSED = 6;

/** No code or slug holds a value from `quoted`, since it would then pass for that value's source. */
export function createInventor(
  sessionText: string | string[],
  random: Random,
  quoted = '',
): Inventor {
  // Commas go because "48,213" counts as a mention of 48213. Bytes keep this copy out of the heap.
  const texts = [...new Set([sessionText].flat())].map((text) =>
    Buffer.from(text.toLowerCase().replace(/,/g, '')),
  );
  const exists = (made: string): boolean => texts.some((text) => text.includes(made));
  const words: string[] = [];
  const numbers = new Set<string>();
  const syllable = (): string => random.pick(ONSETS) + random.pick(VOWELS);

  const word = (): string => {
    for (;;) {
      const made = syllable() + syllable() + syllable() + random.pick(ENDINGS);
      if (exists(made) || words.some((other) => distance(made, other) < 3)) continue;
      words.push(made);
      return made;
    }
  };
  const number = (): string => {
    // Numbers grow longer in a session that has used up the short ones.
    for (let tries = 0; ; tries++) {
      const low = 10 ** (4 + Math.floor(tries / 10));
      const made = String(random.int(low, low * 10 - 1));
      if (made.endsWith('0') || numbers.has(made) || exists(made)) continue;
      numbers.add(made);
      return made;
    }
  };
  const name = (): string => word().replace(/^./, (first) => first.toUpperCase());
  const unquoted = (make: () => string) => (): string => {
    for (;;) {
      const made = make();
      const parts = [...made.slice(SHORTEST_REUSED - 1)].map((_, at) =>
        made.slice(at, at + SHORTEST_REUSED),
      );
      if (!parts.some((part) => quoted.includes(part))) return made;
    }
  };
  return {
    name,
    number,
    code: unquoted(() => `${random.pick(LETTERS)}${random.pick(LETTERS)}-${number()}`),
    slug: unquoted(() => `${word()}-${number()}`),
    person: () => `${name()} ${name()}`,
  };
}
