import { createHash } from 'node:crypto';
import { z } from 'zod';
import { InputError } from '../core/errors.ts';
import { type Message, PLACE, textOf } from '../core/message.ts';
import { systemLength } from '../strategies/cuts.ts';
import type { Conversation } from './conversation.ts';
import type { Counter } from './counter.ts';
import type { Report } from './types.ts';

const VERSION = 1;

/** A place in the history, or else -1 less an index in `written`. */
const references = z.array(z.int());
const count = z.number().nullable();

const schema = z.object({
  version: z.literal(VERSION),
  preset: z.string(),
  /** A digest of each message of the history, and its count where it has been counted. */
  history: z.array(z.string()),
  tokens: z.array(count),
  /** How many of them are the system prompt. */
  opening: z.int(),
  written: z.array(
    z.object({
      message: z.looseObject({ role: z.string(), content: z.string().nullable() }),
      place: z.int().optional(),
      tokens: count,
    }),
  ),
  stored: references,
  strategies: z.array(z.record(z.string(), z.unknown())),
  last: z
    .object({
      request: references,
      after: z.int(),
      isFinal: z.boolean(),
      tools: z.string(),
      media: z.record(z.string(), z.string()),
    })
    .optional(),
  restarted: z.enum(['edited', 'rewound', 'other_preset']).nullable(),
  unbound: z.array(z.int()),
});
export type SavedState = z.infer<typeof schema>;

/** The last request, and how long the history was then. A retry gets a final one again. */
export interface LastCall {
  request: readonly Message[];
  after: number;
  isFinal: boolean;
  /** Digests of what the cache depends on and no strategy sees: the tools, and by place the images. */
  tools: string;
  media: Record<string, string>;
}

export interface Progress {
  conversation: Conversation;
  last?: LastCall;
  /** Set until a call has reported it. */
  restarted: Report['restarted'];
  /** The places of replies whose reasoning no longer follows what it was signed for. */
  unbound: Set<number>;
}

export const digest = (value: unknown): string =>
  createHash('sha256').update(JSON.stringify(value)).digest('base64url').slice(0, 12);

const digests = new WeakMap<Message, string>();

export function digestOf(message: Message): string {
  const { role, content, tool_calls, tool_call_id, attached, tag } = message;
  if (!digests.has(message))
    digests.set(message, digest([role, content, tool_calls, tool_call_id, attached, tag]));
  return digests.get(message) as string;
}

export function readState(state: unknown): SavedState {
  const { data, error } = schema.safeParse(state);
  const refuse = (cause: string, remedy: string): InputError =>
    new InputError({ place: 'state:', cause, remedy });
  if (Object(state).version > VERSION)
    throw refuse('a newer release wrote this.', 'Upgrade context-evals, or leave it out.');
  const exists = (at: number): boolean =>
    (at < 0 ? data?.written[-1 - at] : data?.history[at]) !== undefined;
  if (data && [...data.stored, ...(data.last?.request ?? [])].every(exists)) return data;
  const where = error?.issues[0]?.path.join('.');
  throw refuse(
    `this is not a context's state${where ? ` (at ${where})` : ''}.`,
    'Pass what `context.state` gave, parsed from JSON, or leave it out to start afresh.',
  );
}

/** A user's strategy may keep maps and sets, which JSON would empty without a word. */
function replacer(this: Record<string, unknown>, key: string, value: unknown): unknown {
  const given = this[key];
  if (given instanceof Map) return { $map: [...given] };
  if (given instanceof Set) return { $set: [...given] };
  const kind = typeof given === 'function' || (typeof given === 'object' && given?.constructor);
  if (!kind || kind === Object || kind === Array) return value;
  throw new InputError({
    place: `context.state.${key}:`,
    cause: 'a function or an instance of a class cannot be saved as JSON.',
    remedy: "Keep plain objects, arrays, maps and sets in a strategy's state.",
  });
}

export const revived = (strategies: SavedState['strategies']): Conversation['states'] =>
  JSON.parse(JSON.stringify(strategies), (_key, value) =>
    value?.$map ? new Map(value.$map) : value?.$set ? new Set(value.$set) : value,
  );

export function saveState(
  { conversation: { history, stored, states }, last, unbound, restarted }: Progress,
  { preset, counter }: { preset: string; counter: Counter },
): SavedState {
  const written = new Map<Message, number>();
  const referenceTo = (message: Message): number => {
    const place = message[PLACE] ?? -1;
    if (history[place] === message) return place;
    if (!written.has(message)) written.set(message, written.size);
    return -1 - (written.get(message) as number);
  };
  const tokensOf = (message: Message): number | null => counter.counts.get(message) ?? null;
  const saved = {
    version: VERSION,
    preset,
    history: history.map(digestOf),
    tokens: history.map(tokensOf),
    opening: systemLength(history),
    stored: stored.map(referenceTo),
    last: last && { ...last, request: last.request.map(referenceTo) },
    written: [...written.keys()].map((message) => ({
      message,
      place: message[PLACE],
      tokens: tokensOf(message),
    })),
    unbound: [...unbound],
    restarted,
  };
  const strategies = JSON.parse(JSON.stringify(states, replacer));
  return { ...JSON.parse(JSON.stringify(saved)), strategies };
}

/** Puts back what refers to the history, once the conversation has been given that history. */
export function restoreState(saved: SavedState, progress: Progress, counter: Counter): void {
  const { conversation } = progress;
  const written = saved.written.map(({ message: fields, place, tokens }) => {
    const message = { ...fields, ...(place !== undefined && { [PLACE]: place }) } as Message;
    if (tokens !== null) {
      counter.saved.set(textOf(message), tokens);
      counter.counts.set(message, tokens);
    }
    return message;
  });
  for (const [place, message] of conversation.history.entries()) {
    const tokens = saved.tokens[place];
    if (typeof tokens === 'number') counter.counts.set(message, tokens);
  }
  const messageAt = (at: number): Message =>
    (at < 0 ? written[-1 - at] : conversation.history[at]) as Message;
  conversation.stored = saved.stored.map(messageAt);
  progress.last = saved.last && { ...saved.last, request: saved.last.request.map(messageAt) };
  progress.restarted = saved.restarted;
  progress.unbound = new Set(saved.unbound);
}
