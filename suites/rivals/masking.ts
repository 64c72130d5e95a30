import type { Message } from '../../core/message.ts';

const STEPS = 10;
const MASK = '[An earlier result, left out.]';

export const persists = true;

/**
 * Observation masking, from "The Complexity Trap" (arXiv:2508.21433): only the agent's last ten steps
 * keep their results. `clear_tool_outputs` counts results instead, which differs for parallel calls.
 */
export default function masking(messages: readonly Message[]): Message[] {
  const steps = messages.flatMap(({ role }, index) => (role === 'assistant' ? [index] : []));
  const start = steps.at(-STEPS) ?? 0;
  return messages.map((message, index) =>
    index < start && message.role === 'tool' && message.content !== MASK
      ? { ...message, content: MASK }
      : message,
  );
}
