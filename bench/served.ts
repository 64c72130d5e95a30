// Calls served and cost, with 32,000 tokens of room for the messages of each log's main session.
// Usage: node bench/served.ts FOLDER [--no-thinking]
import { parseArgs } from 'node:util';
import type { Session } from '../core/dataset.ts';
import { priceTrace } from '../core/pricing/ledger.ts';
import { findSheet, type PriceSheet } from '../core/pricing/prices.ts';
import { servedCalls } from '../core/records/needs.ts';
import { O200K } from '../core/tokens.ts';
import { loadDataset } from '../datasets/load.ts';
import { reader } from '../models/reader/reader.ts';
import { loadPresetOrControl } from '../providers/controls/controls.ts';
import { needsOf } from '../providers/needs/session-needs.ts';
import { replay } from '../providers/replay/replay.ts';
import { dollars } from '../reports/format.ts';
import { type Observation, rateOf, sum } from '../reports/stats/rate.ts';
import { refetchOf } from '../reports/stats/refetch.ts';

const ROOM = 32_000;
const WINDOWS = {
  full_history: 1_000_000,
  oracle: ROOM,
  recency: ROOM,
  hybrid: ROOM,
  clear_tool_outputs: ROOM,
};
const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { 'no-thinking': { type: 'boolean' } },
});
const prices = findSheet('claude-sonnet-5-5') as PriceSheet;
const percent = (share: number): string => `${(100 * share).toFixed(1)}%`;

/** Without usage or tools, nothing but the messages takes room. */
function messagesAlone({ id, messages }: Session): Session {
  const own = messages.map(({ usage: _usage, opaque, ...message }) =>
    opaque && !values['no-thinking'] ? { ...message, opaque } : message,
  );
  return { id, messages: own, tools: [], probes: [] };
}

async function measure(name: string, window: number, sessions: Session[]): Promise<string> {
  const preset = await loadPresetOrControl({ preset: name });
  const run = { model: reader, mode: 'replay' as const, window, scale: O200K, prices };
  const calls: Observation[] = [];
  const total = { usd: 0, misses: 0, stopped: 0 };
  for (const session of sessions) {
    const { record } = await replay({ run, preset, session, trial: 1 });
    const served = new Set(record.needs && servedCalls(record.needs));
    for (const call of record.needs?.calls ?? [])
      calls.push({ session: session.id, probe: String(call), value: Number(served.has(call)) });
    if (record.status !== 'ok') total.stopped++;
    total.usd += sum(priceTrace(record.trace, prices).map(({ costUsd }) => costUsd));
    total.misses += refetchOf(record, prices)?.usd ?? 0;
  }
  const rate = rateOf(calls);
  const share = rate ? `${percent(rate.value)} (${rate.interval.map(percent).join(' to ')})` : '-';
  const cost =
    total.stopped > 0
      ? `${total.stopped} sessions stopped`
      : `${dollars(total.usd)}, and ${dollars(total.misses)} for misses`;
  return `${name}: served ${share}; ${cost}`;
}

const dataset = await loadDataset(positionals[0] ?? '.', { plant: 0 });
const sessions = dataset.sessions.filter(({ recorded }) => !recorded?.parent).map(messagesAlone);
const byCall = sessions.flatMap(({ messages }) => [...needsOf(messages).byCall.values()]);
console.log(`${sessions.length} sessions: ${byCall.flat().length} needs in ${byCall.length} calls`);
for (const [name, window] of Object.entries(WINDOWS))
  console.log(await measure(name, window, sessions));
