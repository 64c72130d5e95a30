import { type Message, PLACE } from '../core/message.ts';
import { systemLength } from '../strategies/cuts.ts';
import type { Step } from '../strategies/strategy.ts';
import { Conversation } from './conversation.ts';
import type { Counter } from './counter.ts';
import { digestOf, type Progress, restoreState, type SavedState } from './saved-state.ts';
import type { Report } from './types.ts';

export const start = (steps: readonly Step[], restarted: Report['restarted'] = null): Progress => ({
  conversation: new Conversation(steps),
  unbound: new Set(),
  restarted,
});

/** Equal exactly where `digestOf` is, and far quicker. */
function isUnchanged(was: Message, now: Message): boolean {
  const { tool_calls: calls } = was;
  return (
    was.content === now.content &&
    was.role === now.role &&
    was.tool_call_id === now.tool_call_id &&
    was.attached === now.attached &&
    was.tag === now.tag &&
    calls?.length === now.tool_calls?.length &&
    !now.tool_calls?.some(({ id, function: call }, index) => {
      const known = calls?.[index];
      const isSame = known?.id === id && known.function.name === call.name;
      return !isSame || known.function.arguments !== call.arguments;
    })
  );
}

/** Rebuilds the conversation that a state was saved from, or says why this history is not that one. */
export function resume(
  progress: Progress,
  messages: readonly Message[],
  { saved, counter }: { saved: SavedState; counter: Counter },
): Report['restarted'] {
  const opening = systemLength(messages);
  for (const [place, digest] of saved.history.entries()) {
    const message = messages[place];
    if (!message) return 'rewound';
    const isSame = digestOf(message) === digest;
    if (!isSame && (place >= opening || place >= saved.opening)) return 'edited';
    // The old system prompt is gone. Any other text stands for it, until `follow` puts the new one in.
    progress.conversation.append(
      isSame ? Object.assign(message, { [PLACE]: place }) : { role: 'system', content: digest },
    );
  }
  restoreState(saved, progress, counter);
  return null;
}

/**
 * Appends what is new in the history, or says why it does not continue the conversation.
 * Agents write the time into their system prompt, so a change there is taken in its stride.
 */
export function follow(progress: Progress, messages: readonly Message[]): Report['restarted'] {
  const { conversation, last } = progress;
  const { history, stored } = conversation;
  const opening = Math.min(systemLength(messages), systemLength(history));
  for (let place = 0; place < history.length; place++) {
    const [was, now] = [history[place] as Message, messages[place]];
    if (!now) return 'rewound';
    if (isUnchanged(was, now)) continue;
    if (place >= opening || stored[place] !== was) return 'edited';
    history[place] = stored[place] = Object.assign(now, { [PLACE]: place });
    if (last) last.isFinal = false;
  }
  for (const message of messages.slice(history.length))
    conversation.append(Object.assign(message, { [PLACE]: history.length }));
  return null;
}
