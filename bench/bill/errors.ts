import type { Session } from '../../core/dataset.ts';
import { type ClientCache, clientCache } from '../../core/pricing/client-cache.ts';
import { inputBill, modelCalls } from '../../providers/replay/bill.ts';
import { loggedCalls } from '../../providers/replay/logged-calls.ts';
import { median } from '../../reports/stats/bills.ts';

/** How far each modelled figure is above the recorded one, as a share of it. NaN without a price. */
export interface Errors {
  tokens: number;
  /** Input cost, knowing only the first call's usage. */
  firstCall: number;
  /** Input cost of the second half, knowing only the first half's usage. */
  secondHalf: number;
  /** Input cost as `run` prices it, with each break where the log shows one. Not a prediction. */
  run: number;
}

export function errorsOn(session: Session): Errors {
  const calls = loggedCalls(session);
  const middle = calls.length >> 1;
  const error = (client: ClientCache, from = 0): number => {
    const [ours, theirs] = [modelCalls(session, client), calls].map(
      (billed) => inputBill(billed.slice(from)).inputCostUsd ?? Number.NaN,
    ) as [number, number];
    return ours / theirs - 1;
  };

  // Clients break the cache as a turn begins, so later turns are taken to do so as often as earlier ones.
  const known = clientCache(calls.slice(0, middle), session);
  const breaks = [...known.intact].filter(([index]) => index !== calls[0]?.index);
  const turnsIn = (from: number, to?: number): number[] =>
    calls
      .slice(from, to)
      .map(({ index }) => index)
      .filter((index) => session.messages[index - 1]?.role === 'user');
  const early = turnsIn(1, middle);
  const rate = early.filter((index) => known.intact.has(index)).length / (early.length || 1);
  const left = median(breaks.map(([, intact]) => intact)) ?? 0;
  const always = new Map([
    ...known.intact,
    ...turnsIn(middle).map((index) => [index, left] as const),
  ]);

  const client = clientCache(calls, session);
  return {
    tokens: inputBill(modelCalls(session, client)).inputTokens / inputBill(calls).inputTokens - 1,
    firstCall: error(clientCache(calls.slice(0, 1), session)),
    secondHalf:
      (1 - rate) * error(known, middle) + rate * error({ ...known, intact: always }, middle),
    run: error(client),
  };
}
