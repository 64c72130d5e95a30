import type { Message } from '../../../core/message.ts';
import { type Fields, type Path, plain, scalarText } from '../../values.ts';
import { fieldsOf, kindOf } from '../call-facts.ts';
import type { ImportLog } from '../importer.ts';
import { splitMessage } from './anthropic-messages.ts';
import { listOf } from './json.ts';
import { readOpenAiMessage } from './openai-chat.ts';
import { type Named, withIds } from './pairing.ts';
import type { Part } from './shape.ts';

type Of<Kind> = Extract<Part, { kind: Kind }>;

/** Makes messages of a message's parts. `head` holds its role and its other fields. */
export function joinParts(
  head: Fields,
  parts: readonly Part[],
  path: Path,
  log: ImportLog,
): Named[] {
  const steps: { role: unknown; parts: Part[] }[] = [{ role: head.role, parts: [] }];
  for (const part of parts) {
    if (part.kind === 'step') steps.push({ role: part.role, parts: [] });
    else steps.at(-1)?.parts.push(part);
  }
  const filled = steps.filter((step) => step.parts.length > 0);
  const marks = { tag: head.tag, at: head.at };
  // The other fields are read once, with the last step.
  return (filled.length > 0 ? filled : steps.slice(0, 1)).flatMap(({ role, parts }, index, all) =>
    joinStep({ ...(index === all.length - 1 ? head : marks), role }, parts, path, log),
  );
}

function joinStep(head: Fields, parts: readonly Part[], path: Path, log: ImportLog): Named[] {
  const ofKind = <Kind extends Part['kind']>(kind: Kind): Of<Kind>[] =>
    parts.filter((part): part is Of<Kind> => part.kind === kind);
  const given = listOf(head.tool_calls);
  const known = new Set(given.map((call) => scalarText(fieldsOf(call).id)).filter(Boolean));
  const calls = [
    ...given,
    ...withIds(ofKind('call').filter(({ id }) => !known.has(scalarText(id)))),
  ];
  const content = ofKind('content').map((part) => part.content);
  const thinking = ofKind('thinking');
  const results = ofKind('result');
  const isTool = /^(tool|function)$/.test(kindOf(head.role));
  const hasRest = content.length + calls.length + thinking.length > 0;
  // Text beside the results of a tool message answers no call.
  const role = isTool && results.length > 0 ? 'user' : head.role;
  const rest =
    hasRest || (results.length === 0 && !isTool)
      ? splitMessage({ ...head, role, content, tool_calls: calls }, path, log)
      : [];
  const owner = rest.find((message) => message.role !== 'tool');
  if (thinking[0] && owner) {
    owner.opaque ??= { vendor: thinking[0].vendor, blocks: [] };
    owner.opaque.blocks.push(...thinking.map(({ block }) => plain(block)));
  } else if (thinking[0]) log.count('Reasoning in tool messages left out');

  const answers = results.map(({ id, name, text, failed }, index): Named => {
    if (failed) log.count('Failed tool results kept without their is_error flag');
    const fields = rest[0] || index > 0 ? marksOf(rest[0], head) : head;
    const result = {
      ...fields,
      role: 'tool',
      content: text,
      tool_call_id: id ?? head.tool_call_id,
    };
    return { ...readOpenAiMessage(result, path, log), name: scalarText(name) };
  });
  // Results go directly after their calls, whatever the order of the parts.
  return calls.length > 0 ? [...rest, ...answers] : [...answers, ...rest];
}

function marksOf(read: Message | undefined, head: Fields): Fields {
  const { tag, at } = read ?? head;
  return { tag, at };
}
