import type { Message } from '../../../../core/message.ts';
import { type Fields, isFields, scalarText } from '../../../values.ts';
import { unlessDamaged } from '../../damage.ts';
import type { Entry, ImportLog } from '../../importer.ts';
import { contentText } from '../../shapes/content.ts';
import type { Change } from '../client-edits.ts';
import { promptOf, readMessage } from './messages.ts';

type Edit = Pick<Change, 'kind' | 'summary' | 'rewrite'>;

/** The index of each record so far, by its id. */
type Indexes = ReadonlyMap<string | undefined, number>;

const written = (message: Message): Entry => ({ message, source: null });

/** After a compaction pi sends the system prompt, the summary, and the records from one onwards. */
export function readCompaction(raw: Fields, indexes: Indexes, log: ImportLog): Edit {
  const summary = contentText(raw.summary, log) ?? '';
  const first =
    indexes.get(scalarText(raw.firstKeptEntryId)) ?? Number(scalarText(raw.firstKeptEntryIndex));
  if (!summary || Number.isNaN(first)) return { kind: 'compaction', summary };
  const content = `The conversation history before this point was compacted into the following summary:\n\n<summary>\n${summary}\n</summary>`;
  const prompt = isFields(raw.systemMessage) && promptOf(raw.systemMessage, log);
  const isSystem = ({ message }: Entry): boolean => message.role === 'system';
  return {
    kind: 'compaction',
    summary,
    rewrite: (context) => [
      ...(prompt ? [written({ role: 'system', content: prompt })] : context.filter(isSystem)),
      written({ role: 'user', content }),
      ...context.filter((one) => !isSystem(one) && one.source !== null && one.source >= first),
    ],
  };
}

/** The context after some edits, each of which takes out one message or replaces its content. */
export function edited(
  context: readonly Entry[],
  edits: readonly Fields[],
  indexes: Indexes,
  log: ImportLog,
): Entry[] {
  const replacements = new Map<unknown, unknown>(
    edits.map(({ targetId, replacement }) => [indexes.get(scalarText(targetId)), replacement]),
  );
  const rewrite = (entry: Entry): Entry[] => {
    const { message, source } = entry;
    const replacement = replacements.get(source);
    if (!isFields(replacement)) return replacement === null ? [] : [entry];
    const raw = {
      role: message.role,
      toolCallId: message.tool_call_id,
      content: replacement.content,
    };
    const role = message.role === 'tool' ? 'toolresult' : message.role;
    return unlessDamaged(() => readMessage(role, raw, [source ?? 0], log), log).map((message) => ({
      message,
      source,
    }));
  };
  return context.flatMap(rewrite);
}
