import type { Session } from '../../core/dataset.ts';
import type { Usage } from '../../core/message.ts';
import { unloggedTokens } from '../../core/pricing/hidden-prefix.ts';
import { priceTrace } from '../../core/pricing/ledger.ts';
import { findSheet, priceUsage, scaleFor, unpriced } from '../../core/pricing/prices.ts';
import { TraceRecorder } from '../../core/pricing/trace-recorder.ts';
import type { Bill, InputBill } from '../../core/records/bill.ts';
import { addSpend } from '../../core/records/bundle.ts';
import { Clock } from './clock.ts';

const LONG_CACHE_SECONDS = 3600;

interface Billed {
  usage: Usage;
  model?: string;
}

/** Modelled beside recorded, for the unedited history on the log's own models. Needs usage. */
export function billOf(session: Session): Bill | undefined {
  const {
    model: usual,
    compactions = 0,
    partial = false,
    otherCalls = [],
  } = session.recorded ?? {};
  const replies = session.messages.flatMap(({ role, usage, model = usual }) =>
    role === 'assistant' && usage?.input ? [{ usage, model }] : [],
  );
  const others = otherCalls.map(({ usage, model = usual }) => ({ usage, model }));
  const all = [...replies, ...others];
  if (all.length === 0) return undefined;
  // A log that never says what was cached would look several times dearer than its bill.
  const priced = all.some(({ usage }) => usage.cacheRead !== undefined);
  // Models share no cache, so each has a trace of its own.
  const modelled = [...Map.groupBy(replies, ({ model }) => model)].flatMap(([model, [first]]) =>
    modelCalls(session, first as Billed).map((usage) => ({ usage, model })),
  );
  return {
    session: session.id,
    model: usual ?? null,
    calls: all.length,
    compactions,
    unloggedTokens: Math.round(unloggedTokens(session) * scaleFor(replies[0]?.model ?? '').factor),
    partial,
    modelled: total(modelled),
    recorded: total(all, { priced }),
    ...(others.length > 0 && { other: { calls: others.length, ...total(others, { priced }) } }),
  };
}

/** One model's calls. Its first also shows which cache the client writes to, and what was in it already. */
function modelCalls(session: Session, { usage: first, model }: Billed): Usage[] {
  const { tools, messages, recorded } = session;
  const sheet = findSheet(model ?? '') ?? unpriced(model ?? '');
  const recorder = new TraceRecorder(unloggedTokens(session));
  const clock = new Clock();
  for (const [index, reply] of messages.entries()) {
    if (
      reply.role === 'assistant' &&
      reply.usage?.input &&
      (reply.model ?? recorded?.model) === model
    ) {
      const when = { turn: clock.turn, seconds: clock.seconds };
      const request = { tools, messages: messages.slice(0, index), reply };
      recorder.record({ purpose: 'agent', ...when, ...request });
    }
    clock.advance(reply);
  }
  const long = Boolean(first.cacheWriteLong);
  const cache = long ? { ...sheet.cache, ttlSeconds: LONG_CACHE_SECONDS } : sheet.cache;
  return priceTrace(recorder.trace, { ...sheet, cache }).map(({ usage }, call) => {
    const warm = call === 0 ? Math.min(first.cacheRead ?? 0, usage.input) : 0;
    const cacheWrite = Math.max(0, usage.cacheWrite - warm);
    const cacheRead = usage.cacheRead + warm;
    return { ...usage, cacheRead, cacheWrite, cacheWriteLong: long ? cacheWrite : 0 };
  });
}

function total(calls: readonly Billed[], { priced = true } = {}): InputBill {
  const costs = calls.map(({ usage, model = '' }) => {
    const sheet = priced && findSheet(model);
    return sheet ? priceUsage({ ...usage, output: 0 }, sheet) : null;
  });
  return {
    inputTokens: calls.reduce((sum, { usage }) => sum + usage.input, 0),
    inputCostUsd: costs.reduce((sum, cost) => addSpend(sum, cost), 0),
  };
}
