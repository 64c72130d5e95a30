import type { Probe } from '../../../core/dataset.ts';
import { InputError } from '../../../core/errors.ts';
import type { Story } from './sources.ts';

/** Where a story's own words ended up among the generated messages. */
export interface Layout {
  written: { index: number; text: string }[];
  /** The index of each turn's closing reply. */
  turnEnds: number[];
}

// Plain substrings are enough here, and much quicker than compiling a pattern for each spelling.
// The tests confirm every index with `messageMentions`.
const plain = (text: string): string => text.toLowerCase().replaceAll(',', '');

export function placeProbes(story: Story, { written, turnEnds }: Layout): Probe[] {
  const texts = written.map(({ index, text }) => ({ index, text: plain(text) }));
  return story.probes.map(({ id, type, question, expect, stale, turn = turnEnds.length }) => {
    const place = `${story.id}.yaml  probe "${id}"`;
    const after = turnEnds[turn - 1];
    if (after === undefined) {
      const remedy = `Use a turn from 1 to ${turnEnds.length}.`;
      throw new InputError({ place, cause: `there is no turn ${turn}.`, remedy });
    }
    // A value is stated once, so that a passing echo of it never counts as the fact being kept.
    const evidence = expect.map((spellings) => {
      const [first, ...others] = texts.filter(({ text }) =>
        spellings.some((value) => text.includes(plain(value))),
      );
      if (first && first.index <= after && others.length === 0) return first.index;
      throw new InputError({
        place,
        cause: `"${spellings[0]}" is in ${first ? others.length + 1 : 0} messages.`,
        remedy: 'State it in exactly one, before the probe is asked.',
      });
    });
    const indexes = [...new Set(evidence)].sort((a, b) => a - b);
    return { id, type, question, expect, stale, evidence: indexes, after, inferred: false };
  });
}
