import { intervalText, type Rows, rateText, rowsOf, whole } from '../format.ts';
import type { SavedRun } from '../saved-run.ts';
import { instructionsOf } from '../stats/instructions.ts';
import { groups } from '../stats/rate.ts';
import type { Summary } from '../summary.ts';
import { marked } from './decision-tables.ts';

const EXAMPLES = 3;

/** The user's own standing instructions: how long each preset kept them, and the first few that it let go. */
export function instructionDetails(
  run: SavedRun,
  { presets }: Summary,
): [title: string, rows: Rows][] {
  const measured = presets.flatMap((preset) =>
    preset.instructions ? { preset, ...preset.instructions } : [],
  );
  const kept = rowsOf(measured, {
    Preset: ({ preset }) => marked(preset),
    'later calls that held one word for word': ({ inView }) => rateText(inView),
    '95% CI': ({ inView }) => intervalText(inView),
    'left view': ({ left, inView }) => `${whole(left)} of ${whole(inView.n)}`,
    'median calls before leaving': ({ callsBeforeLeaving: calls }) =>
      calls === null ? '-' : whole(calls),
  });
  const examples = measured.flatMap(({ preset }) => {
    const left = instructionsOf(run, preset.name).filter(({ leftAt }) => leftAt !== undefined);
    return groups(left, ({ text }) => text)
      .slice(0, EXAMPLES)
      .map(([first]) => ({ ...first, preset }));
  });
  const lost = rowsOf(examples, {
    Preset: ({ preset }) => marked(preset),
    instruction: ({ text }) => text.replace(/\p{Cc}/gu, ' '),
    conversation: ({ session }) => session,
    'given before call': ({ from }) => whole(from),
    'gone at call': ({ leftAt = 0 }) => whole(leftAt),
  });
  return [
    ['Your standing instructions', kept],
    ['Some instructions that left view', lost],
  ];
}
