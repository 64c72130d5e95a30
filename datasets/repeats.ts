import type { Session } from '../core/dataset.ts';
import { fingerprint } from '../core/io/files.ts';
import { textOf } from '../core/message.ts';
import { clustersOf } from './families.ts';
import { someOf } from './values.ts';

export const REPEATS = 'WARNING, sessions that another holds whole, and so count twice';
const NAMED = 3;

/** For each message, a hash of the history up to it. */
function startsOf({ messages }: Session): string[] {
  let hash = '';
  return messages.map((message) => {
    hash = fingerprint([hash, message.role, textOf(message)]);
    return hash;
  });
}

/** Warns of transcripts that unrelated ones repeat, since the statistics take them for independent. */
export function repeatWarning(sessions: readonly Session[]): string[] {
  const clusters = clustersOf(sessions);
  const familyOf = ({ id }: Session): string => clusters.get(id) ?? id;
  const transcripts = sessions.filter(({ probes }) => probes.length === 0);
  const alike = Map.groupBy(
    transcripts,
    ({ messages }) => messages.find(({ role }) => role === 'user')?.content,
  );
  const repeated = [...alike.values()]
    .filter((group) => group.length > 1)
    .flatMap((group) => {
      const holders = new Map<string | undefined, string>();
      return group
        .toSorted((a, b) => b.messages.length - a.messages.length)
        .flatMap((session) => {
          const starts = startsOf(session);
          const holder = holders.get(starts.at(-1));
          for (const start of starts)
            if (!holders.has(start)) holders.set(start, familyOf(session));
          return holder === undefined || holder === familyOf(session) ? [] : [session.id];
        });
    });
  if (repeated.length === 0) return [];
  return [
    `${REPEATS}: ${repeated.length} (${someOf(repeated, NAMED)}). If they are calls of one conversation, put them in one file, each with its \`model\`.`,
  ];
}
