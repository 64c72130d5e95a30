import { systemLength } from '../cuts.ts';
import type { Strategy } from '../strategy.ts';

/** Keeps the system prompt and the current turn. The control: it should recall nothing. */
export function noHistory(): Strategy {
  return (messages, { question }) => {
    const system = messages.slice(0, systemLength(messages));
    if (question !== undefined) return system;
    const turn = messages.findLastIndex((message) => message.role === 'user');
    return turn < 0 ? messages : [...system, ...messages.slice(turn)];
  };
}
