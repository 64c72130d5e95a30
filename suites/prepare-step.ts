// Under `ai_sdk_prepare_step`, one turn is one `generateText` call. The `messages`, `instructions`,
// `runtimeContext` and `toolsContext` that a step returns go on to the next; other fields have no effect.
// Each turn, and so each probe, starts from the whole history at step 0.
// - `model` is the run's model: its calls are metered, and their losses traced.
// - `steps` has stepNumber, text, content, toolCalls, toolResults, finishReason, and token totals in usage.
// - Tool results are text outputs, and there are no reasoning parts.
// - Keep state in `runtimeContext`: a module's variable is shared by every session and probe.
import type { ModelMessage } from 'ai';

const RECENT = 10;

/** Keeps the opening message and the most recent ones. `generateText` takes it as it is. */
export function prepareStep({ messages }: { messages: ModelMessage[] }): {
  messages: ModelMessage[];
} {
  const cut = Math.max(1, messages.length - RECENT);
  // A result may not be parted from its call.
  const start = messages[cut]?.role === 'tool' ? cut - 1 : cut;
  return { messages: [...messages.slice(0, 1), ...messages.slice(Math.max(1, start))] };
}
