import type { Session } from '../core/dataset.ts';

/** Gives a numbered id to each session whose own id an earlier one has. */
export function withUniqueIds(given: readonly Session[]): { sessions: Session[]; notes: string[] } {
  const taken = new Set(given.map(({ id }) => id));
  const seen = new Set<string>();
  const notes: string[] = [];
  const sessions = given.map((session) => {
    if (!seen.has(session.id)) {
      seen.add(session.id);
      return session;
    }
    let number = 2;
    while (taken.has(`${session.id}-${number}`)) number++;
    const id = `${session.id}-${number}`;
    taken.add(id);
    notes.push(`Renamed a repeated session id "${session.id}" to "${id}".`);
    return { ...session, id };
  });
  return { sessions, notes };
}
