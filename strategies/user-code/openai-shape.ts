import { z } from 'zod';
import type { Message } from '../../core/message.ts';
import { restore } from '../peers/restore.ts';
import { parseMessage, type Shape, textOrParts } from './shape.ts';

const message = z.object({
  role: z.enum(['system', 'developer', 'user', 'assistant', 'tool']),
  content: textOrParts.nullish(),
  tool_calls: z
    .array(
      z.object({
        id: z.string(),
        type: z.literal('function').default('function'),
        function: z.object({ name: z.string(), arguments: z.string() }),
      }),
    )
    .nullish(),
  tool_call_id: z.string().nullish(),
  tag: z.enum(['preserve', 'expirable']).nullish(),
  at: z.string().nullish(),
  opaque: z
    .object({ vendor: z.string(), blocks: z.array(z.unknown()), binding: z.string().optional() })
    .nullish(),
});

/** Our own shape. Content may come back as text parts. */
export const openAiShape: Shape = {
  group: (messages) => messages.map((one) => [one]),
  write: ([one]) => one,
  read(given, place): Message[] {
    const { role, content = null, ...rest } = parseMessage(message, given, place);
    const present = Object.fromEntries(Object.entries(rest).filter(([, value]) => value != null));
    return [{ role: role === 'developer' ? 'system' : role, content, ...present }];
  },
};

const wireOf = ({ role, content, tool_calls, tool_call_id }: Message): Message => ({
  role,
  content,
  ...(tool_calls && { tool_calls }),
  ...(tool_call_id !== undefined && { tool_call_id }),
});

/** OpenAI's fields alone, so that the code can pass its messages to any library. */
export const wireShape: Shape = {
  ...openAiShape,
  write: ([one]) => wireOf(one as Message),
  hidesOurs: true,
};

/** Gives back our own message for each that the code rebuilt, but left saying the same. */
export function withOurs(output: readonly Message[], input: readonly Message[]): Message[] {
  const [given, kept] = [new Set(input), new Set(output)];
  const restored = restore(
    output.filter((one) => !given.has(one)),
    input.filter((one) => !kept.has(one)),
  );
  let next = 0;
  return output.map((one) => (given.has(one) ? one : (restored[next++] as Message)));
}
