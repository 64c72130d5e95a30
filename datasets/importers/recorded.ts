import type { Message } from '../../core/message.ts';
import type { ClientEdit, OtherCall, Recorded } from '../../core/records/recorded.ts';
import { lineages } from '../origins.ts';
import type { Conversation } from './importer.ts';
import type { Repaired } from './repair.ts';

/** Joins neighbouring indexes into runs. */
function runsOf(items: readonly (number | Message)[]): NonNullable<ClientEdit['sent']> {
  const runs: NonNullable<ClientEdit['sent']> = [];
  for (const item of items) {
    const last = runs.at(-1);
    if (typeof item !== 'number') runs.push(item);
    else if (Array.isArray(last) && last[1] === item - 1) last[1] = item;
    else runs.push([item, item]);
  }
  return runs;
}

/** What the log says of the run, with each position as an index of the repaired history. */
export function recordedOf(
  conversation: Conversation,
  repaired: readonly Repaired[],
): Recorded | undefined {
  const { entries, recorded, lineage } = conversation;
  const indexes = new Map(repaired.map(({ position }, index) => [position, index]));
  // Nothing can come between a call and its results, so an event there goes after them.
  const starts = Array.from({ length: entries.length + 1 }, () => repaired.length);
  for (let position = entries.length - 1; position >= 0; position--) {
    const own = entries[position]?.message.role === 'tool' ? undefined : indexes.get(position);
    starts[position] = own ?? (starts[position + 1] as number);
  }
  const startOf = (position: number): number => starts[position] ?? repaired.length;

  const edits = (conversation.edits ?? []).map(
    ({ kind, before, at, summary, sent }): ClientEdit => {
      // The results that it is moved past were sent too.
      const passed: number[] = [];
      for (let position = before; entries[position]?.message.role === 'tool'; position++)
        passed.push(position);
      const kept = sent?.concat(passed).flatMap((item): (number | Message)[] => {
        if (typeof item !== 'number') return [item];
        const index = indexes.get(item);
        if (index === undefined) return [];
        // A placeholder goes wherever its call does.
        const all = [index];
        while (repaired[index + all.length] && repaired[index + all.length]?.position === undefined)
          all.push(index + all.length);
        return all;
      });
      return {
        kind,
        before: startOf(before),
        ...(at && { at }),
        ...(summary && { summary }),
        ...(kept && { sent: runsOf(kept) }),
      };
    },
  );
  const empty = entries.flatMap(({ message: { usage, model, at } }, before): OtherCall[] =>
    usage && !indexes.has(before) ? [{ kind: 'empty', before, model, at, usage }] : [],
  );
  const otherCalls = [...(conversation.otherCalls ?? []), ...empty]
    .map(({ kind, before, model, at, usage }) => ({
      kind,
      before: startOf(before),
      ...(model && { model }),
      ...(at && { at }),
      usage,
    }))
    .sort((a, b) => a.before - b.before);
  if (!recorded && !lineage && edits.length + otherCalls.length === 0) return undefined;
  const result: Recorded = {
    ...(recorded ?? { compactions: 0 }),
    ...(edits.length > 0 && { edits }),
    ...(otherCalls.length > 0 && { otherCalls }),
  };
  if (lineage) lineages.set(result, lineage);
  return result;
}
