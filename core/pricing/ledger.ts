import type { Usage } from '../message.ts';
import type { Trace, TraceNode } from '../records/trace.ts';
import { scaleTokens } from '../tokens.ts';
import { type PriceSheet, priceUsage } from './prices.ts';
import { type Position, promptCache } from './prompt-cache.ts';

export interface PricedCall {
  /** In the vendor's tokens. `input` includes cache reads and writes. */
  usage: Required<Pick<Usage, 'input' | 'output' | 'cacheRead' | 'cacheWrite'>>;
  costUsd: number;
}

/** What each call of a session would be billed, starting from an empty prompt cache. */
export function priceTrace(trace: Trace, sheet: PriceSheet): PricedCall[] {
  const positions = positionsOf(trace.nodes, sheet);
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

function positionsOf(
  nodes: readonly TraceNode[],
  { scale, dropsThinking }: PriceSheet,
): Position[] {
  const positions: Position[] = [];
  // Each node as later turns see it. It is the same position unless thinking has been dropped.
  const settled: Position[] = [];
  for (const [parentIndex, kind, o200k, thinking = 0] of nodes) {
    const parent = parentIndex === null ? undefined : positions[parentIndex];
    const settledParent = parentIndex === null ? undefined : settled[parentIndex];
    const dropped = dropsThinking ? thinking : 0;
    const later = positionAfter(settledParent, kind, scaleTokens(o200k - dropped, kind, scale));
    const isSettled = kind === 'user' || (parent === settledParent && dropped === 0);
    settled.push(later);
    positions.push(
      isSettled ? later : positionAfter(parent, kind, scaleTokens(o200k, kind, scale)),
    );
  }
  return positions;
}

function positionAfter(
  parent: Position | undefined,
  kind: Position['kind'],
  added: number,
): Position {
  const position: Position = {
    parent,
    kind,
    depth: parent ? parent.depth + 1 : 0,
    tokens: (parent?.tokens ?? 0) + added,
    system: parent?.system,
  };
  const isOpening = parent?.kind === 'tools' || parent?.system === parent;
  if (kind === 'system' && isOpening) position.system = position;
  return position;
}
