import type { Session } from '../core/dataset.ts';
import { someOf } from './values.ts';

/** Gives a numbered id to each session whose own id an earlier one has. */
export function withUniqueIds(given: readonly Session[]): { sessions: Session[]; notes: string[] } {
  const taken = new Set(given.map(({ id }) => id));
  const seen = new Set<string>();
  const renamed: string[] = [];
  const sessions = given.map((session) => {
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
  return { sessions, notes };
}
