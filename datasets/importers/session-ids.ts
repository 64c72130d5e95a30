import type { Conversation } from './importer.ts';

/**
 * Where the format gives no id, a session goes by its file's name, with a number if there are
 * several. A sub-agent goes by its parent's id and its own, so that it renames no other session.
 */
export function sessionIdsOf(conversations: readonly Conversation[], stem: string): string[] {
  const named = new Map(conversations.map((one) => [one.lineage?.id, one]));
  named.delete(undefined);
  const parentOf = ({ lineage }: Conversation): Conversation | undefined =>
    lineage?.id && lineage.id !== lineage.parent ? named.get(lineage.parent) : undefined;
  const mains = conversations.filter((one) => !parentOf(one));
  const ids = new Map(
    mains.map((one, index) => {
      const fallback = mains.length > 1 ? `${stem}-${index + 1}` : stem;
      return [one, one.id?.trim() ? one.id : fallback];
    }),
  );
  return conversations.map((one) => {
    const parent = parentOf(one);
    const main = (parent && ids.get(parent)) ?? stem;
    return ids.get(one) ?? (one.id?.trim() ? one.id : `${main}-${one.lineage?.id}`);
  });
}
