import { type BaseMessage, trimMessages } from '@langchain/core/messages';
import type { Message } from '../../core/message.ts';
import { splitAt } from '../cuts.ts';
import type { Strategy, StrategyContext } from '../strategy.ts';
import { asLangChain } from './langchain-messages.ts';

type Options = Omit<NonNullable<Parameters<typeof trimMessages>[1]>, 'tokenCounter'>;

/**
 * The library counts the list again for each message that it drops. It never looks past the first
 * message from the end that does not fit, so it is spared those before, and gives the same result.
 */
function withinReach(
  messages: readonly Message[],
  maxTokens: number,
  countTokens: StrategyContext['countTokens'],
): Message[] {
  let start = messages.length;
  for (let used = 0; start > 0 && used <= maxTokens; start--)
    used += countTokens(messages.slice(start - 1, start));
  const { system, older, recent } = splitAt(messages, start);
  // The opening stays, or a system message further on could be taken for the system prompt.
  return [...system, ...older.slice(0, 1), ...recent];
}

/** `trimMessages` over the list, system prompt included, before each call. */
export function langchainTrim(settings: Partial<Options>): Strategy {
  return async (messages, { window, countTokens }) => {
    const { maxTokens = window, endOn } = settings;
    // `endOn` drops messages from the end first, which brings earlier ones within reach.
    const { list, back } = asLangChain(
      endOn ? messages : withinReach(messages, maxTokens, countTokens),
    );
    const tokenCounter = (part: BaseMessage[]): number => countTokens(back(part));
    const trimmed = await trimMessages(list, { ...settings, maxTokens, tokenCounter });
    // Where not even the system prompt fits, the library returns [undefined].
    return back(trimmed.filter(Boolean));
  };
}
