import type { Session } from '../../core/dataset.ts';
import type { Message, Usage } from '../../core/message.ts';
import { type ClientCache, clientCache } from '../../core/pricing/client-cache.ts';
import { unloggedTokens } from '../../core/pricing/hidden-prefix.ts';
import { priceTrace } from '../../core/pricing/ledger.ts';
import { findSheet, priceUsage, scaleFor, unpriced } from '../../core/pricing/prices.ts';
import { TraceRecorder } from '../../core/pricing/trace-recorder.ts';
import type { Bill, InputBill } from '../../core/records/bill.ts';
import { addSpend } from '../../core/records/bundle.ts';
import { knownEdits, sentAfter } from '../controls/as-recorded.ts';
import { loggedCalls } from './logged-calls.ts';

interface Billed {
  usage: Usage;
  model?: string;
}

/** Modelled beside recorded, for what the client sent, on the log's own models. Needs usage. */
export function billOf(session: Session): Bill | undefined {
  const {
    model: usual,
    compactions = 0,
    partial = false,
    otherCalls = [],
  } = session.recorded ?? {};
  const replies = loggedCalls(session);
  const others = otherCalls.map(({ usage, model = usual }) => ({ usage, model }));
  const all = [...replies, ...others];
  if (all.length === 0) return undefined;
  // A log that never says what was cached would look several times dearer than its bill.
  const priced = all.some(({ usage }) => usage.cacheRead !== undefined);
  const client = clientCache(replies, session);
  return {
    session: session.id,
    model: usual ?? null,
    calls: all.length,
    compactions,
    // A compaction also removed the unlogged history of a log that starts midway.
    followsEdits: !partial && knownEdits(session).length >= compactions,
    unloggedTokens: Math.round(unloggedTokens(session) * scaleFor(replies[0]?.model ?? '').factor),
    partial,
    breaks: replies.slice(1).filter(({ index }) => client.intact.has(index)).length,
    longCache: client.isLong,
    modelled: inputBill(modelCalls(session, client)),
    recorded: inputBill(all, { priced }),
    ...(others.length > 0 && { other: { calls: others.length, ...inputBill(others, { priced }) } }),
  };
}

/** The usage that the ledger gives each logged call, with the requests of `as_recorded`. */
export function modelCalls(
  session: Session,
  { isLong, keepsThinking, intact }: ClientCache,
): Billed[] {
  const { tools, messages } = session;
  const calls = loggedCalls(session);
  const usual = calls[0]?.model ?? '';
  const edits = knownEdits(session);
  const recorder = new TraceRecorder(unloggedTokens(session), { keepsThinking });
  for (const { index, seconds, model } of calls) {
    const history = messages.slice(0, index);
    const edit = edits.findLast(({ before }) => before <= index);
    recorder.record({
      purpose: 'agent',
      ...(model !== usual && { model }),
      turn: 1,
      seconds,
      intact: intact.get(index),
      tools,
      messages: edit ? sentAfter(edit, history) : history,
      reply: messages[index] as Message,
    });
  }
  const trace = { ...recorder.trace, longCache: isLong };
  return priceTrace(trace, findSheet(usual) ?? unpriced(usual)).map(({ usage }, at) => ({
    usage: { ...usage, cacheWriteLong: isLong ? usage.cacheWrite : 0 },
    model: calls[at]?.model,
  }));
}

export function inputBill(calls: readonly Billed[], { priced = true } = {}): InputBill {
  const costs = calls.map(({ usage, model = '' }) => {
    const sheet = priced && findSheet(model);
    return sheet ? priceUsage({ ...usage, output: 0 }, sheet) : null;
  });
  return {
    inputTokens: calls.reduce((sum, { usage }) => sum + usage.input, 0),
    inputCostUsd: costs.reduce((sum, cost) => addSpend(sum, cost), 0),
  };
}
