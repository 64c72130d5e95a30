import { type Created, checkOrder, stepsOf } from '../strategies/entry.ts';
import { PORTABLE } from '../strategies/portable.ts';
import type { Step } from '../strategies/strategy.ts';
import { AgentContext } from './context.ts';
import { ownStrategy } from './own-strategy.ts';
import type { Context, ContextOptions } from './types.ts';

/** A built-in strategy with checked settings, or the user's own. */
export interface Part {
  name: string;
  settings: Record<string, unknown>;
  own?: Parameters<typeof ownStrategy>[0];
}

export function contextOf(parts: readonly Part[], options?: ContextOptions): Context {
  const steps: Step[] = parts.flatMap(({ name, settings, own }) =>
    stepsOf(name, own ? ownStrategy(own) : (PORTABLE[name]?.create(settings, '.') as Created)),
  );
  checkOrder(steps, 'the preset:');
  const strategies = parts.map(({ name, settings }) => [name, settings]);
  return new AgentContext(steps, strategies, options);
}
