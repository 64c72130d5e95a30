import type { Message } from '../../../core/message.ts';
import { type Fields, isFields, type Path, scalarText } from '../../values.ts';
import { fieldsOf, kindOf } from '../call-facts.ts';
import type { Entry, ImportLog } from '../importer.ts';
import { aiSdk } from './ai-sdk.ts';
import { splitMessage } from './anthropic-messages.ts';
import { bedrock } from './bedrock.ts';
import { gemini } from './gemini.ts';
import { listOf } from './json.ts';
import { langChain } from './langchain.ts';
import { otel } from './otel.ts';
import { joinParts, type Place, takeCall } from './parts.ts';
import { addToReply, isItem, readItem } from './responses.ts';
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

/** LangChain also takes a message as a role and a text. */
function fromPair(raw: unknown): unknown {
  if (!Array.isArray(raw) || raw.length !== 2 || typeof raw[1] !== 'string') return raw;
  const [role, content] = raw;
  return /^(system|human|user|ai|assistant)$/.test(kindOf(role)) ? { role, content } : raw;
}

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
  const entries: Entry[] = [];
  const open: Place['open'] = [];
  /** The latest reply, while it can still grow, and whether a Responses item is part of it. */
  let reply: Message | undefined;
  let ofItems = false;
  for (const [source, given] of list.entries()) {
    const raw = fromPair(given);
    const fields = fieldsOf(raw);
    const place = { path: [...path, source], log, open };
    const item = isItem(fields);
    const isPiece = item || fields.phase != null;
    const byServer =
      item && (fields.execution === 'server' || kindOf(fields.type).endsWith('_call'));
    const unanswered = open.length;
    const messages = item ? readItem(fields, place.path, log) : readMessage(raw, place);
    const paired = open.length < unanswered;
    for (const message of messages) {
      if (message.role === 'assistant' && reply && (isPiece || ofItems)) {
        addToReply(reply, message);
        ofItems = true;
      } else {
        entries.push({ message, source });
        if (message.role !== 'tool') open.length = 0;
        if (message.role === 'assistant') [reply, ofItems] = [message, isPiece];
        else if (!byServer) reply = undefined;
      }
      open.push(...(message.tool_calls ?? []));
      if (message.role !== 'tool' || paired) continue;
      const name = byServer ? kindOf(fields.type).replace(/_output$/, '') : undefined;
      const id = takeCall(open, message.tool_call_id, name);
      if (item) message.tool_call_id = id;
    }
  }
  return entries;
}

/** The parts of a message that needs more than `splitMessage`. */
function partsOf({ role, content, parts }: Fields): unknown[] | undefined {
  if (Array.isArray(parts) && (!content || parts.some(ownerOf))) return parts;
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

function readMessage(raw: unknown, place: Place): Message[] {
  const { path, log, open } = place;
  if (!isFields(raw)) return splitMessage(raw, path, log);
  const shape = wrapperOf(raw);
  const opened = shape?.unwrap ? shape.unwrap(raw, log, open) : raw;
  if (!opened) return [];
  const { phase, ...given } = opened;
  if (ROLES.has(kindOf(given.role))) given.role = ROLES.get(kindOf(given.role));
  if (given.usage != null) given.usage = asCallUsage(given.usage);
  const parts = partsOf(given);
  const { parts: _parts, content: _content, ...head } = given;
  const messages = parts
    ? joinParts(
        head,
        parts.flatMap((part) => readPart(part, log)),
        place,
      )
    : splitMessage(given, path, log);
  for (const message of messages.filter(({ role }) => role === 'assistant')) {
    if (kindOf(given.model)) message.model = scalarText(given.model);
    if (kindOf(phase)) message.phase = scalarText(phase);
  }
  return messages;
}

function readPart(part: unknown, log: ImportLog): Part[] {
  return ownerOf(part)?.readPart?.(fieldsOf(part), log) ?? [{ kind: 'content', content: part }];
}
