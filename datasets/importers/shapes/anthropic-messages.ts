import type { Message } from '../../../core/message.ts';
import { type Fields, isFields, type Path, plain, scalarText } from '../../values.ts';
import type { Entry, ImportLog } from '../importer.ts';
import { repairHistory } from '../repair.ts';
import { contentText } from './content.ts';
import { readOpenAiMessage } from './openai-chat.ts';

const OWN_BLOCKS = /tool_use$|tool_result$|thinking$|^image$|^document$/;

/** Converts Anthropic messages to a valid history in our shape. */
export function fromAnthropic(system: unknown, messages: unknown[], log: ImportLog): Entry[] {
  const entries: Entry[] = messages.flatMap((raw, source) =>
    splitMessage(raw, [source], log).map((message) => ({ message, source })),
  );
  const content = contentText(system, log);
  if (content) entries.unshift({ message: { role: 'system', content }, source: null });
  return repairHistory(entries, log);
}

export function isAnthropic(wrapper: Fields, messages: readonly unknown[]): boolean {
  if (wrapper.system != null) return true;
  if ([wrapper.tools].flat().some((tool) => isFields(tool) && 'input_schema' in tool)) return true;
  return messages
    .flatMap((message) => (isFields(message) ? message.content : []))
    .some((block) => isFields(block) && OWN_BLOCKS.test(scalarText(block.type) ?? ''));
}

/** Takes out the blocks that only Anthropic has; what remains reads as an OpenAI message. */
export function splitMessage(raw: unknown, path: Path, log: ImportLog): Message[] {
  if (!isFields(raw) || typeof raw.content !== 'object') return [readOpenAiMessage(raw, path, log)];
  const blocks: unknown[] = [raw.content ?? []].flat();
  const ofType = (...types: string[]): Fields[] =>
    blocks.filter(isFields).filter(({ type }) => types.some((name) => name === type));
  const calls = ofType('tool_use');
  const results = ofType('tool_result');
  const thinking = ofType('thinking', 'redacted_thinking');
  const taken = new Set<unknown>([...calls, ...results, ...thinking]);
  if (taken.size === 0) return [readOpenAiMessage(raw, path, log)];

  const content = blocks.filter((block) => !taken.has(block));
  const tool_calls = [raw.tool_calls ?? [], calls].flat();
  const rest = readOpenAiMessage({ ...raw, content, tool_calls }, path, log);
  if (thinking.length > 0) rest.opaque = { vendor: 'anthropic', blocks: plain(thinking) };
  const marks = { ...(rest.tag && { tag: rest.tag }), ...(rest.at && { at: rest.at }) };
  const answers = results.map((block): Message => {
    if (block.is_error === true) log.count('Failed tool results kept without their is_error flag');
    const tool_call_id = scalarText(block.tool_use_id) ?? '';
    return { role: 'tool', content: contentText(block.content, log) ?? '', tool_call_id, ...marks };
  });
  if (results.length === blocks.length) return answers;
  // Results go directly after their calls, whatever the order of the blocks.
  return calls.length > 0 ? [rest, ...answers] : [...answers, rest];
}
