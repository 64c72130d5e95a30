import { type Message, textOf } from '../../core/message.ts';

/** What the heuristic remembers of the results that it has judged. */
export interface PromotionRecord {
  /** How many results had each score. */
  scores: number[];
  promoted: number;
}

const SHARE = 0.1;
const NEXT_STEPS = 3;

/** Words that one could only know by reading them: paths, identifiers, long numbers. */
function identifiersIn(message: Message): string[] {
  const words = textOf(message).match(/[\w./-]{4,80}/g) ?? [];
  return words
    .map((word) => word.replace(/\.+$/, ''))
    .filter((word) => /\d|\w[_./]\w|[a-z][A-Z]/.test(word));
}

/**
 * Whether the agent's next steps depended on a tool result enough to keep it. Its score is the
 * number of its identifiers that those steps use and its call did not; the top tenth qualify.
 */
export function promote(
  { call, result, following }: { call: Message; result: Message; following: readonly Message[] },
  record: PromotionRecord,
): boolean {
  const known = new Set(identifiersIn(call));
  const steps = following.filter((message) => message.role === 'assistant').slice(0, NEXT_STEPS);
  const used = new Set(steps.flatMap(identifiersIn).filter((word) => !known.has(word)));
  const score = [...used].filter((word) => result.content?.includes(word)).length;

  record.scores[score] = (record.scores[score] ?? 0) + 1;
  const sum = (counts: number[]): number => counts.reduce((total, count) => total + count, 0);
  const quota = sum(record.scores) * SHARE;
  const qualifies =
    score > 0 && sum(record.scores.slice(score + 1)) <= quota && record.promoted < quota;
  if (qualifies) record.promoted++;
  return qualifies;
}
