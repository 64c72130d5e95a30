import { z } from 'zod';
import type { Message } from '../../core/message.ts';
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
