import type { Message } from '../../core/message.ts';
import { splitAt, systemLength, turnsOf } from '../cuts.ts';
import { persisting, type Strategy, summarising } from '../strategy.ts';
import {
  isSummary,
  SUMMARY_HEADINGS,
  type SummarySettings,
  summaryMessage,
  writeFromCache,
} from './summary-call.ts';

const task = {
  ask: 'Call no tool. Your tool calls and their results are about to be deleted, so write notes on all that follows the last summary. The earlier summaries stay.',
  headings: SUMMARY_HEADINGS,
};

const isWork = ({ role, tool_calls }: Message): boolean => role === 'tool' || !!tool_calls?.length;

const turnStart = (messages: readonly Message[]): number =>
  messages.findLastIndex((message) => message.role === 'user' && !isSummary(message));

/** The system prompt, the running summary, and what it does not yet cover, which includes the whole turn. */
function subContext(messages: readonly Message[]): Message[] {
  const opening = systemLength(messages);
  const start = Math.min(messages.findLastIndex(isSummary), turnStart(messages));
  return messages.filter(
    (message, index) => index < opening || index >= start || isSummary(message),
  );
}

/**
 * The main context opens each turn. From the first tool result a sub-agent carries on in a context of
 * its own, and answers. Its tool work then returns to the main one only as a part of the running summary.
 */
export function subAgent({
  summary_tokens: tokens = 500,
  ...writer
}: SummarySettings<'summary_tokens'> = {}): Strategy[] {
  const report = persisting(async (messages, context) => {
    const isAnswered = messages.at(-1)?.role === 'assistant';
    const { system, older, recent } = splitAt(
      messages,
      isAnswered ? messages.length : turnStart(messages),
    );
    if (!older.some(isWork)) return messages;
    const main = [...system];
    for (const turn of turnsOf(older)) {
      const end = turn.findLastIndex(isWork) + 1;
      if (end > 0) {
        const conversation = subContext([...main, ...turn]);
        const fresh = conversation.slice(system.length).filter((message) => !isSummary(message));
        const order = { ...writer, task, tokens };
        const notes = await writeFromCache({ conversation, older: fresh }, context, order);
        main.push(
          ...turn.slice(0, end).filter((message) => !isWork(message)),
          summaryMessage(notes),
        );
      }
      main.push(...turn.slice(end));
    }
    return [...main, ...recent];
  });
  const delegate: Strategy = (messages, { question }) =>
    question === undefined && messages.at(-1)?.role === 'tool' ? subContext(messages) : messages;
  return [summarising(report, writer.model), Object.assign(delegate, { branches: true })];
}
