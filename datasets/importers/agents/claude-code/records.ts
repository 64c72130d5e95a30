import { type Fields, isFields } from '../../../values.ts';
import { fieldsOf, kindOf } from '../../call-facts.ts';

/** One record of the log, and its place in the file and in the tree. */
export interface Line {
  record: Fields;
  index: number;
  thread: Thread;
  /** The nearest earlier line that it descends from, bookkeeping aside. */
  parent?: Line;
  /** The log wrote it before its parent, or after its child, so its links prove nothing. */
  misplaced?: boolean;
}

/** One context: the main conversation's, or a sub-agent's. */
export interface Thread {
  /** The client's id for the sub-agent. */
  agent?: string;
  lines: Line[];
  partial?: boolean;
  /** Read from progress reports. */
  excerpt?: boolean;
}

export const isSet = (value: unknown): boolean => kindOf(value) === 'true';

export function isSpoken({ type, message }: Fields): boolean {
  return isFields(message) && ['user', 'assistant'].includes(kindOf(type));
}

export const isReply = (record: Fields): boolean =>
  isSpoken(record) && kindOf(record.type) === 'assistant';

/** A user's record that holds no tool result. */
export function isPrompt(record: Fields): boolean {
  if (!isSpoken(record) || isReply(record)) return false;
  const blocks = [fieldsOf(record.message).content].flat();
  return !blocks.some((block) => fieldsOf(block).type === 'tool_result');
}

export const isBoundary = ({ subtype }: Fields): boolean =>
  subtype === 'compact_boundary' || subtype === 'microcompact_boundary';
