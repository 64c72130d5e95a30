import { z } from 'zod';
import { InputError, messageOf } from '../../core/errors.ts';
import type { Message } from '../../core/message.ts';
import { Halt } from '../halt.ts';
import { restore } from '../peers/restore.ts';
import { memoOf, type Step, type Strategy } from '../strategy.ts';
import { bareAddress, nameOfAddress } from './address.ts';
import { wireShape, withOurs } from './openai-shape.ts';
import { post } from './post.ts';

/** More than a function gets, since the time of any model that the server calls is in it. */
const DEFAULT_SECONDS = 30;

const replySchema = z.object({
  messages: z.array(z.unknown()),
  state: z.record(z.string(), z.unknown()).nullish(),
  persists: z.boolean().nullish(),
});
type Reply = z.infer<typeof replySchema>;

/** Sent before the run. Its reply shows that the server is there, and whether it persists. */
const GREETING = {
  messages: [
    { role: 'system', content: 'You are a helpful assistant.' },
    { role: 'user', content: 'Hello.' },
  ],
  window: 1_000_000,
  state: {},
};

async function ask(url: URL, body: object, seconds: number): Promise<Reply> {
  const { status, text } = await post(url, body, seconds);
  // A server's error page may quote the address that it was called at.
  const isQuotable = text.trim() && !(url.username || url.password || url.search);
  const quote = isQuotable ? `: ${JSON.stringify(text.trim().slice(0, 200))}` : '';
  if (status >= 300 && status < 400)
    throw new Halt('error', `it answered with a redirect (${status}), which is not followed`);
  if (status >= 400) throw new Halt('error', `it answered with status ${status}${quote}`);
  let given: unknown;
  try {
    given = JSON.parse(text);
  } catch {
    throw new Halt('invalid', `its reply is not JSON${quote}`);
  }
  const { data, error } = replySchema.safeParse(given);
  if (data) return data;
  const [field = 'messages'] = error.issues[0]?.path ?? [];
  throw new Halt('invalid', `its reply has no valid \`${String(field)}\`${quote}`);
}

/** A strategy behind an HTTP address. The server need remember nothing: its state travels. */
export async function httpStep(
  url: URL,
  { place, timeout = DEFAULT_SECONDS }: { place: string; timeout?: number },
): Promise<Step> {
  const first = await ask(url, GREETING, timeout).catch((error: unknown) => {
    throw new InputError({
      place,
      cause: `${bareAddress(url.href)} cannot be used: ${messageOf(error)}.`,
      remedy:
        'Start a server there that answers a POST of { messages, window, state } with { messages }.',
    });
  });
  const persists = first.persists === true;

  // One call at a time, so that none is timed while it waits behind another.
  let queue: Promise<unknown> = Promise.resolve();
  let ended: string | undefined;
  const inTurn = (body: object): Promise<Reply> => {
    const reply = queue.then(() => {
      if (ended) throw new Halt('error', `not run, since earlier ${ended}`, { fatal: true });
      return ask(url, body, timeout);
    });
    queue = reply.catch((error: Halt) => {
      if (error.fatal) ended ??= error.message;
    });
    return reply;
  };

  const strategy: Strategy = async (messages, context) => {
    const reply = await inTurn({
      messages: messages.map((message) => wireShape.write([message])),
      window: context.window,
      state: context.state.kept ?? {},
    });
    if ((reply.persists ?? persists) !== persists)
      throw new Halt('invalid', 'its `persists` has changed, and must be the same in every reply');
    context.state.kept = reply.state ?? context.state.kept;
    const read = reply.messages.flatMap((item, index) =>
      wireShape.read(item, `message ${index} of its output`),
    );
    // What it writes again is the same object again, whose tokens are counted already.
    const memo = memoOf(context, { written: [] as Message[] });
    const output = withOurs(restore(read, messages), [...messages, ...memo.written]);
    const given = new Set(messages);
    memo.written = output.filter((message) => !given.has(message));
    return output;
  };
  return { name: nameOfAddress(url.href), strategy: Object.assign(strategy, { persists }) };
}
