import { counted } from '../core/counted.ts';
import type { Session } from '../core/dataset.ts';
import { withFamilies, withoutExcerpts } from './families.ts';
import { someOf } from './values.ts';

/** Puts sessions together: each has an id of its own, knows its relatives, and shares no billed call. */
export function withUniqueIds(given: readonly Session[]): { sessions: Session[]; notes: string[] } {
  const taken = new Set(given.map(({ id }) => id));
  const seen = new Set<string>();
  const renamed: string[] = [];
  const distinct = given.map((session) => {
    if (!seen.has(session.id)) {
      seen.add(session.id);
      return session;
    }
    let number = 2;
    while (taken.has(`${session.id}-${number}`)) number++;
    const id = `${session.id}-${number}`;
    taken.add(id);
    renamed.push(`"${session.id}" to "${id}"`);
    return { ...session, id };
  });
  const what = renamed.length === 1 ? 'a repeated session id' : 'repeated session ids';
  const notes = renamed.length > 0 ? [`Renamed ${what} ${someOf(renamed, 3)}.`] : [];
  const whole = withoutExcerpts(distinct);
  if (whole.length < distinct.length)
    notes.push(
      `Progress reports skipped for sub-agents that have a file of their own: ${distinct.length - whole.length}.`,
    );
  const { sessions, inherited } = withFamilies(whole);
  if (inherited > 0)
    notes.push(
      `${counted(inherited, 'call')} that forks or resumed sessions repeat ${inherited === 1 ? 'is' : 'are'} billed once.`,
    );
  return { sessions, notes };
}
