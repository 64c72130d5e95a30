import { BaseChatModel } from '@langchain/core/language_models/chat_models';
import { AIMessage, type BaseMessage, coerceMessageLikeToMessage } from '@langchain/core/messages';
import type { ChatResult } from '@langchain/core/outputs';
import { ConfigurableModel } from 'langchain/chat_models/universal';
import type { StrategyContext } from '../../strategy.ts';
import { fromLangChain } from '../langchain-messages.ts';

type Options = { tools?: unknown[]; response_format?: unknown };

/** The run's model, as a chat model. `current` gives the context of the call that is under way. */
export class RunModel extends BaseChatModel {
  readonly current: () => StrategyContext;

  constructor(current: () => StrategyContext) {
    super({});
    this.current = current;
  }

  _llmType(): string {
    return 'context-evals';
  }

  override get profile(): { maxInputTokens: number } {
    return { maxInputTokens: this.current().window };
  }

  override async getNumTokens(text: unknown): Promise<number> {
    return this.current().countTokens(typeof text === 'string' ? text : JSON.stringify(text));
  }

  async getNumTokensFromMessages(list: BaseMessage[]): Promise<{ totalCount: number }> {
    return { totalCount: this.current().countTokens(list.map(fromLangChain)) };
  }

  async _generate(list: BaseMessage[]): Promise<ChatResult> {
    const text = await this.current().model.complete(list.map(fromLangChain));
    return { generations: [{ text, message: new AIMessage(text) }] };
  }
}

/**
 * Has the run's model answer for every chat model in this process. A summary by a model of the
 * middleware's own would look free, and would spend money that no limit of the run's holds.
 */
export function answerForAll(model: RunModel, warn: (text: string) => void): void {
  Object.assign(BaseChatModel.prototype, {
    async generate(this: BaseChatModel, prompts: BaseMessage[][], options?: Options) {
      if (this !== model) warn("calls a model of its own. The run's model answers, at its price.");
      if (options?.tools?.length || options?.response_format)
        warn('asks a model for tool calls or structured output, and gets plain text.');
      const results = prompts.map((list) => model._generate(list.map(coerceMessageLikeToMessage)));
      return { generations: (await Promise.all(results)).map(({ generations }) => generations) };
    },
    // LangChain's own count downloads its table.
    getNumTokens: (text: unknown) => model.getNumTokens(text),
    async *_streamIterator(this: BaseChatModel, input: BaseMessage[], options?: object) {
      yield await this.invoke(input, options);
    },
  });
  // A model that is given by name then needs neither its vendor's package nor a key.
  const named = new RunModel(model.current);
  Object.assign(ConfigurableModel.prototype, { _getModelInstance: async () => named });
  Object.defineProperty(ConfigurableModel.prototype, 'profile', { get: () => model.profile });
}
