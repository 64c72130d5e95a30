import type { Cell, SavedRun } from './saved-run.ts';

const SOURCES = {
  user: 'user text',
  assistant: 'assistant text',
  tool: 'a tool result',
  system: 'the system prompt',
};
export const DEPTHS = [
  'up to 10 messages back',
  '11 to 20 messages back',
  '21 to 60 messages back',
  'over 60 messages back',
] as const;

/** Where a probe's fact was last stated: by whom, and how long before the question. */
export function placeOf(
  { probe, session }: Cell,
  { conversations }: SavedRun,
): { source: string; depth: string } | undefined {
  const index = probe.evidence.at(-1);
  const role = index === undefined ? undefined : conversations.get(session)?.[index]?.role;
  if (index === undefined || !role) return undefined;
  const back = probe.after - index + 1;
  return {
    source: SOURCES[role],
    depth: DEPTHS[[10, 20, 60].filter((edge) => back > edge).length] as string,
  };
}
