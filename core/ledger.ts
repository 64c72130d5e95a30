import type { Usage } from './model.ts';
import { type PriceSheet, priceUsage } from './prices.ts';
import { type Position, promptCache } from './prompt-cache.ts';
import { scaleTokens, type TokenScale } from './tokens.ts';
import type { Trace, TraceNode } from './trace.ts';

export interface PricedCall {
  /** In the vendor's tokens. `input` includes cache reads and writes. */
  usage: Required<Pick<Usage, 'input' | 'output' | 'cacheRead' | 'cacheWrite'>>;
  costUsd: number;
}

/** What each call of a session would be billed, starting from an empty prompt cache. */
export function priceTrace(trace: Trace, sheet: PriceSheet): PricedCall[] {
  const positions = positionsOf(trace.nodes, sheet.scale);
  const cache = promptCache(sheet.cache);
  let seconds = -Infinity;
  return trace.calls.map((call) => {
    // Recorded timestamps can step back, which must not revive an expired entry.
    seconds = Math.max(seconds, call.seconds);
    const prompt = positions[call.prompt] as Position;
    const reply = positions[call.reply] as Position;
    const [, , replyTokens] = trace.nodes[call.reply] as TraceNode;
    const usage = {
      input: prompt.tokens,
      output: Math.round(replyTokens * sheet.scale.factor),
      ...cache({ purpose: call.purpose, seconds, prompt, reply }),
    };
    return { usage, costUsd: priceUsage(usage, sheet) };
  });
}

function positionsOf(nodes: readonly TraceNode[], scale: TokenScale): Position[] {
  const positions: Position[] = [];
  for (const [parentIndex, kind, o200k] of nodes) {
    const parent = parentIndex === null ? undefined : positions[parentIndex];
    const position: Position = {
      parent,
      kind,
      depth: parent ? parent.depth + 1 : 0,
      tokens: (parent?.tokens ?? 0) + scaleTokens(o200k, kind, scale),
      system: parent?.system,
    };
    const isOpening = parent?.kind === 'tools' || parent?.system === parent;
    if (kind === 'system' && isOpening) position.system = position;
    positions.push(position);
  }
  return positions;
}
