import type { StrategyContext } from './strategy.ts';

/** Whether the prompt cache has expired since the last call, so that a rewrite costs nothing more. */
export function isCold({ history, prices }: StrategyContext): boolean {
  const last = history.findLast(({ role }) => role === 'assistant');
  const idle = Date.parse(history.at(-1)?.at ?? '') - Date.parse(last?.at ?? '');
  return (
    prices?.cache.rule === 'none' ||
    idle / 1000 > (prices?.cache.ttlSeconds ?? Number.POSITIVE_INFINITY)
  );
}
