import { type Fields, isFields, scalarText } from '../../../values.ts';
import { fieldsOf } from '../../call-facts.ts';
import type { ImportLog } from '../../importer.ts';
import { isBoundary, isReply, isSet, isSpoken, type Line, type Thread } from './records.ts';

const BOOKKEEPING = 'Bookkeeping records (progress, snapshots, titles and the like) skipped';

/** The main conversation, then each sub-agent's, with their records in file order. */
export function threadsOf(records: readonly unknown[], log: ImportLog): Thread[] {
  const threads = new Map<string | undefined, Thread>([[undefined, { lines: [] }]]);
  const reported = new Map<string | undefined, Thread>();
  // Bookkeeping stands for the line that it descends from, since a log may hold millions.
  const lines = new Map<string | undefined, Line>();
  const reports = new Set<string>();
  let sidechain = 'sidechain';
  for (const [index, record] of records.entries()) {
    if (!isFields(record)) {
      log.count('Lines that are not records skipped');
      continue;
    }
    const uuid = scalarText(record.uuid);
    if (lines.has(uuid)) {
      log.count('Repeated records skipped');
      continue;
    }
    const above = lines.get(scalarText(record.parentUuid ?? record.logicalParentUuid));
    const isSide = isSet(record.isSidechain);
    if (isSide) {
      const opened = record.parentUuid === null ? uuid : undefined;
      sidechain = scalarText(record.agentId) || above?.thread.agent || opened || sidechain;
    }
    const thread = threadFor(isSide ? sidechain : undefined, threads);
    const parent = above?.thread === thread ? above : undefined;
    const matters = isSpoken(record) || isBoundary(record) || isFields(record.attachment);
    const line = !matters && parent ? parent : { record, index, thread, parent };
    if (line !== parent) thread.lines.push(line);
    if (uuid) lines.set(uuid, line);
    if (matters) {
      addLastReply(line, reported);
      continue;
    }

    const report = reportOf(record);
    if (!report) log.count(BOOKKEEPING);
    else if (report.id && reports.has(report.id)) log.count('Repeated records skipped');
    else {
      if (report.id) reports.add(report.id);
      const thread = threadFor(report.agent, reported);
      thread.lines.push({ record: report.record, index, thread, parent: thread.lines.at(-1) });
    }
  }
  for (const thread of threads.values()) checkLinks(thread, lines);
  for (const [agent, thread] of reported) {
    if (threads.has(agent)) for (const _ of thread.lines) log.count(BOOKKEEPING);
    else {
      log.count('Sub-agents read from progress reports, which lack most of their text');
      thread.excerpt = true;
      threads.set(agent, thread);
    }
  }
  return [...threads.values()].filter(({ lines }) => {
    if (lines.some(({ record }) => isSpoken(record))) return true;
    for (const { record } of lines)
      if (isBoundary(record) || isFields(record.attachment)) log.count(BOOKKEEPING);
    return false;
  });
}

function threadFor(agent: string | undefined, threads: Map<string | undefined, Thread>): Thread {
  const thread = threads.get(agent) ?? { agent, lines: [] };
  threads.set(agent, thread);
  return thread;
}

/** Some versions copy a sub-agent's task, tool calls and results into the main log. */
function reportOf({ data, parentToolUseID }: Fields) {
  if (!isFields(data) || data.type !== 'agent_progress') return undefined;
  const record = fieldsOf(data.message);
  if (!isSpoken(record)) return undefined;
  const agent = scalarText(data.agentId ?? parentToolUseID) || 'agent';
  const uuid = scalarText(record.uuid);
  return { agent, record, id: uuid && `${agent} ${uuid}` };
}

/** Progress reports stop at a sub-agent's last tool result. Its answer and that call's usage come with the task's result. */
function addLastReply(
  { record, index }: Line,
  reported: ReadonlyMap<string | undefined, Thread>,
): void {
  const { agentId, usage, content } = fieldsOf(record.toolUseResult);
  const thread = agentId && usage ? reported.get(scalarText(agentId)) : undefined;
  const parent = thread?.lines.at(-1);
  if (!thread || !parent || isReply(parent.record)) return;
  const { model } = fieldsOf(thread.lines.findLast((line) => isReply(line.record))?.record.message);
  const message = { role: 'assistant', model, content, usage };
  const reply = { type: 'assistant', uuid: record.uuid, timestamp: record.timestamp, message };
  thread.lines.push({ record: reply, index, thread, parent });
}

function checkLinks(thread: Thread, lines: ReadonlyMap<string | undefined, Line>): void {
  for (const line of thread.lines) {
    const later = line.parent ? undefined : lines.get(scalarText(line.record.parentUuid));
    if (later?.thread === thread) line.misplaced = later.misplaced = true;
  }
  // The first record answers one that the file does not hold.
  const first = thread.lines.find(({ record }) => 'parentUuid' in record);
  thread.partial =
    Boolean(scalarText(first?.record.parentUuid)) &&
    !first?.misplaced &&
    !isSet(first?.record.isCompactSummary);
}
