import type { Message, ToolCall } from '../../../core/message.ts';
import { type Fields, type Path, plain, scalarText } from '../../values.ts';
import { fieldsOf, kindOf } from '../call-facts.ts';
import type { ImportLog } from '../importer.ts';
import { splitMessage } from './anthropic-messages.ts';
import { listOf } from './json.ts';
import type { Part } from './shape.ts';

const MADE_UP = 'unnamed_';

/** Where a message is, and the calls before it that still lack a result. */
export interface Place {
  path: Path;
  log: ImportLog;
  open: ToolCall[];
}

type Of<Kind> = Extract<Part, { kind: Kind }>;

/** Makes messages of a message's parts. `head` holds its role and its other fields. */
export function joinParts(head: Fields, parts: readonly Part[], place: Place): Message[] {
  const steps: { role: unknown; parts: Part[] }[] = [{ role: head.role, parts: [] }];
  for (const part of parts) {
    if (part.kind === 'step') steps.push({ role: part.role, parts: [] });
    else steps.at(-1)?.parts.push(part);
  }
  const filled = steps.filter((step) => step.parts.length > 0);
  const { tag, at } = head;
  // Usage and other fields belong to the whole message, so only its last step has them.
  return (filled.length > 0 ? filled : steps.slice(0, 1)).flatMap(({ role, parts }, index, all) =>
    joinStep({ ...(index === all.length - 1 ? head : { tag, at }), role }, parts, place),
  );
}

function joinStep(head: Fields, parts: readonly Part[], { path, log, open }: Place): Message[] {
  const ofKind = <Kind extends Part['kind']>(kind: Kind): Of<Kind>[] =>
    parts.filter((part): part is Of<Kind> => part.kind === kind);
  const given = listOf(head.tool_calls);
  const known = new Set(given.map((call) => scalarText(fieldsOf(call).id)).filter(Boolean));
  const calls = withIds(ofKind('call').filter(({ id }) => !known.has(scalarText(id))));
  const results = ofKind('result').map(({ id, name, text, failed }) => ({
    type: 'tool_result',
    tool_use_id: takeCall(open, scalarText(id ?? head.tool_call_id), scalarText(name)),
    content: text,
    is_error: failed,
  }));
  // Text beside the results of a tool message answers no call.
  const role =
    results.length > 0 && /^(tool|function)$/.test(kindOf(head.role)) ? 'user' : head.role;
  const content = [...ofKind('content').map((part) => part.content), ...results];
  const tool_calls = [...given, ...calls];
  const onlyResults =
    results.length > 0 && tool_calls.length > 0 && content.length === results.length;
  // `splitMessage` makes no reply of a message whose blocks are all results.
  const messages = onlyResults
    ? [
        ...splitMessage({ ...head, content: null, tool_calls }, path, log),
        ...splitMessage({ role, content, tag: head.tag, at: head.at }, path, log),
      ]
    : splitMessage({ ...head, role, content, tool_calls }, path, log);
  const thinking = ofKind('thinking');
  const owner = messages.find((message) => message.role !== 'tool');
  if (thinking[0] && owner) {
    owner.opaque ??= { vendor: thinking[0].vendor, blocks: [] };
    owner.opaque.blocks.push(...thinking.map(({ block }) => plain(block)));
  } else if (thinking[0]) log.count('Reasoning beside tool results left out');
  return messages;
}

/**
 * Results without ids answer in order, which is enough for calls to one tool. Calls to several get
 * ids, the same wherever the reply is repeated, so that each result can find its call by name.
 */
function withIds(calls: readonly Of<'call'>[]): Fields[] {
  const several = new Set(calls.map(({ name }) => name)).size > 1;
  return calls.map(({ id, name, input }, index) => ({
    id: scalarText(id) || (several ? `${MADE_UP}${index}` : ''),
    name,
    input,
  }));
}

/** The id of the call that a result answers, which is then no longer open. */
export function takeCall(open: ToolCall[], id: string | undefined, name?: string): string {
  const byId = id ? open.findIndex((call) => call.id === id) : -1;
  const mayAnswer = (call: ToolCall): boolean =>
    (!name || call.function.name === name) && (!id || !call.id || call.id.startsWith(MADE_UP));
  const index = byId >= 0 ? byId : open.findIndex(mayAnswer);
  return (index >= 0 ? open.splice(index, 1)[0]?.id : id) ?? '';
}
