import { isFields } from '../../../values.ts';
import { fieldsOf, kindOf } from '../../call-facts.ts';
import type { Importer } from '../../importer.ts';
import { readSession } from './session.ts';

/** Sessions of the pi coding agent: a list of records, or in newer versions a tree of them. */
export const pi: Importer = {
  name: 'pi',
  detect: (value) => [value].flat().some(isOwnLine),
  read: (value, log) => [readSession([value].flat().map(fieldsOf), log)],
  slim,
};

function isOwnLine(line: unknown): boolean {
  const { type, message } = fieldsOf(line);
  return isFields(message) && 'role' in message && kindOf(type) === 'message';
}

/** The bulk is in images, and in what a tool keeps for the screen. */
function slim(line: unknown): unknown {
  if (!isOwnLine(line)) return line;
  const message = fieldsOf(fieldsOf(line).message);
  if (message.role === 'toolResult' && message.details) message.details = undefined;
  for (const block of [message.content].flat().filter(isFields))
    if (block.type === 'image' && 'mimeType' in block && block.data) block.data = '';
  return line;
}
