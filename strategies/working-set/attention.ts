import type { Memory } from './memory.ts';
import type { Term, Text } from './terms.ts';

/** What the agent is busy with, as weights on words. */
export interface Attention {
  /** The newest exchange, or the user's new message. */
  newest: Text[];
  now: Map<Term, number>;
  /** What the user and the agent have said of the task, which fades more slowly. */
  task: Map<Term, number>;
  /** The place where this turn began. */
  turn: number;
}

const TASK_MESSAGES = 200;
const FADE = { perCall: 0.95, perTurn: 0.5 };
/** Past this many words, each word of a text says less about what matters. */
const FEW_WORDS = 30;
/** The agent chose every word of its call, and none of the result. */
const RESULT_WEIGHT = 0.3;

export const rarityOf = (word: Term, { passages }: Memory): number =>
  Math.log((passages.length + 1) / (word.holders.length + 1));

/** `asked` is the user's new message, if that is what the agent is about to answer. */
export function attentionOf(memory: Memory, asked: Text[]): Attention {
  const add = (weights: Map<Term, number>, text: Text, weight: number, damping: number): void => {
    const words = new Set(text.passages.flatMap((passage) => passage.words));
    const each = weight * Math.min(1, (FEW_WORDS / words.size) ** damping);
    for (const word of words)
      weights.set(word, (weights.get(word) ?? 0) + each * (rarityOf(word, memory) / 5) ** 2);
  };
  const recent = [...memory.texts.slice(-TASK_MESSAGES).flat(), ...asked].reverse();
  const newest = asked.length > 0 ? asked : recent.filter(({ time }) => time === memory.time);
  const [now, task] = [new Map<Term, number>(), new Map<Term, number>()];
  for (const text of newest) add(now, text, text.voice === 'result' ? RESULT_WEIGHT : 1, 0.7);
  let turns = 0;
  for (const text of recent) {
    // A call about no file is often a plan, a list of things to do, or a search.
    const isThought = text.voice === 'agent' || (text.voice === 'call' && text.files.length === 0);
    if (text.voice === 'user') add(task, text, 2 * FADE.perTurn ** turns++, 0.4);
    else if (isThought) add(task, text, FADE.perCall ** (memory.time - text.time), 0.4);
  }
  return { newest, now, task, turn: recent.find(({ voice }) => voice === 'user')?.place ?? 0 };
}

export function weightOf(words: readonly Term[], weights: ReadonlyMap<Term, number>): number {
  let sum = 0;
  for (const word of words) sum += weights.get(word) ?? 0;
  return sum;
}
