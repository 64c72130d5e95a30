import {
  asSchema,
  type Instructions,
  jsonSchema,
  type ModelMessage,
  type SystemModelMessage,
  type ToolResultPart,
  type ToolSet,
} from 'ai';
import { inputOf } from '../../core/message.ts';
import { type Content, editContent, isCall, type Part } from '../../core/parts.ts';
import { contentOf, fromAiSdk, toAiSdk } from '../../strategies/peers/ai-sdk-messages.ts';
import { type Dialect, type Edit, editCalls } from '../dialect.ts';
import type { Context } from '../types.ts';
import { countMarks, inner, MARK, MOST_MARKS, withoutReasoning } from './shared.ts';

function editResult(part: ToolResultPart, { from, to }: Edit): ToolResultPart[] {
  if (!to) return [];
  if (to.content === from.content && to.attached === from.attached) return [part];
  const value = editContent(contentOf(part), from, to) ?? '';
  const text = part.output.type.startsWith('error') ? 'error-text' : 'text';
  const output = { ...part.output, type: typeof value === 'string' ? text : 'content', value };
  return [{ ...part, output } as ToolResultPart];
}

const dialect: Dialect<ModelMessage> = {
  read: (message) => fromAiSdk([message]),

  edit(message, edits) {
    if (message.role === 'tool') {
      const left = [...edits];
      const content = message.content.flatMap<(typeof message.content)[number]>((part) =>
        part.type === 'tool-result' ? editResult(part, left.shift() as Edit) : part,
      );
      return { ...message, content };
    }
    const { from, to } = edits[0] as Required<Edit>;
    if (typeof message.content === 'string') return { ...message, content: to.content ?? '' };
    const editCall = editCalls<Part>({ from, to }, (call, { name, arguments: json }) => ({
      ...call,
      toolName: name,
      input: inputOf(json),
    }));
    const parts = (message.content as Part[]).flatMap((part) =>
      isCall(part) ? editCall(part) : part,
    );
    // The SDK refuses a request for approval whose call is gone.
    const kept = parts.filter(
      ({ type, toolCallId }) =>
        type !== 'tool-approval-request' ||
        parts.some((call) => call.type === 'tool-call' && call.toolCallId === toolCallId),
    );
    return { ...message, content: editContent(kept, from, to) } as ModelMessage;
  },

  create: (message, caller) =>
    toAiSdk(caller && message.role === 'tool' ? [caller, message] : [message]).at(
      -1,
    ) as ModelMessage,

  withoutReasoning: (message) =>
    ({ ...message, content: withoutReasoning(message.content as Content) }) as ModelMessage,
};

/** The list with a cache mark on its last message, unless that has one. */
function marked<Message extends ModelMessage>(messages: Message[]): Message[] {
  const last = messages.at(-1);
  if (!last) return messages;
  const anthropic = { cacheControl: MARK, ...last.providerOptions?.anthropic };
  return messages.with(-1, { ...last, providerOptions: { ...last.providerOptions, anthropic } });
}

interface Step {
  model: string | { modelId: string };
  initialInstructions?: Instructions;
  toolsContext?: unknown;
  initialMessages: ModelMessage[];
  responseMessages: ModelMessage[];
  steps: {
    response: { messages: ModelMessage[] };
    experimental_steeringMessages?: ModelMessage[];
  }[];
  experimental_steeringMessages?: ModelMessage[];
}

/** `step.messages` holds what the last step returned, so the whole history is put together anew. */
function historyOf(step: Step): ModelMessage[] {
  const { initialInstructions: opening = [], steps, responseMessages: responses } = step;
  const inSteps = steps.flatMap(({ response }) => response.messages).length;
  return [
    ...(typeof opening === 'string'
      ? [{ role: 'system' as const, content: opening }]
      : [opening].flat()),
    ...step.initialMessages,
    // The results of calls that were approved between two turns.
    ...responses.slice(0, responses.length - inSteps),
    ...steps.flatMap((done) => [
      ...(done.experimental_steeringMessages ?? []),
      ...done.response.messages,
    ]),
    ...(step.experimental_steeringMessages ?? []),
  ];
}

export interface AiSdkSettings<Tools extends ToolSet> {
  tools?: Tools;
  prepareStep(
    step: Step,
  ): Promise<{ instructions: SystemModelMessage[]; messages: ModelMessage[] }>;
}

/** The `tools` and the `prepareStep` for `generateText`, `streamText` or an agent. */
export function forAiSdk<Tools extends ToolSet>(
  context: Context,
  given?: Tools,
): AiSdkSettings<Tools> {
  const own = context.tools.map(({ function: { name, description, parameters } }) => {
    const execute = (input: unknown): Promise<unknown> => context.runTool(name, input);
    return [
      name,
      { description, inputSchema: jsonSchema(parameters ?? { type: 'object' }), execute },
    ];
  });
  const tools: Tools = { ...given, ...Object.fromEntries(own) };
  return {
    // An empty set, spread after the caller's own `tools`, would replace them.
    ...(Object.keys(tools).length > 0 && { tools }),
    async prepareStep(step) {
      const schemas = Promise.all(
        Object.entries(tools).map(async ([name, { description, inputSchema }]) => ({
          name,
          description:
            typeof description === 'function'
              ? description({ context: Object(step.toolsContext)[name] })
              : description,
          parameters: await asSchema(inputSchema).jsonSchema,
        })),
      );
      const model = typeof step.model === 'string' ? step.model : step.model.modelId;
      const { messages: all } = await inner(context).prepare(historyOf(step), {
        tools: await schemas,
        model,
        dialect,
      });
      const start = all.findIndex(({ role }) => role !== 'system');
      const [instructions, messages] = [
        all.slice(0, start) as SystemModelMessage[],
        all.slice(start),
      ];
      if (!/claude/i.test(model)) return { instructions, messages };
      // The caller's own marks may be for an hour, and no shorter one may come before that.
      const marks = countMarks([...Object.values(tools), ...all]);
      return {
        instructions: marks > 0 ? instructions : marked(instructions),
        messages: marks < MOST_MARKS ? marked(messages) : messages,
      };
    },
  };
}
