import type { Manifest, Replay } from '../core/records/bundle.ts';
import { dollars } from '../reports/format.ts';
import { sessionCosts } from '../reports/stats/session-cost.ts';

/** Every cell of a session shows the same replay's cost. */
const texts = new WeakMap<Replay, string | undefined>();

function describe(replay: Replay, manifest: Manifest): string | undefined {
  if (manifest.mode === 'once' || replay.trace.calls.length === 0) return undefined;
  if (replay.status !== 'ok') return 'No session cost: the session stopped early.';
  const costs = sessionCosts([replay], {
    ...manifest,
    prices: manifest.prices.slice(0, 2),
  }).flatMap(({ costUsd, prices }) => (costUsd === null ? [] : `${dollars(costUsd)} on ${prices}`));
  return costs.length > 0
    ? `Session cost (modelled, not spent): ${costs.join(', ')}.`
    : 'No session cost: a model has no price.';
}

/** A replay's `cost_usd` in sessions.csv, on the sheets that the closing table shows. */
export function sessionCostText(replay: Replay, manifest: Manifest): string | undefined {
  if (!texts.has(replay)) texts.set(replay, describe(replay, manifest));
  return texts.get(replay);
}
