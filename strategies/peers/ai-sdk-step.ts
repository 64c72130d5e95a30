import type { Instructions, ModelMessage } from 'ai';
import { type Message, sharedPrefix } from '../../core/message.ts';
import type { Strategy, StrategyContext } from '../strategy.ts';
import { fromAiSdk, toAiSdk } from './ai-sdk-messages.ts';
import { restore } from './restore.ts';

export type PrepareStep = (
  options: { messages: ModelMessage[] } & Record<string, unknown>,
) => Promise<Prepared | undefined> | Prepared | undefined;

interface Prepared {
  messages?: ModelMessage[];
  instructions?: Instructions;
  system?: Instructions;
  runtimeContext?: unknown;
  toolsContext?: unknown;
}

/** One `generateText` call, as its last step left it. */
interface Loop {
  /** The history that the last step was prepared from, and how much of it opened the loop. */
  history: readonly Message[];
  opening: number;
  messages: Message[];
  instructions?: Instructions;
  runtimeContext: unknown;
  toolsContext: unknown;
  request: Message[];
  /** Each finished step: the size of its request, then its reply and results. */
  steps: { inputTokens: number; added: Message[] }[];
}

/** The run's metered model as an AI SDK model, so that `generateText({ model })` works in a step. */
function languageModel({ model, countTokens }: StrategyContext): object {
  return {
    specificationVersion: 'v4',
    provider: 'context-evals',
    modelId: 'run',
    supportedUrls: {},
    async doGenerate(call: { prompt: ModelMessage[]; maxOutputTokens?: number }) {
      const request = fromAiSdk(call.prompt);
      const text = await model.complete(request, { maxTokens: call.maxOutputTokens });
      return {
        content: [{ type: 'text', text }],
        finishReason: { unified: 'stop' },
        usage: {
          inputTokens: { total: countTokens(request) },
          outputTokens: { total: countTokens(text) },
        },
        warnings: [],
      };
    },
  };
}

/** The parts of a `StepResult` that a recording holds. */
function stepResults({ steps }: Loop, { countTokens }: StrategyContext): object[] {
  return steps.map(({ inputTokens, added }, stepNumber) => {
    const parts = toAiSdk(added).flatMap<{ type: string; output?: object }>(({ content }) =>
      typeof content === 'string' ? [] : content,
    );
    const content = parts.map((part) =>
      part.output && 'value' in part.output ? { ...part, output: part.output.value } : part,
    );
    const outputTokens = countTokens(added.slice(0, 1));
    return {
      stepNumber,
      content,
      text: added[0]?.content ?? '',
      toolCalls: content.filter(({ type }) => type === 'tool-call'),
      toolResults: content.filter(({ type }) => type === 'tool-result'),
      finishReason: 'tool-calls',
      usage: { inputTokens, outputTokens, totalTokens: inputTokens + outputTokens },
    };
  });
}

/** The loop one step on, where the history has grown by a call and its results and nothing else. */
function advanced(history: readonly Message[], context: StrategyContext): Loop | undefined {
  const loop = context.state.loop as Loop | undefined;
  if (!loop || sharedPrefix(loop.history, history) < loop.history.length) return undefined;
  const added = history.slice(loop.history.length);
  if (!added[0]?.tool_calls || added.slice(1).some(({ role }) => role !== 'tool')) return undefined;
  return {
    ...loop,
    messages: [...loop.messages, ...added],
    steps: [...loop.steps, { inputTokens: context.countTokens(loop.request), added }],
  };
}

function systemMessages(instructions: Instructions | undefined): Message[] {
  if (!instructions) return [];
  if (typeof instructions === 'string') return [{ role: 'system', content: instructions }];
  return fromAiSdk([instructions].flat());
}

/**
 * Calls a `prepareStep` function as `generateText` does. What it returns is carried to the next step
 * of the same turn. The next turn starts from the whole history, which is what the app has saved.
 */
export function preparingSteps(prepareStep: PrepareStep): Strategy {
  return async (history, context) => {
    const start = history[0]?.role === 'system' ? 1 : 0;
    const initialInstructions = (start && history[0]?.content) || undefined;
    const earlier = (context.state.loop as Loop | undefined)?.request ?? [];
    const loop = advanced(history, context) ?? {
      history,
      opening: history.length,
      messages: history.slice(start),
      instructions: initialInstructions,
      runtimeContext: {},
      toolsContext: {},
      request: [],
      steps: [],
    };
    const given = toAiSdk(loop.messages);
    // Most functions read none of these, and each is as long as the turn or the history.
    let steps: object[] | undefined;
    let initialMessages: ModelMessage[] | undefined;
    let responseMessages: ModelMessage[] | undefined;
    const prepared = await prepareStep({
      model: languageModel(context),
      stepNumber: loop.steps.length,
      get steps() {
        steps ??= stepResults(loop, context);
        return steps;
      },
      instructions: loop.instructions,
      initialInstructions,
      messages: given,
      get initialMessages() {
        initialMessages ??= toAiSdk(history.slice(start, loop.opening));
        return initialMessages;
      },
      get responseMessages() {
        responseMessages ??= toAiSdk(history.slice(loop.opening));
        return responseMessages;
      },
      runtimeContext: loop.runtimeContext,
      toolsContext: loop.toolsContext,
    });
    const instructions = prepared?.instructions ?? prepared?.system ?? loop.instructions;
    const system = systemMessages(instructions);
    const returned = [...system, ...fromAiSdk(prepared?.messages ?? given)];
    const request = restore(returned, [...earlier, ...history]);
    context.state.loop = {
      ...loop,
      history: [...history],
      messages: request.slice(system.length),
      instructions,
      runtimeContext: prepared?.runtimeContext ?? loop.runtimeContext,
      toolsContext: prepared?.toolsContext ?? loop.toolsContext,
      request,
    } satisfies Loop;
    return request;
  };
}
