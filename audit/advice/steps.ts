import type { Session } from '../../core/dataset.ts';
import type { Message, Usage } from '../../core/message.ts';
import { type PriceSheet, priceUsage } from '../../core/pricing/prices.ts';
import type { Call } from '../audit.ts';
import { writesLong } from '../compactions/summary-call.ts';
import { extendsContext } from '../money/calls.ts';

/** A priced call that sent the conversation. */
export interface Step extends Call {
  sheet: PriceSheet;
  usd: number;
  /** The first of the messages that are new to it. */
  from: number;
  /** The context of the step before it, or 0. */
  previous: number;
  /** The client compacted just before it. */
  isCompacted: boolean;
  /** The client was writing to the cache, and to the longer-lived one. */
  writes: boolean;
  isLong: boolean;
}

export function stepsOf({ recorded }: Session, calls: readonly Call[]): Step[] {
  const cuts = recorded?.edits?.filter(({ kind }) => kind === 'compaction') ?? [];
  const steps: Step[] = [];
  for (const call of calls) {
    const { sheet, usage, message } = call;
    if (!sheet || !extendsContext(call) || usage.input === 0) continue;
    const last = steps.at(-1);
    steps.push({
      ...call,
      sheet,
      usd: priceUsage(usage, sheet),
      from: last?.message ?? 0,
      previous: last?.usage.input ?? 0,
      isCompacted: cuts.some(({ before }) => last && last.message < before && before <= message),
      writes: Boolean(usage.cacheWrite || (usage.cacheRead && last?.writes)),
      isLong: writesLong(call) ?? last?.isLong ?? false,
    });
  }
  return steps;
}

/** The step's usage at another size. What it does not read is written, if the client wrote. */
export function resized(step: Step, input: number, cacheRead: number): Usage {
  const { usage, writes, isLong } = step;
  const plain = usage.input - (usage.cacheRead ?? 0) - (usage.cacheWrite ?? 0);
  const cacheWrite = writes ? Math.max(0, input - cacheRead - plain) : 0;
  const cacheWriteLong = isLong ? cacheWrite : 0;
  return { input, output: usage.output, cacheRead, cacheWrite, cacheWriteLong };
}

export const charactersIn = ({ content, tool_calls = [] }: Message): number =>
  tool_calls.reduce((sum, call) => sum + call.function.arguments.length, content?.length ?? 0);
