import { AIMessage, type BaseMessage, SystemMessage } from '@langchain/core/messages';
import { tool } from '@langchain/core/tools';
import { convertToOpenAITool } from '@langchain/core/utils/function_calling';
import { type AgentMiddleware, createMiddleware } from 'langchain';
import { inputOf, type ToolCall } from '../../core/message.ts';
import { type Content, editContent, isCall, type Part, partsOf } from '../../core/parts.ts';
import { convert, fromLangChain } from '../../strategies/peers/langchain-messages.ts';
import { type Dialect, type Edit, editCalls } from '../dialect.ts';
import type { Context } from '../types.ts';
import { countMarks, inner, MARK, withoutReasoning } from './shared.ts';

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
      const chat = request.model as ChatModel;
      const model = chat._defaultConfig?.model ?? chat.model;
      const tools = request.tools.map((given) => convertToOpenAITool(given));
      const opening = request.systemMessage.text ? [request.systemMessage] : [];
      const { messages: all } = await inner(context).prepare([...opening, ...request.messages], {
        tools,
        model,
        dialect,
      });
      const hasSystem = opening.length > 0 && all[0]?.type === 'system';
      const messages = hasSystem ? all.slice(1) : all;
      const systemMessage = hasSystem ? (all[0] as SystemMessage) : new SystemMessage('');
      if ((chat._defaultConfig?.modelProvider ?? chat._llmType?.()) !== 'anthropic')
        return handler({ ...request, systemMessage, messages });

      // The caller's own marks may be for an hour, and no shorter one may come before that.
      const hasMarks = countMarks(all) > 0 || request.modelSettings?.cache_control;
      const parts = partsOf(systemMessage.content as Content);
      const content = parts.map((part) =>
        part === parts.at(-1) ? { ...part, cache_control: MARK } : part,
      );
      return handler({
        ...request,
        systemMessage:
          hasSystem && !hasMarks
            ? (copy(systemMessage, { content }) as SystemMessage)
            : systemMessage,
        messages,
        modelSettings: { cache_control: MARK, ...request.modelSettings },
      });
    },
  });
}
