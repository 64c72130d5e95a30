import { type Fields, scalarText } from '../../../values.ts';
import { fieldsOf, kindOf } from '../../call-facts.ts';
import type { ImportLog } from '../../importer.ts';

/** A record's message and role. A record of another type stands for itself. */
export function bodyOf(record: Fields): { role: string; raw: Fields } {
  const type = kindOf(record.type);
  if (type !== 'message') return { role: type, raw: record };
  const raw = fieldsOf(record.message);
  return { role: kindOf(raw.role), raw };
}

/** The indexes of the records that lead to the last one, which is where pi itself resumes. */
export function lastBranch(records: readonly Fields[], log: ImportLog): Set<number> {
  const seen = new Map<string | undefined, number>();
  const parents = records.map(({ id, parentId }, index) => {
    const parent = parentId == null ? undefined : seen.get(scalarText(parentId));
    seen.set(scalarText(id), index);
    if (parentId === null) return undefined;
    if (parentId !== undefined && parent === undefined) {
      log.count('Records with a missing parent joined to the one before');
    }
    return parent ?? (index > 0 ? index - 1 : undefined);
  });
  const branch = new Set<number>();
  for (let at: number | undefined = records.length - 1; at !== undefined; at = parents[at]) {
    branch.add(at);
  }
  return branch;
}

/** The messages that an edit took out before any call was sent them, as pi does to retry, and those edits. */
export function withdrawnOf(records: readonly Fields[], branch: ReadonlySet<number>): Set<number> {
  const withdrawn = new Set<number>();
  const unsent = new Map<string | undefined, number>();
  for (const [index, record] of records.entries()) {
    if (!branch.has(index)) continue;
    const { role } = bodyOf(record);
    if (role === 'assistant') unsent.clear();
    if (record.id != null) unsent.set(scalarText(record.id), index);
    if (role !== 'context_edit' || record.replacement !== null) continue;
    const target = unsent.get(scalarText(record.targetId));
    if (target !== undefined) withdrawn.add(target).add(index);
  }
  return withdrawn;
}
