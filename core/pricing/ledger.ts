import type { Usage } from '../message.ts';
import type { Trace, TraceCall, TraceNode } from '../records/trace.ts';
import { scaleTokens } from '../tokens.ts';
import { withLongCache } from './client-cache.ts';
import { type PriceSheet, priceUsage, sheetFor, unpriced } from './prices.ts';
import { type Position, promptCache } from './prompt-cache.ts';

export interface PricedCall {
  /** In the vendor's tokens. `input` includes cache reads and writes. */
  usage: Required<Pick<Usage, 'input' | 'output' | 'cacheRead' | 'cacheWrite'>>;
  /** NaN for a model with no sheet, so that no sum can take it for free. */
  costUsd: number;
}

/**
 * What each call of a session would be billed, starting from an empty prompt cache. `sheet` is the
 * agent's. A model that a call names has its own sheet, tokens and cache.
 */
export function priceTrace(trace: Trace, sheet: PriceSheet): PricedCall[] {
  const { nodes, calls, longCache, sheets = {} } = trace;
  const ledgers = new Map<string | undefined, Ledger>([
    [undefined, ledgerOf(nodes, withLongCache(sheet, longCache))],
  ]);
  for (const [model, own] of Object.entries(sheets)) {
    const ledger = ledgerOf(nodes, withLongCache(own ?? unpriced(model), longCache));
    ledgers.set(model, own ? ledger : (call) => ({ ...ledger(call), costUsd: Number.NaN }));
  }
  return calls.map((call) => (ledgers.get(call.model) as Ledger)(call));
}

/** The models that the trace names, and that have no sheet. */
export function unpricedIn({ sheets = {} }: Trace): string[] {
  return Object.keys(sheets).filter((model) => !sheets[model]);
}

/** The trace, where any of these sheets that is for a model that it names replaces the recorded one. */
export function withSheets(trace: Trace, given: readonly PriceSheet[]): Trace {
  if (!trace.sheets) return trace;
  const sheets = Object.entries(trace.sheets).map(([model, own]) => [
    model,
    sheetFor(model, given) ?? own,
  ]);
  return { ...trace, sheets: Object.fromEntries(sheets) };
}

/** Takes one model's calls in order. */
type Ledger = (call: TraceCall) => PricedCall;

function ledgerOf(nodes: readonly TraceNode[], sheet: PriceSheet): Ledger {
  const positions = positionsOf(nodes, sheet);
  const cache = promptCache(sheet.cache);
  let seconds = -Infinity;
  return (call) => {
    // Recorded timestamps can step back, which must not revive an expired entry.
    seconds = Math.max(seconds, call.seconds);
    const prompt = positions[call.prompt] as Position;
    const reply = positions[call.reply] as Position;
    const [, , replyTokens] = nodes[call.reply] as TraceNode;
    const intact = call.intact && Math.round(call.intact * sheet.scale.factor);
    const usage = {
      input: prompt.tokens,
      output: Math.round(replyTokens * sheet.scale.factor),
      ...cache({ purpose: call.purpose, seconds, prompt, reply, intact }),
    };
    return { usage, costUsd: priceUsage(usage, sheet) };
  };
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
