/**
 * Checks the audit's threshold sweep against recorded bills. Each compacted session is replayed at the
 * size at which its client compacted it: node bench/advice.ts LOGS...
 */
import { asRecorded, compactAt, median } from '../audit/advice/compact-at.ts';
import { stepsOf } from '../audit/advice/steps.ts';
import { billedCalls } from '../audit/money/calls.ts';
import { loadDataset } from '../datasets/load.ts';
import { dollars, percent } from '../reports/format.ts';
import { sum } from '../reports/stats/rate.ts';

for (const source of process.argv.slice(2)) {
  const { sessions } = await loadDataset(source);
  const pairs = sessions.flatMap((session) => {
    const calls = billedCalls(session);
    const steps = stepsOf(session, calls);
    const sizes = steps.filter((step) => step.isCompacted).map((step) => step.previous);
    if (sizes.length === 0) return [];
    const { usd, restart } = asRecorded(session, calls, steps);
    // The last context that was sent is just short of the one that set the compaction off.
    const replayed = compactAt(Math.max(...sizes) - 1, steps, restart);
    return { recorded: usd, modelled: replayed.usd, error: Math.abs(replayed.usd / usd - 1) };
  });
  if (pairs.length === 0) {
    console.log(`${source}: no priced session was compacted`);
    continue;
  }
  const errors = pairs.map(({ error }) => error);
  const total = (side: 'recorded' | 'modelled') => dollars(sum(pairs.map((pair) => pair[side])));
  console.log(
    `${source}: ${pairs.length} sessions, ${total('recorded')} recorded with summaries and ${total('modelled')} replayed; error median ${percent(median(errors) ?? 0)}, worst ${percent(Math.max(...errors))}`,
  );
}
