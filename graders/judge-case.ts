import type { Probe } from '../core/dataset.ts';
import { type Message, textOf } from '../core/message.ts';
import { countMessage, takeTokens } from '../core/tokens.ts';
import { transcriptOf } from '../core/transcript.ts';

const OPENING_TOKENS = 800;
const RECENT_TOKENS = 2400;
const TOKENS_A_MESSAGE = 300;

/** All that a judge or a person is shown. It comes from the recorded session, so nothing in it tells the preset. */
export interface JudgeCase {
  probe: Pick<
    Probe,
    'type' | 'question' | 'expect' | 'stale' | 'sources' | 'keyPoints' | 'behavior'
  >;
  answer: string;
  /** The messages that hold the fact, whole. */
  evidence: string[];
  /** How the conversation opened, and how it ended. */
  conversation: string;
}

function shortened(message: Message): Message {
  const clip = (text: string): string => {
    const head = takeTokens(text, TOKENS_A_MESSAGE);
    return head === text ? text : `${head} […]`;
  };
  return {
    ...message,
    content: clip(message.content ?? ''),
    tool_calls: message.tool_calls?.map((call) => ({
      ...call,
      function: { ...call.function, arguments: clip(call.function.arguments) },
    })),
  };
}

/** How many of the messages, from the first, fit the budget once shortened. */
function fitting(messages: readonly Message[], budget: number): number {
  let left = budget;
  const over = messages.findIndex((message) => {
    left -= Math.min(TOKENS_A_MESSAGE, countMessage(message));
    return left < 0;
  });
  return over < 0 ? messages.length : over;
}

function excerpt(messages: readonly Message[]): string {
  const opening = fitting(messages, OPENING_TOKENS);
  const resume = messages.length - fitting(messages.slice(opening).reverse(), RECENT_TOKENS);
  const text = (part: Message[]): string => transcriptOf(part.map(shortened));
  const gap = resume > opening ? `[${resume - opening} messages are left out here]` : '';
  return [text(messages.slice(0, opening)), gap, text(messages.slice(resume))]
    .filter(Boolean)
    .join('\n\n');
}

export function judgeCase(probe: Probe, answer: string, messages: readonly Message[]): JudgeCase {
  const evidence = probe.evidence.map((index) => messages[index] as Message);
  return {
    probe,
    answer,
    evidence: evidence.map((message) => `${message.role}: ${textOf(message)}`),
    conversation: excerpt(messages.slice(0, probe.after + 1)),
  };
}
