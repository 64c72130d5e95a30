import type { Conversation, ImportLog } from '../importer.ts';
import type { Call } from './call.ts';

export function joinCalls(calls: readonly Call[], _log: ImportLog): Conversation[] {
  return calls.map(({ request, reply, tools }) => ({
    tools,
    entries: [...request, ...reply].map((message, source) => ({ message, source })),
  }));
}
