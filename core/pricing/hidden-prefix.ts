import type { Session } from '../dataset.ts';
import { countMessages, countTools, scaleTokens } from '../tokens.ts';
import { scaleFor } from './prices.ts';

/** The index of the first message that a recorded call wrote, or -1. */
export function firstRecordedCall({ messages }: Session): number {
  return messages.findIndex(({ role, usage }) => role === 'assistant' && usage?.input);
}

/**
 * What the first recorded call was billed for beyond what the log shows, in o200k_base tokens so
 * that it scales to any model. It may be a fraction. No later call's usage is read.
 */
export function unloggedTokens(session: Session): number {
  const first = firstRecordedCall(session);
  const billed = session.messages[first]?.usage?.input;
  if (!billed) return 0;
  const scale = scaleFor(session.messages[first]?.model ?? session.recorded?.model ?? '');
  const logged =
    scaleTokens(countTools(session.tools), 'tools', scale) +
    countMessages(session.messages.slice(0, first), scale);
  return Math.max(0, (billed - logged - scale.perMessage) / scale.factor);
}

/**
 * The size of the system prompt and tool schemas that a log omits. Where the log starts midway,
 * they cannot be told from the earlier history, which a preset could have trimmed; so none counts.
 */
export function hiddenPrefix(session: Session): number {
  return session.recorded?.partial ? 0 : unloggedTokens(session);
}
