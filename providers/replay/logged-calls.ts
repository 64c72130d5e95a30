import type { Session } from '../../core/dataset.ts';
import type { LoggedCall } from '../../core/pricing/client-cache.ts';
import { Clock } from './clock.ts';

/** The calls whose usage the log has, at the times that a replay gives them. */
export function loggedCalls({ messages, recorded }: Session): LoggedCall[] {
  const clock = new Clock();
  return messages.flatMap((message, index) => {
    const { role, usage, model = recorded?.model ?? '' } = message;
    const { seconds } = clock;
    clock.advance(message);
    return role === 'assistant' && usage?.input ? [{ index, seconds, model, usage }] : [];
  });
}
