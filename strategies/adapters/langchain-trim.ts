import { type BaseMessage, trimMessages } from '@langchain/core/messages';
import type { Strategy } from '../strategy.ts';
import { asLangChain } from './langchain-messages.ts';

type Options = Omit<NonNullable<Parameters<typeof trimMessages>[1]>, 'tokenCounter'>;

/** `trimMessages` over the whole list, system prompt included, before each call. */
export function langchainTrim(settings: Partial<Options>): Strategy {
  return async (messages, { window, countTokens }) => {
    const { list, back } = asLangChain(messages);
    const tokenCounter = (part: BaseMessage[]): number => countTokens(back(part));
    const trimmed = await trimMessages(list, { maxTokens: window, ...settings, tokenCounter });
    // Where not even the system prompt fits, the library returns [undefined].
    return back(trimmed.filter(Boolean));
  };
}
