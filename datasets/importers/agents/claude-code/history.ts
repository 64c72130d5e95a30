import type { Message } from '../../../../core/message.ts';
import type { OtherCall } from '../../../../core/records/recorded.ts';
import { type Fields, isFields, scalarText } from '../../../values.ts';
import { fieldsOf, readTime } from '../../call-facts.ts';
import { unlessDamaged } from '../../damage.ts';
import type { Conversation, Entry, ImportLog } from '../../importer.ts';
import { splitMessage } from '../../shapes/anthropic-messages.ts';
import { contentText } from '../../shapes/content.ts';
import { type Change, editsOf } from '../client-edits.ts';
import { attachedContent } from './attachments.ts';
import { cleared, compacted } from './compactions.ts';
import { isBoundary, isSet, isSpoken, type Line, type Thread } from './records.ts';
import { type Response, responsesOf } from './responses.ts';
import { abandonedOf } from './rewinds.ts';

/** A conversation as far as it has been read. */
interface Draft {
  log: ImportLog;
  entries: Entry[];
  changes: Change[];
  otherCalls: OtherCall[];
  sources: Map<string | undefined, number>;
  /** Someone has spoken, so there is a history to compact. */
  begun: boolean;
  /** The compaction whose summary is still to come. */
  awaited?: { boundary: Fields; change: Change };
}

/** Reads in file order: following `parentUuid` would lose parallel tool calls. */
export function readThread({ lines, partial }: Thread, log: ImportLog): Conversation {
  const responses = responsesOf(lines);
  const abandoned = abandonedOf(lines, responses);
  const entries: Entry[] = [];
  const sources: Draft['sources'] = new Map();
  const draft: Draft = { log, entries, changes: [], otherCalls: [], sources, begun: false };
  for (const line of lines) {
    const { record } = line;
    const response = responses.get(line);
    const first = response?.lines[0] ?? line;
    if (record.uuid) sources.set(scalarText(record.uuid), first.index);
    if (first !== line) continue;
    if (isSet(record.isApiErrorMessage)) {
      log.count('API error notices skipped');
      if (response) bill(response, 'empty', draft);
    } else if (abandoned.has(line)) {
      if (isSpoken(record)) log.count('Messages that were rewound or retried skipped');
      if (response) bill(response, 'abandoned', draft);
    } else if (response) addResponse(response, draft);
    else if (isBoundary(record)) addBoundary(record, draft);
    else if (isSpoken(record)) addUser(line, draft);
    else if (isFields(record.attachment)) {
      const content = attachedContent(record, log);
      if (content) add(split(line, 'user', content, log), line, draft);
    }
  }
  const model = entries.find(({ message }) => message.usage)?.message.model;
  const { changes, otherCalls } = draft;
  const recorded = {
    ...(model && { model }),
    compactions: changes.length,
    ...(partial && { partial }),
  };
  return { tools: [], entries, recorded, edits: editsOf(entries, changes), otherCalls };
}

function split({ record, index }: Line, role: string, content: unknown, log: ImportLog): Message[] {
  const { timestamp } = record;
  return unlessDamaged(() => splitMessage({ role, content, timestamp }, [index], log), log);
}

function add(messages: readonly Message[], { index }: Line, { entries }: Draft): void {
  for (const message of messages) entries.push({ message, source: index });
}

function addResponse(response: Response, draft: Draft): void {
  const { lines, usage, model } = response;
  const content = lines.flatMap(({ record }) => fieldsOf(record.message).content ?? []);
  const messages = split(lines[0], 'assistant', content, draft.log);
  const reply = messages.find(({ role }) => role === 'assistant');
  if (reply) Object.assign(reply, usage && { usage }, model && { model });
  add(messages, lines[0], draft);
  bill(reply ? { ...response, usage: undefined } : response, 'empty', draft);
  draft.begun = true;
  draft.awaited = undefined;
}

/** Bills what no message of the history carries. */
function bill({ lines, usage, model, inner }: Response, kind: OtherCall['kind'], draft: Draft) {
  for (const call of [...(usage ? [{ kind, model, usage }] : []), ...inner]) {
    const time = readTime(lines[0].record.timestamp, draft.log);
    draft.otherCalls.push({ ...call, ...time, before: draft.entries.length });
  }
}

function addUser(line: Line, draft: Draft): void {
  const { record, index } = line;
  const { content } = fieldsOf(record.message);
  if (!isSet(record.isCompactSummary) || !draft.begun) {
    if (isSet(record.isMeta)) draft.log.count('Notes from the client kept as user messages');
    add(split(line, 'user', content, draft.log), line, draft);
    draft.begun = true;
    return;
  }
  // Older versions write a summary with no boundary.
  const { boundary, change } = draft.awaited ?? {
    boundary: {},
    change: addChange('compaction', record, draft),
  };
  draft.awaited = undefined;
  change.summary = contentText(content, draft.log) ?? '';
  const message: Message = { role: 'user', content: change.summary };
  change.rewrite = compacted(boundary, { message, source: index }, draft.sources);
}

function addBoundary(boundary: Fields, draft: Draft): void {
  if (!draft.begun) return;
  if (boundary.subtype === 'compact_boundary')
    draft.awaited = { boundary, change: addChange('compaction', boundary, draft) };
  else addChange('clearing', boundary, draft).rewrite = cleared(boundary, draft.sources);
}

function addChange(kind: Change['kind'], { timestamp }: Fields, draft: Draft): Change {
  const change = { kind, before: draft.entries.length, ...readTime(timestamp, draft.log) };
  draft.changes.push(change);
  const changes = kind === 'compaction' ? 'Compactions' : 'Clearings of tool results';
  draft.log.count(`${changes} recorded, with the history before them kept`);
  return change;
}
