import type { Message, Tool } from '../../core/message.ts';
import type { StrategyContext } from '../../strategies/strategy.ts';
import { toolsOf } from '../live/toolbox.ts';
import { scopeOf, type Trial } from '../trial.ts';

export interface MeteredCall {
  messages: readonly Message[];
  tools: readonly Tool[];
  reply: Message;
  /** What is saved as the summary, where that is not the reply's text. */
  summary?: string;
}

/** The model as one strategy step sees it. It records each call, and each failure. */
export class Meter {
  readonly calls: MeteredCall[] = [];
  /** Kept here because a strategy may catch the error and carry on with its text as a summary. */
  failure: unknown;
  readonly model: StrategyContext['model'];

  constructor(trial: Trial, spend: (usd: number | null) => void) {
    const complete: Meter['model']['complete'] = async (
      messages,
      { maxTokens, withTools } = {},
    ) => {
      const tools = withTools ? toolsOf(trial) : [];
      const reply = await trial.run.model.complete({
        messages,
        tools,
        purpose: 'summary',
        maxTokens,
        scope: scopeOf(trial),
      });
      spend(reply.spentUsd);
      const text = reply.message.content ?? '';
      if (reply.stop === 'cut_off') throw new Error('the summary was cut off at its token limit');
      if (reply.stop === 'refused') throw new Error('the model refused to write the summary');
      if (!text.trim()) throw new Error('the summary was empty');
      this.calls.push({ messages, tools, reply: { role: 'assistant', content: text } });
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
