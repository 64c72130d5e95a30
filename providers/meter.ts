import type { Message } from '../core/message.ts';
import type { Model } from '../core/model.ts';
import type { StrategyContext } from '../strategies/strategy.ts';

export interface MeteredCall {
  messages: readonly Message[];
  reply: Message;
}

/** The model as one strategy step sees it. It records each call, and each failure. */
export class Meter {
  readonly calls: MeteredCall[] = [];
  /** Kept here because a strategy may catch the error and carry on with its text as a summary. */
  failure: unknown;
  readonly model: StrategyContext['model'];

  constructor(model: Model, scope: string, spend: (usd: number | null) => void) {
    const complete: Meter['model']['complete'] = async (messages, { maxTokens } = {}) => {
      const reply = await model.complete({ messages, purpose: 'summary', maxTokens, scope });
      spend(reply.spentUsd);
      const text = reply.message.content ?? '';
      if (reply.stop === 'cut_off') throw new Error('the summary was cut off at its token limit');
      if (reply.stop === 'refused') throw new Error('the model refused to write the summary');
      if (!text.trim()) throw new Error('the summary was empty');
      this.calls.push({ messages, reply: { role: 'assistant', content: text } });
      return text;
    };
    this.model = {
      complete: (messages, options) =>
        complete(messages, options).catch((error: unknown) => {
          this.failure ??= error;
          throw error;
        }),
    };
  }
}
