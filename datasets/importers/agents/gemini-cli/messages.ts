import type { Message, Usage } from '../../../../core/message.ts';
import { type Fields, isFields } from '../../../values.ts';
import { fieldsOf, kindOf, readCallUsage, readTime } from '../../call-facts.ts';
import { unlessDamaged } from '../../damage.ts';
import type { Entry, ImportLog } from '../../importer.ts';
import { readMessages } from '../../shapes/index.ts';
import { addToReply } from '../../shapes/responses.ts';
import { nameOf, recordsOf, tokensOf } from '../fields.ts';
import { isReply } from './records.ts';

const partsOf = (content: unknown): unknown[] =>
  [content ?? []]
    .flat()
    .flatMap((part) => (typeof part !== 'string' ? [part] : part ? [{ text: part }] : []));

/** One record as messages: a user's, or a reply and the results of its calls. */
export function readRecord(record: Fields, source: number, log: ImportLog): Message[] {
  if (!isReply(record) && kindOf(record.type) !== 'user') {
    log.count('Notices that the model is not sent skipped');
    return [];
  }
  const contents = isReply(record)
    ? contentsOfReply(record, log)
    : [{ role: 'user', parts: partsOf(record.content) }];
  const given = contents.map(({ role, parts }) =>
    parts.length > 0 ? { role, parts } : { role, content: null },
  );
  const time = readTime(record.timestamp, log);
  const model = nameOf(record.model);
  const usage = isFields(record.tokens) ? readTokens(record.tokens, log) : undefined;
  return unlessDamaged(() => readMessages(given, [source], log), log).map(({ message }) => ({
    ...message,
    ...time,
    ...(message.role === 'assistant' && { ...(usage && { usage }), ...(model && { model }) }),
  }));
}

/** Adds a message, allowing for the two ways in which the log differs from what was sent. */
export function append(entries: Entry[], entry: Entry): void {
  const { message } = entry;
  const head = entries.findLastIndex((earlier) => earlier.message.role === 'assistant');
  const [reply, ...after] = head < 0 ? [] : entries.slice(head).map((later) => later.message);
  // Newer versions log a result with its call, and again as the user's next message.
  const id = message.tool_call_id;
  const isCall = (call: { id: string }): boolean => call.id === id;
  const answers = after.filter(({ tool_call_id }) => tool_call_id === id).length;
  if (id && answers > 0 && answers >= (reply?.tool_calls?.filter(isCall).length ?? 0)) return;
  // A notice between a reply and its calls puts them in two records.
  const onlyCalls = message.tool_calls && !message.content && !message.usage;
  if (onlyCalls && reply && !reply.tool_calls && after.length === 0) {
    addToReply(reply, { ...message, ...(reply.at && { at: reply.at }) });
  } else entries.push(entry);
}

/** The `contents` that the client sent. Newer versions may keep calls and thoughts in `content` too. */
function contentsOfReply(record: Fields, log: ImportLog): { role: string; parts: unknown[] }[] {
  const own = partsOf(record.content);
  const lacks = (key: string): boolean => !own.some((part) => fieldsOf(part)[key]);
  const calls = recordsOf(record.toolCalls, log).filter(({ name }) => {
    if (!nameOf(name)) log.count('Tool calls without a name skipped');
    return nameOf(name);
  });
  const thoughts = recordsOf(record.thoughts, log).map(({ subject, description }) => ({
    text: [subject, description].flatMap((text) => nameOf(text) ?? []).join('\n'),
    thought: true,
  }));
  const called = calls.map(({ id, name, args }) => ({ functionCall: { id, name, args } }));
  const parts = [
    ...(lacks('thought') ? thoughts : []),
    ...own,
    ...(lacks('functionCall') ? called : []),
  ];
  if (calls.some(({ agentId }) => agentId))
    log.count('Sub-agents whose calls are in a file of their own');
  const results = calls.flatMap(resultOf);
  return [
    { role: 'model', parts },
    ...(results.length > 0 ? [{ role: 'user', parts: results }] : []),
  ];
}

function resultOf({ id, name, result }: Fields): unknown[] {
  if (typeof result !== 'string') return partsOf(result);
  return [{ functionResponse: { id, name, response: { output: result } } }];
}

/** Gemini counts the cache within the prompt, and thoughts and its own tools' prompts apart. */
function readTokens(
  { input, output, cached, thoughts, tool }: Fields,
  log: ImportLog,
): Usage | undefined {
  return readCallUsage(
    {
      prompt_tokens: tokensOf(input) + tokensOf(tool),
      completion_tokens: tokensOf(output) + tokensOf(thoughts),
      prompt_tokens_details: { cached_tokens: cached },
    },
    log,
  );
}
