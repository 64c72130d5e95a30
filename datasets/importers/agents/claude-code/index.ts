import type { Lineage } from '../../../origins.ts';
import { isFields, scalarText } from '../../../values.ts';
import { fieldsOf } from '../../call-facts.ts';
import type { Conversation, Importer, ImportLog } from '../../importer.ts';
import { readThread } from './history.ts';
import { isSpoken, type Thread } from './records.ts';
import { slim } from './slim.ts';
import { threadsOf } from './threads.ts';

export const claudeCode: Importer = {
  name: 'Claude Code',
  detect: (value) => (Array.isArray(value) ? value : [value]).some(isOwnRecord),
  read: (value, log) => readLog(Array.isArray(value) ? value : [value], log),
  slim,
};

function isOwnRecord(record: unknown): boolean {
  if (!isFields(record)) return false;
  if (isSpoken(record)) return ['uuid', 'parentUuid', 'sessionId'].some((key) => key in record);
  return record.type === 'file-history-snapshot' || ('leafUuid' in record && 'summary' in record);
}

function readLog(records: readonly unknown[], log: ImportLog): Conversation[] {
  const threads = threadsOf(records, log);
  // A sub-agent's records, in a file of their own too, bear the id of the main session.
  const session = threads[0] && lineageOf(threads[0]);
  return threads.map((thread) => {
    if (thread.agent) log.count('Sub-agent conversations read as sessions of their own');
    const lineage = thread.agent
      ? {
          id: thread.agent,
          parent: session?.id,
          excerpt: thread.excerpt,
          project: session?.project,
        }
      : session;
    return { ...readThread(thread, log), lineage };
  });
}

/** A fork marks the records that it repeats. A resumed session leaves their old id on them. */
function lineageOf({ lines, agent }: Thread): Lineage {
  const ids = lines.flatMap(({ record }) =>
    [fieldsOf(record.forkedFrom).sessionId, record.sessionId].flatMap((id) => scalarText(id) || []),
  );
  const id = ids.at(-1) ?? (agent ? undefined : scalarText(lines[0]?.record.uuid));
  const project = scalarText(lines.find(({ record }) => record.cwd)?.record.cwd);
  return { id, forkOf: ids.findLast((other) => other !== id), project };
}
