import type { Session } from '../../core/dataset.ts';
import type { Usage } from '../../core/message.ts';
import { firstRecordedCall, unloggedTokens } from '../../core/pricing/hidden-prefix.ts';
import { priceTrace } from '../../core/pricing/ledger.ts';
import {
  findSheet,
  type PriceSheet,
  priceUsage,
  scaleFor,
  unpriced,
} from '../../core/pricing/prices.ts';
import { TraceRecorder } from '../../core/pricing/trace-recorder.ts';
import type { Bill, InputBill } from '../../core/records/bill.ts';
import { Clock } from './clock.ts';

const LONG_CACHE_SECONDS = 3600;

/** Modelled beside recorded, for the unedited history on the log's own model. Needs usage. */
export function billOf(session: Session): Bill | undefined {
  const first = session.messages[firstRecordedCall(session)]?.usage;
  if (!first) return undefined;
  const { model, compactions = 0, partial = false } = session.recorded ?? {};
  const sheet = findSheet(model ?? '');
  const recorded = session.messages.flatMap(({ role, usage }) =>
    role === 'assistant' && usage?.input ? [usage] : [],
  );
  // A log that never says what was cached would look several times dearer than its bill.
  const tellsCache = recorded.some(({ cacheRead }) => cacheRead !== undefined);
  const modelled = modelCalls(session, { first, sheet: sheet ?? unpriced(model ?? '') });
  return {
    session: session.id,
    model: model ?? null,
    calls: recorded.length,
    compactions,
    unloggedTokens: Math.round(unloggedTokens(session) * scaleFor(model ?? '').factor),
    partial,
    modelled: total(modelled, sheet),
    recorded: total(recorded, tellsCache ? sheet : undefined),
  };
}

/** The first call also shows which cache the client writes to, and what was in it already. */
function modelCalls(
  session: Session,
  { first, sheet }: { first: Usage; sheet: PriceSheet },
): Usage[] {
  const { tools, messages } = session;
  const recorder = new TraceRecorder(unloggedTokens(session));
  const clock = new Clock();
  for (const [index, reply] of messages.entries()) {
    if (reply.role === 'assistant' && reply.usage?.input) {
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

function total(calls: readonly Usage[], sheet: PriceSheet | undefined): InputBill {
  return {
    inputTokens: calls.reduce((sum, { input }) => sum + input, 0),
    inputCostUsd: sheet
      ? calls.reduce((sum, usage) => sum + priceUsage({ ...usage, output: 0 }, sheet), 0)
      : null,
  };
}
