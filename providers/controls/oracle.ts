import type { Session } from '../../core/dataset.ts';
import { type Message, PLACE } from '../../core/message.ts';
import type { Need } from '../../core/records/needs.ts';
import { splitRecent } from '../../strategies/cuts.ts';
import { persisting, type Strategy, type StrategyContext } from '../../strategies/strategy.ts';
import { type Batch, inBatches, newest } from '../../strategies/trim/recency.ts';
import { needsOf } from '../needs/session-needs.ts';
import { recordedLength } from './recorded-length.ts';

const noteOf = (texts: readonly string[]): Message[] =>
  texts.length > 0 ? [{ role: 'user', content: ['From earlier:', ...texts].join('\n') }] : [];

/** The first of the texts, as many as make a note within `tokens`. */
function within(texts: string[], tokens: number, { countTokens }: StrategyContext): string[] {
  let left = tokens;
  const taken = texts.filter((text) => {
    left -= countTokens(text) + 1;
    return left >= 0;
  });
  while (taken.length > 0 && countTokens(noteOf(taken)) > tokens) taken.pop();
  return taken;
}

/** The call that is being prepared, from 1. A greeting before anything else is no call. */
function callOf({ history }: StrategyContext): number {
  const opening = history.findIndex(({ role }) => role !== 'system');
  return history.filter(({ role }, index) => role === 'assistant' && index > opening).length + 1;
}

/**
 * The ceiling on served calls: recency's batches, each of which first keeps the text that later calls
 * need, soonest first. Where that did not all fit, it brings the rest back when it is due, since a
 * preset that retrieves could do so too. It knows nothing of probes.
 */
export function oracle({ messages: recording }: Session, settings: { share?: number }): Strategy[] {
  const needs = needsOf(recording);
  const textsOf = (wanted: readonly Need[]): string[] => [
    ...new Set(wanted.map(({ text }) => text)),
  ];
  const lacking = (texts: string[], messages: readonly Message[]): string[] => {
    const held = new Set(messages.flatMap((message) => [...needs.heldBy(message)]));
    return texts.filter((text) => !held.has(text));
  };

  const choose = ({ older, staying, tokens }: Batch, context: StrategyContext): Message[] => {
    const [now, length] = [callOf(context), recordedLength(recording, context)];
    // A text that will be said again before it is needed can go.
    const ahead = [...needs.byCall.values()]
      .flat()
      .filter(({ call, message }) => call >= now && message < length);
    const texts = within(lacking(textsOf(ahead), staying), tokens, context);
    const recent = newest(
      {
        older: older.filter((message) => message[PLACE] !== undefined),
        tokens: tokens - context.countTokens(noteOf(texts)),
      },
      context,
    );
    return [...noteOf(lacking(texts, recent)), ...recent];
  };
  const [makeRoom, forQuestion] = inBatches(choose, settings);

  const bringBack: Strategy = async (messages, context) => {
    const isProbe = recordedLength(recording, context) < context.history.length;
    const due = isProbe ? [] : textsOf(needs.byCall.get(callOf(context)) ?? []);
    if (due.length === 0 || lacking(due, messages).length === 0) return messages;
    const window = context.window - context.countTokens(noteOf(due));
    const rest = await makeRoom(messages, { ...context, window });
    if (context.countTokens(rest) > window) return messages;
    const { system, older, recent } = splitRecent(rest, 1);
    return [...system, ...older, ...noteOf(lacking(due, rest)), ...recent];
  };
  return [makeRoom, persisting(bringBack), forQuestion];
}
