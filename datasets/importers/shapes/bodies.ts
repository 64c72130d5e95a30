import type { Tool, Usage } from '../../../core/message.ts';
import { type Fields, isFields, type Path, scalarText } from '../../values.ts';
import { fieldsOf, kindOf } from '../call-facts.ts';
import type { Entry, ImportLog } from '../importer.ts';
import { contentText } from './content.ts';
import { isMessage, readMessages } from './index.ts';
import { camelCased, decoded, listOf } from './json.ts';
import { readTools } from './tools.ts';
import { readUsage } from './usage.ts';

export { readUsage };

export interface Request {
  /** All that was sent, the system prompt first. */
  entries: Entry[];
  tools: Tool[];
  model?: string;
  /** The response that it goes on from, where the server keeps the history. */
  previous?: string;
  /** The conversation on the server that it adds to. */
  stored?: string;
}

export interface Response {
  entries: Entry[];
  /** The call's own counts, which are then on none of the entries. */
  usage?: Usage;
  model?: string;
  id?: string;
}

const LIST_KEYS = ['messages', 'contents', 'input', 'prompt'];
/** Where a request keeps its system prompt, if not among its messages. */
export const SYSTEM_KEYS = [
  'system',
  'systemInstruction',
  'system_instruction',
  'system_instructions',
  'instructions',
];

const textOf = (...values: unknown[]): string | undefined =>
  values.map(scalarText).find((text) => text?.trim());

/** Reads a bare list of messages, or any vendor's or library's request. Undefined for anything else. */
export function readRequest(given: unknown, path: Path, log: ImportLog): Request | undefined {
  const value = decoded(given);
  const body = fieldsOf(value);
  const keyed = LIST_KEYS.map((key) => ({ at: [...path, key], held: body[key] }));
  const found =
    [...keyed, { at: path, held: value }]
      .map(({ at, held }) => ({ at, list: messagesIn(held, log) }))
      .find(({ list }) => list) ??
    keyed.map(({ at, held }) => ({ at, list: promptIn(held) })).find(({ list }) => list);
  if (!found?.list) return undefined;
  const model = textOf(body.model, body.modelId, body.model_id, fieldsOf(body.model).modelId);
  const previous = textOf(body.previous_response_id, body.previousResponseId);
  const stored = body.input ? textOf(body.conversation, fieldsOf(body.conversation).id) : undefined;
  return {
    entries: [...readSystem(body, path, log), ...readMessages(found.list, found.at, log)],
    tools: readTools(body, found.list, path, log),
    ...(model && { model }),
    ...(previous && { previous }),
    ...(stored && { stored }),
  };
}

function messagesIn(given: unknown, log: ImportLog): unknown[] | undefined {
  const value = decoded(given);
  if (!Array.isArray(value)) return isMessage(value) ? [value] : undefined;
  if (value.some(isMessage)) return value;
  // LangChain sends a batch of conversations, which nearly always holds one.
  const [first, ...others] = value;
  if (!listOf(first).some(isMessage)) return undefined;
  for (const _ of others) log.count('Prompts after the first of a batch skipped');
  return listOf(first);
}

/** A prompt given as text is one message of the user's. */
function promptIn(value: unknown): unknown[] | undefined {
  const isText = [value].flat().every((text) => typeof text === 'string');
  return isText && String(value) ? [{ role: 'user', content: value }] : undefined;
}

/** The system prompt that a request holds outside its messages, as text, parts or a message. */
export function readSystem(body: Fields, path: Path, log: ImportLog): Entry[] {
  const { systemInstruction } = camelCased(body.config);
  const given = [...SYSTEM_KEYS.map((key) => body[key]), systemInstruction].find(Boolean);
  const parts = [given ?? []].flat().flatMap((item) => {
    const { role, parts, content } = fieldsOf(item);
    return parts ?? (role ? content : item) ?? [];
  });
  if (parts.length === 0) return [];
  const read = readMessages([{ role: 'system', parts }], path, log);
  const content = contentText(
    read.flatMap(({ message }) => message.content ?? []),
    log,
  );
  return content ? [{ message: { role: 'system', content }, source: null }] : [];
}

/** Reads a reply as text, a message, a list, or any vendor's or library's response. Undefined for anything else. */
export function readResponse(given: unknown, path: Path, log: ImportLog): Response | undefined {
  const body = fieldsOf(given);
  const list = repliesIn(given, log);
  if (!list) return undefined;
  const entries = readMessages(list, path, log);
  const replies = entries.map(({ message }) => message).filter(({ role }) => role === 'assistant');
  const extra = fieldsOf(body.llm_output ?? body.llmOutput);
  const billed = replies.filter(({ usage }) => usage);
  // A message's counts were read with it. Replies that each have their own came from several calls.
  const isRead = list[0] === given || billed.length > 0;
  const own = billed.length === 1 ? billed[0]?.usage : undefined;
  const usage = isRead ? own : readUsage(countsIn(body) ?? countsIn(extra), log);
  if (own) delete billed[0]?.usage;
  const model = textOf(
    body.model,
    body.modelVersion,
    body.model_version,
    replies.at(-1)?.model,
    extra.model_name,
    extra.model,
  );
  const id = textOf(body.id, body.responseId, body.response_id, extra.id);
  return { entries, ...(usage && { usage }), ...(model && { model }), ...(id && { id }) };
}

function countsIn(body: Fields): unknown {
  const { usage, usageMetadata, tokenUsage, evalCount } = camelCased(body);
  return usage ?? usageMetadata ?? tokenUsage ?? (evalCount === undefined ? undefined : body);
}

function repliesIn(given: unknown, log: ImportLog): unknown[] | undefined {
  if (typeof given === 'string') return given ? [{ role: 'assistant', content: given }] : [];
  if (Array.isArray(given)) {
    if (given.some(isMessage)) return given;
    return isFields(fieldsOf(given[0]).message)
      ? repliesIn({ choices: given }, log)
      : blocksAsReply(given);
  }
  if (!isFields(given)) return undefined;
  if (isMessage(given)) return [given];
  const options = given.choices ?? given.candidates ?? given.generations;
  if (Array.isArray(options)) {
    const [first, ...others] = options.flat();
    for (const _ of others) log.count('Alternative replies after the first skipped');
    const { message, delta, content, text } = fieldsOf(first);
    const reply = message ?? delta ?? content ?? text ?? first;
    if (!isFields(reply)) return reply ? [{ role: 'assistant', content: reply }] : [];
    if (reply === first && !isMessage(reply)) return [];
    if (reply === content) return [{ role: 'model', parts: reply.parts ?? [] }];
    return [isMessage(reply) ? reply : { role: 'assistant', content: null, ...reply }];
  }
  const inner = given.message ?? fieldsOf(given.output).message ?? given.output;
  if ([inner].flat().some(isMessage)) return [inner].flat();
  if (given.object === 'response' || given.promptFeedback) return [];
  // Tracers often save a reply without its role.
  const { content, text, tool_calls, toolCalls } = given;
  const hasText = typeof (content ?? text) === 'string' || blocksAsReply(listOf(content));
  if (!hasText && !Array.isArray(tool_calls ?? toolCalls)) return undefined;
  const calls = listOf(toolCalls).map((call) => ({ ...fieldsOf(call), type: 'tool-call' }));
  return [{ role: 'assistant', content: [content || text || [], calls].flat(), tool_calls }];
}

function blocksAsReply(content: readonly unknown[]): unknown[] | undefined {
  const isBlock = (block: unknown): boolean =>
    /^((output_)?text|tool[-_](use|call)|thinking|reasoning)$/.test(kindOf(fieldsOf(block).type));
  return content.some(isBlock) ? [{ role: 'assistant', content }] : undefined;
}
