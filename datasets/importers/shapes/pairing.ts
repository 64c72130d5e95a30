import type { Message, ToolCall } from '../../../core/message.ts';
import { type Fields, scalarText } from '../../values.ts';

const MADE_UP = 'unnamed_';

/** A result may name its tool, which finds its call where the ids do not. */
export type Named = Message & { name?: string };

/**
 * Results without ids answer in order, which is enough for calls to one tool. Calls to several get
 * ids, the same wherever the reply is repeated, so that each result can find its call by name.
 */
export function withIds(calls: readonly Fields[]): Fields[] {
  const several = new Set(calls.map(({ name }) => name)).size > 1;
  return calls.map(({ id, name, input }, index) => ({
    id: scalarText(id) || (several ? `${MADE_UP}${index}` : ''),
    name,
    input,
  }));
}

/** Takes the call that a result answers out of `open`, and gives the id that the result should have. */
export function takeCall(open: ToolCall[], id = '', name?: string): string {
  const mayAnswer = (call: ToolCall): boolean =>
    (!name || call.function.name === name) && (!id || !call.id || call.id.startsWith(MADE_UP));
  const byId = id ? open.findIndex((call) => call.id === id) : -1;
  const index = byId >= 0 ? byId : open.findIndex(mayAnswer);
  return index >= 0 ? (open.splice(index, 1)[0]?.id ?? id) : id;
}
