import type { Random } from '../../../core/random.ts';
import type { Expand } from './grammar.ts';
import { type Action, named, type Story } from './sources.ts';

/** How far through a result each place lies. */
const DEPTHS = { head: 0, middle: 0.5, tail: 1 };

/** One tool call, as a story directs it. */
export interface Step {
  action: Action;
  target: string;
  /** Lines that the story supplies, in order of depth. */
  lines: { depth: number; text: string }[];
  /** A size that the story fixes. Other results share what is left of the session by weight. */
  tokens: number | undefined;
  weight: number;
}

/** Calls that one assistant message makes together. */
export type Round = Step[];

function parseStep(direction: string, story: Story, random: Random): Step {
  const [command = '', ...supplied] = direction.split(' | ');
  const [, verb = '', target = '', tokens] = /^(\S*) ?(.*?)(?: \*(\d+))?$/.exec(command) ?? [];
  const action = named(story.toolset.actions, verb, story.id);
  const lines = supplied.map((line) => {
    const [, place = 'head', text = ''] = /^(?:(head|middle|tail): )?(.*)$/.exec(line) ?? [];
    return { depth: named(DEPTHS, place, story.id), text };
  });
  return {
    action,
    target,
    lines: lines.sort((a, b) => a.depth - b.depth),
    tokens: tokens ? Number(tokens) : undefined,
    // Many small results and a few large ones, as in recorded agent runs.
    weight: tokens ? 0 : action.weight * (0.2 + 2.4 * random.next() ** 2),
  };
}

/**
 * Reads each turn's directions, one to a line:
 *
 *     verb target *tokens | middle: text   a call; the size and the supplied lines are optional
 *     + verb target                        a call in parallel with the one above
 *     look 3                               three rounds of browsing, chosen by the seed
 */
export function planTurns(story: Story, expand: Expand, random: Random): Round[][] {
  // Nothing is fetched twice, since the second result would differ from the first.
  const fetched = new Set<string>();
  const browse = (): Round => {
    const directions = Array.from({ length: random.pick([1, 1, 1, 2, 3]) }, () => {
      let direction = expand('~browse~');
      for (let tries = 0; fetched.has(direction) && tries < 50; tries++) {
        direction = expand('~browse~');
      }
      fetched.add(direction);
      return direction;
    });
    return directions.map((direction) => parseStep(direction, story, random));
  };
  for (const { steps } of story.turns) {
    for (const line of steps.split('\n')) fetched.add(line.replace(/^\+ | [*|].*/g, ''));
  }
  return story.turns.map(({ steps }) => {
    const rounds: Round[] = [];
    for (const line of steps.split('\n').filter(Boolean)) {
      const looks = /^look (\d+)$/.exec(line)?.[1];
      const previous = line.startsWith('+ ') ? rounds.at(-1) : undefined;
      if (looks) rounds.push(...Array.from({ length: Number(looks) }, browse));
      else if (previous) previous.push(parseStep(line.slice(2), story, random));
      else rounds.push([parseStep(line, story, random)]);
    }
    return rounds;
  });
}
