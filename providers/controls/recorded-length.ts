import { type Message, sameMessage } from '../../core/message.ts';
import { type StrategyContext, stateOf } from '../../strategies/strategy.ts';

/** How much of the history is the recording. The rest is a probe, and what has followed it. */
export function recordedLength(recording: readonly Message[], context: StrategyContext): number {
  const state = stateOf(context, { recorded: 0 });
  for (const message of context.history.slice(state.recorded)) {
    const original = recording[state.recorded];
    if (!original || !sameMessage(message, original)) break;
    state.recorded++;
  }
  return state.recorded;
}
