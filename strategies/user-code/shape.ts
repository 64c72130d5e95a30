import { z } from 'zod';
import type { Message, Tag } from '../../core/message.ts';
import { Halt } from '../halt.ts';

/** The form in which the user's code sees messages. */
export interface Shape {
  /** Each group of ours is one message of theirs. */
  group(messages: readonly Message[]): Message[][];
  write(group: readonly Message[]): unknown;
  /** Repairs nothing: what a vendor would refuse must reach the validity check. */
  read(given: unknown, place: string): Message[];
  /** The code sees neither our own fields nor the history. */
  hidesOurs?: boolean;
  /** Where the code takes tags beside the messages, and no history. */
  tags?(groups: readonly Message[][]): Tag[];
}

export const textPart = z.object({ type: z.literal('text'), text: z.string() });

export const textOrParts = z
  .union([z.string(), z.array(textPart)], 'give text, or a list of text parts')
  .transform((given) => (Array.isArray(given) ? given.map(({ text }) => text).join('\n') : given));

export function parseMessage<Schema extends z.ZodType>(
  schema: Schema,
  given: unknown,
  place: string,
): z.output<Schema> {
  const { data, error } = schema.safeParse(given);
  const issue = error?.issues[0];
  if (!issue) return data as z.output<Schema>;
  const shown = String(JSON.stringify(given)).replace(/(?<=^.{60}).+/su, '…');
  const cause =
    issue.path.length > 0
      ? `has a wrong \`${z.core.toDotPath(issue.path)}\` (${issue.message})`
      : `is ${shown}, not a message`;
  throw new Halt('invalid', `${place} ${cause}`);
}
