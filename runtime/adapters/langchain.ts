import { AIMessage, type BaseMessage, SystemMessage } from '@langchain/core/messages';
import { tool } from '@langchain/core/tools';
import { convertToOpenAITool } from '@langchain/core/utils/function_calling';
import { type AgentMiddleware, createMiddleware } from 'langchain';
import { inputOf, type ToolCall } from '../../core/message.ts';
import { type Content, editContent, isCall, type Part, partsOf } from '../../core/parts.ts';
import { convert, fromLangChain } from '../../strategies/peers/langchain-messages.ts';
import { type Dialect, type Edit, editCalls } from '../dialect.ts';
import type { Context } from '../types.ts';
import { countMarks, inner, MARK, MOST_MARKS, withoutReasoning } from './shared.ts';

/** A message of the same class. The agent's own is never changed, so its state keeps the whole history. */
function copy(message: BaseMessage, changes: object): BaseMessage {
  const fields = Object.entries(message).filter(([key]) => !key.startsWith('lc_'));
  const Class = message.constructor as new (fields: object) => BaseMessage;
  return new Class({ ...Object.fromEntries(fields), ...changes });
}

const dialect: Dialect<BaseMessage> = {
  read: (message) => [fromLangChain(message)],

  edit(message, edits) {
    const { from, to } = edits[0] as Required<Edit>;
    const content = editContent(message.content as Content, from, to) ?? '';
    if (!AIMessage.isInstance(message)) return copy(message, { content });
    const tool_calls = message.tool_calls?.flatMap(
      editCalls({ from, to }, (call, { name, arguments: json }) => ({
        ...call,
        name,
        args: inputOf(json),
      })),
    );
    // Chat models also keep each call in the vendor's form, and send that where they find it.
    const editBlock = (block: Part): Part[] => {
      const call = tool_calls?.find(({ id }) => id === block.id);
      return call ? [{ ...block, ['args' in block ? 'args' : 'input']: call.args }] : [];
    };
    const { tool_calls: raw, ...kwargs } = message.additional_kwargs;
    const editRaw = (call: ToolCall): ToolCall[] =>
      (to.tool_calls ?? []).filter(({ id }) => id === call.id).map((now) => ({ ...call, ...now }));
    const sent = raw?.flatMap(editRaw);
    return copy(message, {
      content:
        typeof content === 'string'
          ? content
          : content.flatMap((block) => (isCall(block) ? editBlock(block) : block)),
      tool_calls,
      tool_call_chunks: undefined,
      additional_kwargs: { ...kwargs, ...(sent?.length && { tool_calls: sent }) },
    });
  },

  create: convert,

  withoutReasoning: (message) =>
    copy(message, { content: withoutReasoning(message.content as Content) }),
};

/** A chat model, or the stand-in that `createAgent` makes for a name such as "anthropic:claude-…". */
interface ChatModel {
  model?: string;
  _defaultConfig?: { model?: string; modelProvider?: string };
  _llmType?(): string;
  /** The model inside `withConfig` or `withRetry`. */
  bound?: ChatModel;
}

function describe(chat: ChatModel): { model?: string; isAnthropic: boolean } {
  if (chat.bound) return describe(chat.bound);
  if (!chat._defaultConfig)
    return { model: chat.model, isAnthropic: chat._llmType?.() === 'anthropic' };
  const { model, modelProvider } = chat._defaultConfig;
  return { model, isAnthropic: /^(anthropic$|claude)/.test(modelProvider ?? model ?? '') };
}

/** The messages with a cache mark at the end of the system prompt. */
function withSystemMarked(messages: BaseMessage[]): BaseMessage[] {
  const end = messages.findIndex(({ type }) => type !== 'system') - 1;
  const system = messages[end];
  if (!system) return messages;
  const parts = partsOf(system.content as Content);
  const content = parts.with(-1, { ...(parts.at(-1) as Part), cache_control: MARK });
  return messages.with(end, copy(system, { content }));
}

/** Middleware for `createAgent`, with the preset's tools. */
export function forLangChain(context: Context): AgentMiddleware {
  return createMiddleware({
    name: 'ContextEvals',
    tools: context.tools.map(({ function: { name, description, parameters } }) =>
      tool((input) => context.runTool(name, input), {
        name,
        description,
        schema: parameters ?? { type: 'object' },
      }),
    ),
    async wrapModelCall(request, handler) {
      const { model, isAnthropic } = describe(request.model as ChatModel);
      const tools = request.tools.map((given) => convertToOpenAITool(given));
      const opening = request.systemMessage.text ? [request.systemMessage] : [];
      const history = [...opening, ...request.messages];
      const { messages } = await inner(context).prepare(history, { tools, model, dialect });
      // The caller's own marks may be for an hour, and no shorter one may come before that.
      const marks = countMarks(messages) + Number(!!request.modelSettings?.cache_control);
      const all = isAnthropic && marks === 0 ? withSystemMarked(messages) : messages;
      const hasSystem = opening.length > 0 && all[0]?.type === 'system';
      const mark = isAnthropic && marks < MOST_MARKS && { cache_control: MARK };
      return handler({
        ...request,
        systemMessage: hasSystem ? (all[0] as SystemMessage) : new SystemMessage(''),
        messages: hasSystem ? all.slice(1) : all,
        modelSettings: { ...mark, ...request.modelSettings },
      });
    },
  });
}
