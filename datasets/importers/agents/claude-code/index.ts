import type { Usage } from '../../../../core/message.ts';
import { type Fields, isFields, scalarText } from '../../../values.ts';
import { fieldsOf, kindOf } from '../../call-facts.ts';
import type { Conversation, Importer, ImportLog } from '../../importer.ts';
import { splitMessage } from '../../shapes/anthropic-messages.ts';
import { slim } from './slim.ts';

/** One record of the log, and its place in the file. */
interface Line {
  record: Fields;
  index: number;
}

/** A message in Anthropic's shape, gathered from the records that share its id. */
interface Gathered {
  index: number;
  role: string;
  content: unknown;
  timestamp: unknown;
  usage?: Usage;
  model?: string;
}

/** Records are read in file order: following `parentUuid` would lose parallel tool calls. */
export const claudeCode: Importer = {
  name: 'Claude Code',
  detect: (value) => [value].flat().some(isOwnRecord),
  read: (value, log) => threadsOf([value].flat(), log).map((lines) => readThread(lines, log)),
  slim,
};

const isSet = (value: unknown): boolean => kindOf(value) === 'true';

function isSpoken({ type, message }: Fields): boolean {
  return ['user', 'assistant'].includes(kindOf(type)) && isFields(message);
}

function isOwnRecord(record: unknown): boolean {
  if (!isFields(record)) return false;
  if (isSpoken(record)) return ['uuid', 'parentUuid', 'sessionId'].some((key) => key in record);
  return record.type === 'file-history-snapshot' || ('leafUuid' in record && 'summary' in record);
}

/** A sub-agent has a context of its own. Older versions log it among the main conversation. */
function threadsOf(records: readonly unknown[], log: ImportLog): Line[][] {
  const threads = new Map<string, Line[]>();
  const threadOf = new Map<string | undefined, string>();
  let sidechain = 'sidechain';
  for (const [index, record] of records.entries()) {
    const uuid = isFields(record) ? scalarText(record.uuid) : undefined;
    if (!isFields(record)) log.count('Lines that are not records skipped');
    else if (uuid && threadOf.has(uuid)) log.count('Repeated records skipped');
    else {
      let key = '';
      if (isSet(record.isSidechain)) {
        const parent = threadOf.get(scalarText(record.parentUuid ?? record.logicalParentUuid));
        const opened = record.parentUuid === null ? uuid : undefined;
        sidechain = scalarText(record.agentId) || parent || opened || sidechain;
        key = sidechain;
      }
      if (uuid) threadOf.set(uuid, key);
      if (!threads.has(key)) threads.set(key, []);
      threads.get(key)?.push({ record, index });
    }
  }
  return [...threads].flatMap(([key, lines]) => {
    if (!lines.some(({ record }) => isSpoken(record))) {
      for (const { record } of lines) countSkipped(record, log);
      return [];
    }
    if (key) log.count('Sub-agent conversations read as sessions of their own');
    return [lines];
  });
}

function countSkipped({ type }: Fields, log: ImportLog): void {
  log.count(`Records of type "${kindOf(type)}" skipped`);
}

function readThread(lines: readonly Line[], log: ImportLog): Conversation {
  const gathered = gather(lines, log);
  const entries = gathered.flatMap(({ index, role, content, timestamp, usage }) =>
    splitMessage({ role, content, timestamp }, [index], log).map((message) => ({
      message: usage && message.role === 'assistant' ? { ...message, usage } : message,
      source: index,
    })),
  );
  const model = gathered.find(({ usage }) => usage)?.model;
  for (const other of gathered) {
    if (other.usage && other.model !== model)
      log.count(`Calls to ${other.model} counted as calls to ${model}`);
  }
  const recorded = {
    ...(model && { model }),
    compactions: countCompactions(lines.filter(({ index }) => index > (gathered[0]?.index ?? 0))),
    ...(startsMidway(lines) && { partial: true }),
  };
  return { tools: [], entries, recorded };
}

function gather(lines: readonly Line[], log: ImportLog): Gathered[] {
  const gathered: Gathered[] = [];
  const responses = new Map<string | undefined, Gathered>();
  for (const { record, index } of lines) {
    const { timestamp, attachment } = record;
    const message = record.message as Fields;
    if (isFields(attachment) && attachment.type === 'queued_command' && attachment.prompt) {
      // What the user typed while the agent was working is logged nowhere else.
      gathered.push({ index, role: 'user', content: attachment.prompt, timestamp });
    } else if (!isSpoken(record)) countSkipped(record, log);
    else if (isSet(record.isApiErrorMessage)) log.count('API error notices skipped');
    else if (isSet(record.isCompactSummary) && gathered.length > 0) {
      log.count('Compaction summaries skipped, since the history before them is kept');
    } else if (kindOf(record.type) === 'user') {
      if (isSet(record.isMeta)) log.count('Notes from the client kept as user messages');
      gathered.push({ index, role: 'user', content: message.content, timestamp });
    } else {
      const id = scalarText(message.id);
      const response = responses.get(id) ?? { index, role: 'assistant', content: [], timestamp };
      if (!responses.has(id)) gathered.push(response);
      if (id) responses.set(id, response);
      response.content = [response.content, message.content ?? []].flat();
      // Each record repeats the usage, and only the last has the final output count.
      response.usage = readUsage(message.usage) ?? response.usage;
      response.model ??= scalarText(message.model);
    }
  }
  return gathered;
}

/** Nothing for a reply that the client made up, whose counts are all 0. */
function readUsage(raw: unknown): Usage | undefined {
  if (!isFields(raw)) return undefined;
  const count = (value: unknown): number => {
    const tokens = Number(scalarText(value));
    return Number.isSafeInteger(tokens) && tokens > 0 ? tokens : 0;
  };
  const cacheRead = count(raw.cache_read_input_tokens);
  const cacheWrite = count(raw.cache_creation_input_tokens);
  const input = count(raw.input_tokens) + cacheRead + cacheWrite;
  if (input === 0) return undefined;
  const long = count(fieldsOf(raw.cache_creation).ephemeral_1h_input_tokens);
  const output = count(raw.output_tokens);
  return { input, output, cacheRead, cacheWrite, ...(long && { cacheWriteLong: long }) };
}

/** Older versions write a summary with no boundary. Clearing tool output shrinks the prompt too. */
function countCompactions(lines: readonly Line[]): number {
  const count = (test: (record: Fields) => boolean): number =>
    lines.filter(({ record }) => test(record)).length;
  const boundaries = count(({ subtype }) => subtype === 'compact_boundary');
  const summaries = count(({ isCompactSummary }) => isSet(isCompactSummary));
  const clearings = count(({ subtype }) => subtype === 'microcompact_boundary');
  return Math.max(boundaries, summaries) + clearings;
}

/** The first record answers one that the file does not hold. */
function startsMidway(lines: readonly Line[]): boolean {
  const first = lines.find(({ record }) => 'parentUuid' in record)?.record;
  const parent = scalarText(first?.parentUuid);
  if (!parent || isSet(first?.isCompactSummary)) return false;
  return !lines.some(({ record }) => scalarText(record.uuid) === parent);
}
