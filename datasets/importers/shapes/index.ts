import type { Message, ToolCall } from '../../../core/message.ts';
import { callIds } from '../../origins.ts';
import { type Fields, isFields, type Path, scalarText } from '../../values.ts';
import { fieldsOf, kindOf } from '../call-facts.ts';
import type { Entry, ImportLog } from '../importer.ts';
import { aiSdk } from './ai-sdk.ts';
import { splitMessage } from './anthropic-messages.ts';
import { bedrock } from './bedrock.ts';
import { gemini } from './gemini.ts';
import { listOf } from './json.ts';
import { fromPair, langChain, withChunksJoined } from './langchain.ts';
import { otel } from './otel.ts';
import { type Named, takeCall } from './pairing.ts';
import { joinParts } from './parts.ts';
import { addToReply, isItem, readItem, serverToolOf } from './responses.ts';
import type { Part, Shape } from './shape.ts';
import { shareGpt } from './sharegpt.ts';
import { asCallUsage } from './usage.ts';

/** The first that knows a message or a part reads it. What none knows is OpenAI's or Anthropic's. */
const SHAPES: readonly Shape[] = [langChain, shareGpt, aiSdk, gemini, bedrock, otel];
const RESPONSES = 'OpenAI Responses';
export const SHAPE_NAMES = [...SHAPES.map(({ name }) => name), RESPONSES];

const ROLES = new Map([
  ['human', 'user'],
  ['ai', 'assistant'],
  ['model', 'assistant'],
]);
/** They label a message, and are no part of what it says. */
const LABELS = ['id', 'type', 'status', 'stop_reason', 'stop_sequence', 'finish_reason'];

const wrapperOf = (raw: Fields): Shape | undefined => SHAPES.find(({ wraps }) => wraps?.(raw));
const ownerOf = (part: unknown): Shape | undefined =>
  isFields(part) ? SHAPES.find(({ owns }) => owns?.(part)) : undefined;

export function isMessage(given: unknown): boolean {
  const raw = fromPair(given);
  return isFields(raw) && ('role' in raw || isItem(raw) || wrapperOf(raw) !== undefined);
}

/** The name of a message's shape, unless it reads as OpenAI's chat or Anthropic's. */
export function shapeOf(raw: unknown): string | undefined {
  if (!isFields(raw)) return undefined;
  if (isItem(raw)) return RESPONSES;
  const shape = wrapperOf(raw) ?? partsOf(raw)?.map(ownerOf).find(Boolean);
  return shape?.name ?? (!('content' in raw) && Array.isArray(raw.parts) ? aiSdk.name : undefined);
}

/** Reads messages in any mix of shapes. The items of one Responses reply become one message. */
export function readMessages(list: readonly unknown[], path: Path, log: ImportLog): Entry[] {
  const shapes = new Set(list.map(shapeOf));
  const entries: Entry[] = [];
  let open: ToolCall[] = [];
  /** The latest reply, while it can still grow, and whether it is known to come in pieces. */
  let reply: { message: Message; inPieces: boolean } | undefined;
  for (const [source, given] of withChunksJoined(list)) {
    const raw = shapes.has(aiSdk.name) ? withTime(given) : fromPair(given);
    const fields = fieldsOf(raw);
    const at = [...path, source];
    // Among items, one of a type that came later is an item too.
    const item = isItem(fields) || (shapes.has(RESPONSES) && 'type' in fields && !isMessage(raw));
    const isPiece = item || kindOf(fields.phase) !== '';
    const serverTool = item ? serverToolOf(fields) : undefined;
    const read: Named[] = item ? readItem(fields, at, log) : readMessage(raw, at, log, open);
    for (const { name = serverTool, ...message } of read) {
      if (message.role === 'tool') {
        message.tool_call_id = takeCall(open, message.tool_call_id, name);
        if (!serverTool) reply = undefined;
      } else if (message.role === 'assistant' && reply && (isPiece || reply.inPieces)) {
        addToReply(reply.message, message);
        reply.inPieces = true;
        open.push(...(message.tool_calls ?? []));
        continue;
      } else {
        open = [...(message.tool_calls ?? [])];
        reply = message.role === 'assistant' ? { message, inPieces: isPiece } : undefined;
      }
      entries.push({ message, source });
    }
  }
  return entries;
}

function withTime(raw: unknown): unknown {
  if (!isFields(raw) || raw.at != null) return raw;
  const { createdAt: at, ...rest } = raw;
  return { ...rest, at };
}

/** The parts of a message that needs more than `splitMessage`. */
function partsOf({ role, content, parts }: Fields): unknown[] | undefined {
  if (Array.isArray(parts) && (!content || parts.some(ownerOf))) {
    // Where both hold text, it is the same text.
    const hasText = parts
      .map(fieldsOf)
      .some((part) => (part.type ? part.type === 'text' : part.text));
    return hasText ? parts : [parts, content || []].flat();
  }
  const blocks = isFields(content) ? [content] : listOf(content);
  // What a tool returned may look like a part of any shape.
  const isOwn = /^(tool|function)$/.test(kindOf(role)) ? isResult : ownerOf;
  return blocks.some((block) => isOwn(block)) ? blocks : undefined;
}

function isResult(part: unknown): boolean {
  const { type, toolResult, functionResponse, function_response } = fieldsOf(part);
  if (toolResult || functionResponse || function_response) return ownerOf(part) !== undefined;
  return /^(tool-(result|error|approval-response)|tool_call_response)$/.test(kindOf(type));
}

function readMessage(raw: unknown, path: Path, log: ImportLog, open: readonly ToolCall[]): Named[] {
  if (!isFields(raw)) return splitMessage(raw, path, log);
  const shape = wrapperOf(raw);
  const opened = shape?.unwrap ? shape.unwrap(raw, log, open) : raw;
  if (!opened) return [];
  const { phase, callId, parts: _parts, ...given } = opened;
  const parts = partsOf(opened);
  if (parts || 'parts' in opened || given.type === 'message')
    for (const key of LABELS) delete given[key];
  if (!parts && !isCopy(opened)) given.parts = opened.parts;
  given.role = ROLES.get(kindOf(given.role)) ?? given.role;
  given.usage = asCallUsage(given.usage);
  const messages = parts
    ? joinParts(
        given,
        parts.flatMap((part) => readPart(part, log)),
        path,
        log,
      )
    : splitMessage(given, path, log);
  for (const message of messages.filter(({ role }) => role === 'assistant')) {
    if (kindOf(given.model)) message.model = scalarText(given.model);
    if (kindOf(phase)) message.phase = scalarText(phase);
    if (shape === langChain && typeof callId === 'string' && message.usage)
      callIds.set(message.usage, callId);
  }
  return messages;
}

/** Version 4 of the AI SDK keeps a message's text in `content` and again in `parts`. */
function isCopy({ content, parts }: Fields): boolean {
  return (
    listOf(parts)
      .map((part) => scalarText(fieldsOf(part).text))
      .join('') === content
  );
}

function readPart(part: unknown, log: ImportLog): Part[] {
  return ownerOf(part)?.readPart?.(fieldsOf(part), log) ?? [{ kind: 'content', content: part }];
}
