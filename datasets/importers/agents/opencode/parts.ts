import type { Message } from '../../../../core/message.ts';
import { toolCall } from '../../../../models/backend.ts';
import { type Fields, plain, scalarText } from '../../../values.ts';
import { fieldsOf, kindOf } from '../../call-facts.ts';
import type { ImportLog } from '../../importer.ts';
import { contentText } from '../../shapes/content.ts';
import { nameOf, recordsOf, tokensOf } from '../fields.ts';

/** Parts that are read for something other than their text. */
const STRUCTURE = ['tool', 'reasoning', 'step-start', 'step-finish', 'compaction'];
const BOOKKEEPING = ['patch', 'snapshot', 'agent', 'retry'];
/** OpenCode sends these files as text parts, which stand beside them. */
const INLINED = ['text/plain', 'application/x-directory'];

export const ofType = (parts: readonly Fields[], type: string): Fields[] =>
  parts.filter((part) => kindOf(part.type) === type);

/** A message's parts, call by call. Older versions keep all the calls of a turn in one message. */
export function stepsOf(parts: readonly Fields[]): Fields[][] {
  const steps: Fields[][] = [[]];
  for (const part of parts) {
    const step = steps.at(-1) as Fields[];
    const type = kindOf(part.type);
    const finished = ofType(step, 'step-finish').length > 0;
    const started = finished || ofType(step, 'step-start').length > 0;
    const opens = type === 'step-start' ? started : finished && /^(text|step-finish)$/.test(type);
    if (opens) steps.push([part]);
    else step.push(part);
  }
  return steps;
}

const mediaOf = ({ mime }: Fields): Fields => ({
  type: kindOf(mime).startsWith('image/') ? 'image' : 'file',
});

/** The text that the model is sent for these parts. */
export function textOfParts(parts: readonly Fields[], log: ImportLog): string | null {
  const blocks = parts.flatMap((part): unknown[] => {
    const type = kindOf(part.type);
    if (STRUCTURE.includes(type)) return [];
    if (type === 'subtask') return ['The following tool was executed by the user'];
    if (type === 'file') return INLINED.includes(kindOf(part.mime)) ? [] : [mediaOf(part)];
    if (type === 'text' && part.ignored !== true) return [{ type, text: part.text }];
    if (type === 'text' || BOOKKEEPING.includes(type)) {
      log.count('Parts that the model is not sent skipped');
    } else log.count(`Parts of type ${type || 'none'} skipped`);
    return [];
  });
  return contentText(blocks, log);
}

export interface Result {
  message: Message;
  ended: unknown;
  /** When OpenCode stopped sending it, in Unix milliseconds, or 0. */
  pruned: number;
}

/** One call's reply, and the results of the tools that it called. */
export function readStep(
  parts: readonly Fields[],
  log: ImportLog,
): { reply: Message; results: Result[] } {
  const reply: Message = { role: 'assistant', content: textOfParts(parts, log) };
  const tools = ofType(parts, 'tool').filter(({ tool }) => {
    if (!nameOf(tool)) log.count('Tool calls without a name skipped');
    return nameOf(tool);
  });
  const idOf = (part: Fields): string => nameOf(part.callID) ?? `call_${tools.indexOf(part)}`;
  if (tools.length > 0) {
    reply.tool_calls = tools.map((part) =>
      toolCall(
        idOf(part),
        nameOf(part.tool) ?? '',
        JSON.stringify(fieldsOf(part.state).input ?? {}),
      ),
    );
  }
  const blocks = ofType(parts, 'reasoning').map(({ type, text }) => ({ type, text }));
  if (blocks.length > 0) reply.opaque = { vendor: 'opencode', blocks: plain(blocks) };
  const results = tools.map((part): Result => {
    const state = fieldsOf(part.state);
    const { end, compacted } = fieldsOf(state.time);
    if (part.tool === 'task') log.count('Sub-agents whose calls are in an export of their own');
    const content = outputOf(state, log);
    const message: Message = { role: 'tool', content, tool_call_id: idOf(part) };
    return { message, ended: end, pruned: tokensOf(compacted) || 0 };
  });
  return { reply, results };
}

function outputOf(state: Fields, log: ImportLog): string {
  if (kindOf(state.status) === 'completed') {
    const media = recordsOf(state.attachments, log).map(mediaOf);
    return contentText([state.output ?? '', ...media], log) ?? '';
  }
  log.count('Failed tool results kept without their is_error flag');
  const { interrupted, output } = fieldsOf(state.metadata);
  const partial = interrupted === true ? scalarText(output) : undefined;
  return partial ?? contentText(state.error, log) ?? '[Tool execution was interrupted]';
}
