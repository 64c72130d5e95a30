import type { BaseMessage } from '@langchain/core/messages';
import {
  ClearToolUsesEdit,
  contextEditingMiddleware,
  type SummarizationMiddlewareConfig,
  summarizationMiddleware,
} from 'langchain';
import { persisting, type Strategy, type StrategyContext } from '../strategy.ts';
import { asLangChain } from './langchain-messages.ts';

type TokenCountMethod = { tokenCountMethod?: 'approx' | 'model' };
type Summarization = Omit<SummarizationMiddlewareConfig, 'model'> &
  TokenCountMethod & { model?: string };
type Editing = NonNullable<ConstructorParameters<typeof ClearToolUsesEdit>[0]> & TokenCountMethod;

/** The run's model, with as much of a chat model as the middleware uses. */
interface ChatModel {
  profile: { maxInputTokens: number };
  invoke(prompt: string): Promise<{ content: string }>;
  getNumTokensFromMessages(list: BaseMessage[]): Promise<{ totalCount: number }>;
}

interface Call {
  messages: BaseMessage[];
  model: ChatModel;
  systemPrompt: string;
}

/**
 * Runs a middleware's hook as `createAgent` does: the system prompt stays outside the agent's
 * messages, and what the hook leaves is saved. Those messages are all the state that there is.
 */
function middleware(hook: (call: Call) => Promise<BaseMessage[]>, summaryModel?: string): Strategy {
  const strategy = persisting(async (messages, context: StrategyContext) => {
    const system = messages[0]?.role === 'system' ? [messages[0]] : [];
    const { list, back } = asLangChain(messages.slice(system.length));
    const model: ChatModel = {
      profile: { maxInputTokens: context.window },
      invoke: async (prompt) => ({
        content: await context.model.complete([{ role: 'user', content: prompt }], {
          model: summaryModel,
        }),
      }),
      getNumTokensFromMessages: async (part) => ({ totalCount: context.countTokens(back(part)) }),
    };
    const systemPrompt = system[0]?.content ?? '';
    return [...system, ...back(await hook({ messages: list, model, systemPrompt }))];
  });
  return Object.assign(strategy, { summaryModel });
}

type BeforeModel = (
  state: { messages: BaseMessage[] },
  runtime: { context: object },
) => Promise<{ messages: BaseMessage[] } | undefined>;

export function langchainSummarization({
  tokenCountMethod,
  model: summaryModel,
  ...settings
}: Summarization): Strategy {
  return middleware(async ({ messages, model }) => {
    const tokenCounter = async (part: BaseMessage[]): Promise<number> =>
      (await model.getNumTokensFromMessages(part)).totalCount;
    const { beforeModel } = summarizationMiddleware({
      ...settings,
      ...(tokenCountMethod === 'model' && { tokenCounter }),
      model,
    } as unknown as SummarizationMiddlewareConfig);
    const update = await (beforeModel as unknown as BeforeModel)({ messages }, { context: {} });
    // An update opens with the marker that removes every earlier message.
    return update?.messages.filter(({ type }) => type !== 'remove') ?? messages;
  }, summaryModel);
}

type WrapModelCall = (call: Call, handler: (call: Call) => BaseMessage[]) => Promise<BaseMessage[]>;

/** The edit is made in the agent's own list, so it lasts, though the hook only wraps one call. */
export function langchainContextEditing({ tokenCountMethod, ...settings }: Editing): Strategy {
  const edits = [new ClearToolUsesEdit(settings)];
  const { wrapModelCall } = contextEditingMiddleware({ edits, tokenCountMethod });
  return middleware((call) =>
    (wrapModelCall as unknown as WrapModelCall)(call, ({ messages }) => messages),
  );
}
