import type { Tool, Usage } from '../../../../core/message.ts';
import type { OtherCall } from '../../../../core/records/recorded.ts';
import { callIds, type Lineage } from '../../../origins.ts';
import { type Fields, scalarText } from '../../../values.ts';
import { kindOf, readCallUsage, readTime } from '../../call-facts.ts';
import { unlessDamaged } from '../../damage.ts';
import type { Conversation, Entry, ImportLog } from '../../importer.ts';
import { type Change, editsOf } from '../client-edits.ts';
import { edited, readCompaction } from './edits.ts';
import { readMessage, toolsOf } from './messages.ts';
import { bodyOf, lastBranch, withdrawnOf } from './tree.ts';

const SPOKEN = ['message', 'custom_message', 'branch_summary'];

/** What a record's usage paid for, where it is not a reply in the history. */
const CALLS = new Map<string, OtherCall['kind']>([
  ['assistant', 'abandoned'],
  ['compaction', 'compaction'],
  ['branch_summary', 'compaction'],
]);

export function readSession(records: readonly Fields[], log: ImportLog): Conversation {
  const branch = lastBranch(records, log);
  const withdrawn = withdrawnOf(records, branch);
  const entries: Entry[] = [];
  const changes: Change[] = [];
  const otherCalls: OtherCall[] = [];
  const tools = new Map<string, Tool>();
  const indexes = new Map<string | undefined, number>();
  let recordedModel: string | undefined;
  let selected: string | undefined;
  let edits: Fields[] = [];
  for (const [source, record] of records.entries()) {
    const type = kindOf(record.type);
    const { role, raw } = bodyOf(record);
    if (type === 'session') continue;
    if (record.id != null) indexes.set(scalarText(record.id), source);
    const named = scalarText(raw.responseModel ?? raw.model ?? raw.modelId);
    if (role === 'assistant' || role === 'model_change') selected = named ?? selected;
    const time = readTime(record.timestamp ?? raw.timestamp, log);
    const place = { before: entries.length, ...time };
    let usage = usageOf(record, raw, log);

    if (!branch.has(source)) log.count('Records on abandoned branches skipped');
    else if (withdrawn.has(source)) {
      if (type !== 'context_edit') log.count('Messages taken out before they were sent skipped');
    } else if (role === 'compaction' || role === 'compactionsummary') {
      log.count('Compactions recorded, with the history before them kept');
      changes.push({ ...place, ...readCompaction(raw, indexes, log) });
    } else if (type === 'context_edit') {
      log.count('Context edits recorded, with the history before them kept');
      const last = changes.at(-1);
      if (last?.kind === 'trim' && last.before === place.before) edits.push(record);
      else {
        const batch = [record];
        edits = batch;
        const rewrite: Change['rewrite'] = (context) => edited(context, batch, indexes, log);
        changes.push({ kind: 'trim', ...place, rewrite });
      }
    } else if (SPOKEN.includes(type)) {
      for (const tool of toolsOf(raw)) tools.set(tool.function.name, tool);
      for (const message of unlessDamaged(() => readMessage(role, raw, [source], log), log)) {
        const call = role === 'assistant' && {
          ...(usage && { usage }),
          ...(named && { model: named }),
        };
        entries.push({ message: { ...message, ...call, ...time }, source });
        if (!call) continue;
        if (usage || !recordedModel) recordedModel = scalarText(raw.model) || recordedModel;
        usage = undefined;
      }
    } else if (!usage) log.count('Bookkeeping records (settings, labels and the like) skipped');

    // A tool does not say which model it called.
    const model = named ?? (CALLS.has(role) ? selected : undefined);
    if (usage) otherCalls.push({ kind: CALLS.get(role) ?? 'side', ...place, model, usage });
  }
  return {
    tools: [...tools.values()],
    entries,
    recorded: { compactions: changes.length, ...(recordedModel && { model: recordedModel }) },
    edits: editsOf(entries, changes),
    otherCalls,
    lineage: lineageOf(records.find(({ type }) => kindOf(type) === 'session') ?? {}),
  };
}

/** A fork repeats a record's times. Its id may be new, where pi numbered an older file's records. */
function usageOf(record: Fields, raw: Fields, log: ImportLog): Usage | undefined {
  const usage = readCallUsage(raw.usage, log);
  const marks = [raw === record ? record.id : (raw.timestamp ?? record.id), record.timestamp];
  if (usage && marks.every((mark) => scalarText(mark)))
    callIds.set(usage, JSON.stringify(['pi', marks, raw.model, raw.responseId, usage]));
  return usage;
}

/** The header names the file that it was forked from, `<time>_<id>.jsonl`. */
function lineageOf({ id, parentSession, branchedFrom, cwd }: Fields): Lineage {
  const file = scalarText(parentSession ?? branchedFrom)
    ?.split(/[\\/]/)
    .at(-1);
  return {
    id: scalarText(id),
    forkOf: file?.replace(/^\d[\dTZ-]*_|\.jsonl$/g, ''),
    project: scalarText(cwd),
  };
}
