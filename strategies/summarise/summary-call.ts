import type { Message } from '../../core/message.ts';
import { findSheet } from '../../core/pricing/prices.ts';
import { countText, takeTokens } from '../../core/tokens.ts';
import { transcriptOf } from '../../core/transcript.ts';
import type { StrategyContext } from '../strategy.ts';

const SUMMARY_PREFIX = 'Summary of prior conversation:\n\n';
const WORDS_PER_TOKEN = 0.6;
/** The model's own tokenizer and chat template may count more than we do. */
const USABLE_SHARE = 0.75;

const NOTE_TAKER =
  'You take notes on a transcript of a conversation between a user and an assistant. You never answer or continue it.';

const FAITHFUL =
  'Copy names, paths, numbers and identifiers exactly. Where a value changed, give the latest. Say each thing once, and write only what the transcript says.';

// Asked for the user's own words, a small model copies out the transcript until it is cut off.
export const SUMMARY_HEADINGS = `Use these headings, with short bullet points, and leave out a heading that has nothing under it:
## The user's goal and constraints
## Decisions
## Paths of the files read or changed
## Error messages and findings
## Open work`;

/** What a summariser is asked for, and the headings that it is to write under. */
export interface Task {
  ask: string;
  headings?: string;
  /** Said first, whichever prompt follows. */
  background?: string;
}

/** The user's choices: a prompt in place of the task, and a model in place of the agent's. */
export interface Writer {
  prompt?: string;
  model?: string;
}

/** A summarising strategy's settings: those two, and its own counts. */
export type SummarySettings<Count extends string> = Writer & Partial<Record<Count, number>>;

interface Order extends Writer {
  task?: Task;
  tokens: number;
}

const SUMMARY_TASK: Task = {
  ask: 'Write the notes that will replace this transcript. The assistant will carry on from your notes alone.',
  headings: SUMMARY_HEADINGS,
};

export function summaryMessage(text: string): Message {
  return { role: 'user', content: SUMMARY_PREFIX + text };
}

export function isSummary(message: Message): boolean {
  return message.role === 'user' && !!message.content?.startsWith(SUMMARY_PREFIX);
}

export function summaryText(message: Message): string {
  return message.content?.slice(SUMMARY_PREFIX.length) ?? '';
}

/** The headings come last: a small model takes any rule after them for one more, and copies it out. */
function promptOf({ task = SUMMARY_TASK, tokens, prompt }: Order): string {
  const { ask, headings = '', background = '' } = task;
  const words = Math.max(30, Math.ceil(tokens * WORDS_PER_TOKEN));
  const limit = `Use at most ${words} words.`;
  if (prompt) return `${background}${prompt}\n\n${limit}`;
  return `${background}${ask} ${FAITHFUL} ${limit}\n\n${headings}`.trimEnd();
}

/** A named model's window may be the smaller. Given in the agent's tokens. */
function windowOf({ window, scale }: StrategyContext, model = ''): number {
  const sheet = findSheet(model);
  if (!sheet?.window) return window;
  return Math.min(window, (sheet.window * scale.factor) / sheet.scale.factor);
}

/** Cuts text into parts of at most `tokens`, at a line's end or a space where there is one. */
function partsOf(text: string, tokens: number): string[] {
  const parts = [];
  for (let rest = text; rest; ) {
    const head = takeTokens(rest, tokens) || rest;
    const cuts = [head.lastIndexOf('\n'), head.lastIndexOf(' ')].map((index) => index + 1);
    const cut = head === rest ? undefined : cuts.find((index) => index > head.length * 0.8);
    parts.push(head.slice(0, cut));
    rest = rest.slice(cut ?? head.length);
  }
  return parts;
}

/**
 * Has the model shorten a text to about `tokens`. The model sees all of it: a text that is too
 * long for the window goes in several calls, whose replies are joined in order.
 */
export async function writeSummary(
  text: string,
  context: StrategyContext,
  order: Order,
): Promise<string> {
  const { countTokens } = context;
  const { tokens, model } = order;
  const window = windowOf(context, model);
  // Models overrun the length that they are asked for, and a summary that is cut off is an error.
  const maxTokens = Math.floor(Math.min(2 * tokens, window / 4));
  const size = countTokens(text);
  const room = (window - maxTokens) * USABLE_SHARE - countTokens(NOTE_TAKER + promptOf(order));
  const parts =
    size <= room
      ? [text]
      : partsOf(text, Math.max(50, Math.floor((room * countText(text)) / size)));
  // The task follows the text: given first, small models forget it, and carry the conversation on.
  const prompt = promptOf({
    ...order,
    tokens: Math.min(tokens, maxTokens / 2, size / 3) / parts.length,
  });
  const replies = [];
  for (const part of parts) {
    const request: Message[] = [
      { role: 'system', content: NOTE_TAKER },
      { role: 'user', content: `<transcript>\n${part}\n</transcript>\n\n${prompt}` },
    ];
    replies.push(
      (await context.model.complete(request, { maxTokens, ...(model && { model }) })).trim(),
    );
  }
  return replies.join('\n\n');
}

/**
 * Has the agent write the summary at the end of its `conversation`, so that the call reads the cache.
 * Where that does not fit, or another model writes, which has no such cache, `older` goes as a transcript.
 */
export function writeFromCache(
  { conversation, older }: Record<'conversation' | 'older', readonly Message[]>,
  context: StrategyContext,
  order: Order,
): Promise<string> {
  const request: Message[] = [...conversation, { role: 'user', content: promptOf(order) }];
  const maxTokens = 2 * order.tokens;
  if (order.model || context.countTokens(request) + maxTokens > context.window)
    return writeSummary(transcriptOf(older), context, { ...order, task: SUMMARY_TASK });
  return context.model.complete(request, { maxTokens, withTools: true });
}
