import { worthOf } from '../notable.ts';
import type { Term, Text } from './terms.ts';
import type { Scene, Weighed } from './worth.ts';

const PER_PASSAGE = 3;
const LEAST_NOVELTY = 0.4;
/** Against a line that is sure to be reused, in a session that is all talk. */
const WORTH = 0.4;
const USUAL_CHARS = 80;
/** How far each line reads as a specific statement. */
const forms = new WeakMap<Term, number>();

/** Near 1 where its three rarest words stand in no other passage. */
function noveltyOf({ words }: Term): number {
  let [first, second, third] = [0, 0, 0];
  for (const { holders, hasDigit } of words) {
    const rarity = hasDigit ? 0 : 1 / Math.sqrt(holders.length || 1);
    third = Math.max(third, Math.min(second, rarity));
    second = Math.max(second, Math.min(first, rarity));
    first = Math.max(first, rarity);
  }
  return (first + second + third) / 3;
}

/**
 * Single lines that state something said nowhere else, such as the one warning in a log. No call may
 * quote them, but the user may ask, in other words. They take the room that the work does not need.
 */
export function statementsOf(
  texts: readonly Text[],
  { memory, shown }: Scene,
): Weighed['statements'] {
  const scale = WORTH * memory.talk ** 2;
  return texts
    .flatMap(({ passages }) => passages)
    .filter(({ isRepeated }) => !isRepeated)
    .flatMap((passage) =>
      passage.telling
        .map((line) => ({ line, novelty: shown.has(line) ? 0 : noveltyOf(line) }))
        .filter(({ novelty }) => novelty > LEAST_NOVELTY)
        .sort((a, b) => b.novelty - a.novelty)
        .slice(0, PER_PASSAGE)
        .map(({ line, novelty }) => {
          const form = forms.get(line) ?? worthOf(line.text, 'tool', () => 1);
          forms.set(line, form);
          const at = passage.lines.findIndex((own) => own.includes(line.text));
          const worth = scale * form * novelty * Math.max(1, line.text.length / USUAL_CHARS);
          return { line, excerpt: { passage, from: at, to: at + 1 }, worth };
        }),
    );
}
