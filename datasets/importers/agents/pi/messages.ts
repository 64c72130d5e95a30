import type { Message, Tool } from '../../../../core/message.ts';
import { toolCall } from '../../../../models/backend.ts';
import { type Fields, isFields, type Path, plain, scalarText } from '../../../values.ts';
import { fieldsOf, kindOf } from '../../call-facts.ts';
import type { ImportLog } from '../../importer.ts';
import { contentText } from '../../shapes/content.ts';
import { readOpenAiMessage } from '../../shapes/openai-chat.ts';

export function readMessage(role: string, raw: Fields, path: Path, log: ImportLog): Message[] {
  switch (role) {
    case 'system':
      return [{ role, content: promptOf(raw, log) }];
    case 'assistant':
      return [readReply(raw, path, log)];
    case 'toolresult': {
      if (raw.isError === true) log.count('Failed tool results kept without their is_error flag');
      const tool_call_id = scalarText(raw.toolCallId) ?? '';
      return [{ role: 'tool', content: contentText(raw.content, log) ?? '', tool_call_id }];
    }
    case 'bashexecution':
      return readCommand(raw, path, log);
    case 'custom':
    case 'custom_message':
    case 'hookmessage':
    case 'branch_summary':
    case 'branchsummary':
      log.count('Extension messages and branch summaries kept as user messages');
      return [{ role: 'user', content: contentText(raw.content ?? raw.summary, log) }];
    default:
      return [readOpenAiMessage({ role: raw.role, content: raw.content }, path, log)];
  }
}

function readReply(raw: Fields, path: Path, log: ImportLog): Message {
  const blocks: unknown[] = [raw.content ?? []].flat();
  const ofType = (type: string): unknown[] =>
    blocks.filter((block) => kindOf(fieldsOf(block).type) === type);
  const tool_calls = ofType('toolcall');
  const thinking = ofType('thinking');
  const content = blocks.filter((block) => ![...tool_calls, ...thinking].includes(block));
  const reply = readOpenAiMessage({ role: 'assistant', content, tool_calls }, path, log);
  if (['aborted', 'error'].includes(kindOf(raw.stopReason))) {
    log.count('Aborted or failed replies read as far as they got');
  }
  if (thinking.length > 0) {
    reply.opaque = { vendor: scalarText(raw.provider) ?? 'pi', blocks: plain(thinking) };
  }
  return reply;
}

/** A command that the user ran. Its output is tool output, which needs a call to belong to. */
function readCommand(raw: Fields, path: Path, log: ImportLog): Message[] {
  if (raw.excludeFromContext === true) {
    log.count('Commands that the user hid from the model skipped');
    return [];
  }
  log.count('Commands that the user ran made a bash call and its result');
  const input = JSON.stringify({ command: raw.command });
  const call = toolCall(`command_${String(path[0])}`, 'bash', input);
  return [
    { role: 'assistant', content: null, tool_calls: [call] },
    { role: 'tool', content: scalarText(raw.output) ?? '', tool_call_id: call.id },
  ];
}

/** The first system message holds every section of the prompt, and a later one those that changed. */
export function promptOf({ content, sections }: Fields, log: ImportLog): string {
  const texts = Object.entries(fieldsOf(sections)).map(([name, text]) =>
    text === null ? `Removed system prompt section "${name}".` : scalarText(text),
  );
  return [contentText(content, log), ...texts].filter(Boolean).join('\n\n');
}

export function toolsOf({ toolsAdded }: Fields): Tool[] {
  return [toolsAdded].flat().flatMap((tool): Tool[] => {
    const { name, description, parameters } = fieldsOf(tool);
    if (typeof name !== 'string' || !name.trim()) return [];
    const given = {
      name,
      ...(typeof description === 'string' && { description }),
      ...(isFields(parameters) && { parameters: plain(parameters) }),
    };
    return [{ type: 'function', function: given }];
  });
}
