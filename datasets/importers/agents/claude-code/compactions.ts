import type { Message } from '../../../../core/message.ts';
import { type Fields, scalarText } from '../../../values.ts';
import { fieldsOf } from '../../call-facts.ts';
import type { Entry } from '../../importer.ts';
import type { Change } from '../client-edits.ts';

const CLEARED = '[Old tool result content cleared]';

/** The `Entry.source` of the message that a record belongs to, by its uuid. */
export type Sources = ReadonlyMap<string | undefined, number>;

/** What stays after a compaction: the summary, and any messages that its boundary lists. */
export function compacted(boundary: Fields, summary: Entry, sources: Sources): Change['rewrite'] {
  const { preservedMessages, preservedSegment } = fieldsOf(boundary.compactMetadata);
  const { uuids, headUuid, tailUuid, anchorUuid } = {
    ...fieldsOf(preservedSegment),
    ...fieldsOf(preservedMessages),
  };
  const sourceOf = (uuid: unknown): number => sources.get(scalarText(uuid)) ?? Number.NaN;
  const listed = new Set([uuids].flat().map(sourceOf));
  const [head, tail] = [sourceOf(headUuid), sourceOf(tailUuid)];
  const isKept = ({ source }: Entry): boolean =>
    source !== null && (uuids ? listed.has(source) : head <= source && source <= tail);
  // They hang from the boundary itself where the user had only the later messages summarised.
  const keptFirst = anchorUuid !== undefined && anchorUuid === boundary.uuid;
  return (context) => {
    let keeps = false;
    // Parallel results lie outside the chain that names the segment, and go with their call.
    const kept = context.filter((entry) => {
      if (entry.message.role !== 'tool') keeps = isKept(entry);
      return keeps;
    });
    return keptFirst ? [...kept, summary] : [summary, ...kept];
  };
}

/** What stays after a microcompaction, which empties old results and drops some attachments. */
export function cleared(boundary: Fields, sources: Sources): Change['rewrite'] {
  const { compactedToolIds, clearedAttachmentUUIDs } = fieldsOf(boundary.microcompactMetadata);
  if (!Array.isArray(compactedToolIds)) return undefined;
  const ids = new Set(compactedToolIds.map(scalarText));
  const dropped = new Set<unknown>(
    [clearedAttachmentUUIDs ?? []].flat().map((uuid) => sources.get(scalarText(uuid))),
  );
  return (context) =>
    context.flatMap((entry) => {
      const { role, tool_call_id } = entry.message;
      if (dropped.has(entry.source)) return [];
      if (role !== 'tool' || !ids.has(tool_call_id)) return [entry];
      const message: Message = { role, content: CLEARED, tool_call_id };
      return [{ message, source: entry.source }];
    });
}
