import type { Session } from '../core/dataset.ts';
import type { Usage } from '../core/message.ts';
import { callIds, type Lineage, lineages } from './origins.ts';

export const lineageOf = ({ recorded }: Session): Lineage =>
  (recorded && lineages.get(recorded)) || {};
const endOf = ({ messages }: Session): number =>
  Date.parse(messages.findLast(({ at }) => at)?.at ?? '') || 0;

/** Leaves out each excerpt whose whole conversation is among these. */
export function withoutExcerpts(sessions: readonly Session[]): Session[] {
  const whole = new Set(
    sessions.map(lineageOf).flatMap(({ id, excerpt }) => (excerpt ? [] : [id])),
  );
  return sessions.filter((one) => !(lineageOf(one).excerpt && whole.has(lineageOf(one).id)));
}

/**
 * Links sub-agents and forks to their sessions, among these. A call that several of them hold stays
 * billed in one: the one that the others were forked from, or else the one that ended first.
 */
export function withFamilies(sessions: readonly Session[]): {
  sessions: Session[];
  inherited: number;
} {
  // Of a session and its continuations under one id, the earliest stands for it.
  const byEnd = sessions.toSorted((a, b) => endOf(a) - endOf(b));
  const named = new Map(byEnd.toReversed().map((session) => [lineageOf(session).id, session]));
  named.delete(undefined);
  const depthOf = (session: Session): number => {
    const line = new Set<Session>();
    for (
      let at: Session | undefined = session;
      at && !line.has(at);
      at = named.get(lineageOf(at).forkOf)
    )
      line.add(at);
    return line.size;
  };
  const owners = new Map<string, Session>();
  const linked = new Map<Session, Session>();
  let inherited = 0;
  for (const session of byEnd.toSorted((a, b) => depthOf(a) - depthOf(b))) {
    const { recorded } = session;
    if (!recorded) continue;
    const lineage = lineageOf(session);
    let source: Session | undefined;
    const isOwn = (usage: Usage | undefined): boolean => {
      const id = usage && callIds.get(usage);
      if (!id) return true;
      const owner = owners.get(id) ?? session;
      owners.set(id, owner);
      if (owner === session) return true;
      source = owner;
      inherited++;
      return false;
    };
    const messages = session.messages.map((message) => {
      const { usage, ...unbilled } = message;
      return isOwn(usage) ? message : unbilled;
    });
    const { otherCalls: all, ...rest } = recorded;
    const otherCalls = all?.filter(({ usage }) => isOwn(usage));
    const [parent, forkOf] = [named.get(lineage.parent), named.get(lineage.forkOf) ?? source];
    if (!source && !lineage.parent && !lineage.forkOf) continue;
    // A relative that is not among these goes by the client's own name for it.
    const [parentId, forkId] = [parent?.id ?? lineage.parent, forkOf?.id ?? lineage.forkOf];
    const related = {
      ...rest,
      ...(parentId && parent !== session && { parent: parentId }),
      ...(forkId && forkOf !== session && { forkOf: forkId }),
      ...(otherCalls?.length && { otherCalls }),
    };
    lineages.set(related, lineage);
    linked.set(session, { ...session, messages, recorded: related });
  }
  return { sessions: sessions.map((session) => linked.get(session) ?? session), inherited };
}

/**
 * For each session that has relatives, one id that they share. Forks repeat their parent's text, so
 * statistics count such a family as one session. A parent that was not imported still unites its forks.
 */
export function clustersOf(sessions: readonly Session[]): Map<string, string> {
  const above = new Map(
    sessions.map(({ id, recorded }) => [id, recorded?.forkOf ?? recorded?.parent]),
  );
  const rootOf = (id: string): string => {
    const line = new Set([id]);
    for (let at = above.get(id); at !== undefined && !line.has(at); at = above.get(at))
      line.add(at);
    return [...line].at(-1) as string;
  };
  return new Map(sessions.flatMap(({ id }) => (rootOf(id) === id ? [] : [[id, rootOf(id)]])));
}
