import { z } from 'zod';
import { counted } from '../../core/counted.ts';
import { fingerprint } from '../../core/io/files.ts';
import { priceTrace, unpricedIn, withSheets } from '../../core/pricing/ledger.ts';
import { CACHE_RULES, type PriceSheet } from '../../core/pricing/price-sheet.ts';
import type { Replay } from '../../core/records/bundle.ts';
import { agentCalls, type Trace } from '../../core/records/trace.ts';
import { someOf } from '../../datasets/values.ts';
import { dollars, whole } from '../format.ts';
import { clustersIn, hasResult, type SavedRun } from '../saved-run.ts';
import { cacheBreaks } from '../stats/cache-breaks.ts';
import { type Group, groups, mean, sum } from '../stats/rate.ts';
import { isControl } from '../stats/served.ts';
import { allowance, at, check, type Finding, isSampled } from './check.ts';
import { type CostPair, exactly, riseEvidence, totalsOf } from './noise.ts';

export const COST_TOLERANCE = 0.1;
const MOST_DETAILS = 3;

const amount = z.number().min(0);
const sheet = z.looseObject({
  id: z.string(),
  scale: z.looseObject({ factor: amount, perMessage: amount, perToolResult: amount }),
  cache: z.looseObject({ rule: z.enum(CACHE_RULES), minTokens: amount }),
  rates: z.looseObject({ input: amount, output: amount, cacheRead: amount }),
  source: z.string(),
  date: z.string(),
});

const sessionCost = z.object({
  /** Averaged over trials. */
  usd: amount,
  /** Where the session overflowed: how many of the agent's calls `usd` covers. */
  upTo: amount.optional(),
  /** A digest of the calls. Equal calls cost the same, whatever a later cost model makes of them. */
  calls: z.string(),
  /** How often the preset broke the cache, and at which call first. */
  breaks: amount.optional(),
  firstBreak: amount.optional(),
});
type SessionCost = z.infer<typeof sessionCost>;

export const costFields = {
  /** The agent's sheet, then those of summarisers. Later runs are priced on these, not on their own. */
  prices: z.tuple([sheet], sheet).optional(),
  /** By preset and session. */
  cost: z.record(z.string(), z.record(z.string(), sessionCost)).optional(),
};
type Sheets = [PriceSheet, ...PriceSheet[]];
export type Costs = { prices?: Sheets; cost?: Record<string, Record<string, SessionCost>> };

const agentIndexes = ({ calls }: Trace): number[] =>
  calls.flatMap(({ purpose }, index) => (purpose === 'agent' ? [index] : []));

/** Each session's trials. */
const sessionsOf = ({ replays }: SavedRun, preset: string): Group<Replay>[] =>
  groups(
    replays.filter((replay) => replay.preset === preset && hasResult(replay)),
    ({ session }) => session,
  );

/** How many calls every trial made, where one overflowed. */
function reachOf(trials: Replay[]): number | undefined {
  const stopped = trials.filter(({ status }) => status === 'overflow');
  return stopped.length > 0
    ? Math.min(...stopped.map(({ trace }) => agentCalls(trace).length))
    : undefined;
}

/** NaN where a summariser has no price. */
function priceOf(trials: Replay[], prices: Sheets, upTo: number | undefined): number {
  const each = trials.map(({ trace }) => {
    const end = upTo === undefined ? undefined : (agentIndexes(trace)[upTo - 1] ?? Infinity) + 1;
    const calls = priceTrace(withSheets(trace, prices), prices[0]).slice(0, end);
    return sum(calls.map(({ costUsd }) => costUsd));
  });
  return Number(mean(each).toPrecision(6));
}

function digestOf(trials: Replay[]): string {
  const each = trials.map(({ trace: { calls, nodes } }) =>
    fingerprint([calls, sum(nodes.map(([, , tokens]) => tokens))]),
  );
  return fingerprint([...new Set(each)]).slice(0, 12);
}

/** What a baseline holds of a run's cost: nothing where it has no prices, or replayed no session. */
export function costsOf(run: SavedRun): Costs {
  const { manifest, replays } = run;
  if (!manifest.prices[0] || manifest.mode === 'once') return {};
  const summarisers = replays.flatMap(({ trace }) =>
    Object.entries(trace.sheets ?? {}).flatMap(([id, own]) => (own ? [{ ...own, id }] : [])),
  );
  const prices: Sheets = [
    manifest.prices[0],
    ...groups(summarisers, ({ id }) => id).map(([first]) => first),
  ];
  const held = (trials: Group<Replay>): [string, SessionCost][] => {
    const upTo = reachOf(trials);
    const usd = priceOf(trials, prices, upTo);
    if (Number.isNaN(usd) || upTo === 0) return [];
    const breaks = cacheBreaks(trials[0].trace);
    const broken = breaks[0] && { breaks: breaks.length, firstBreak: breaks[0].call };
    return [[trials[0].session, { usd, upTo, calls: digestOf(trials), ...broken }]];
  };
  const presets = manifest.presets
    .filter((preset) => !isControl(preset))
    .map(({ name }) => [name, sessionsOf(run, name).flatMap(held)] as const)
    .filter(([, sessions]) => sessions.length > 0)
    .map(([name, sessions]) => [name, Object.fromEntries(sessions)]);
  return presets.length > 0 ? { prices, cost: Object.fromEntries(presets) } : {};
}

/** A session that stops sooner than it did is cheaper for that alone, which must offset nothing. */
function costNow(trials: Replay[], old: SessionCost, prices: Sheets): number {
  const usd = priceOf(trials, prices, old.upTo);
  if (digestOf(trials) === old.calls) return old.usd;
  const reach = reachOf(trials) ?? Infinity;
  return reach < (old.upTo ?? Infinity) ? Math.max(usd, old.usd) : usd;
}

const PARTS = {
  tools: 'the list of tools',
  system: 'the system prompt',
  user: "a user's message",
  assistant: 'an earlier reply',
  tool: 'a tool result',
};

type Compared = CostPair & { old: SessionCost; trace: Trace };

function riseLine({ session, before, after, old, trace }: Compared): string {
  const breaks = cacheBreaks(trace);
  const rise = `${session}: ${dollars(before)} before, ${dollars(after)} now.`;
  if (!breaks[0]) return `${rise} The cache never breaks, so the calls are larger or more.`;
  const then = old.breaks ? `at ${whole(old.breaks)}, first at call ${old.firstBreak}` : 'never';
  return `${rise} The cache first breaks at call ${breaks[0].call}, where ${PARTS[breaks[0].part]} changes. It breaks at ${whole(breaks.length)} of ${counted(agentCalls(trace).length, 'call')} (baseline: ${then}).`;
}

function changeText(before: number, after: number): string {
  if (after === before) return 'no change';
  if (before === 0) return 'no longer free';
  const ratio = after / before;
  if (ratio >= 2) return `${ratio.toFixed(1)} times as much`;
  return `${(Math.abs(ratio - 1) * 100).toFixed(1)}% ${ratio > 1 ? 'more' : 'less'}`;
}

/** Each preset's total, on the baseline's prices, over the sessions that both runs have. */
export function costFindings(
  { prices, cost }: Costs,
  run: SavedRun,
  tolerance = COST_TOLERANCE,
): Finding[] {
  if (!prices || !cost) return [];
  const clusters = clustersIn(run.manifest);
  return run.manifest.presets.flatMap(({ name: preset }): Finding[] => {
    const held = at(cost, preset);
    const pairs = sessionsOf(run, preset).flatMap((trials): Compared[] => {
      const [{ session, trace }] = trials;
      const old = at(held, session);
      if (!old) return [];
      const after = costNow(trials, old, prices);
      return [{ session, cluster: clusters.get(session), before: old.usd, after, old, trace }];
    });
    const name = `${preset} cost`;
    const unknown = (why: string): Finding[] => [
      { evidence: exactly(false), explain: () => check(name, 'error', `unknown, since ${why}`) },
    ];
    const played = new Set(pairs.map(({ session }) => session));
    const unplayed = [...clusters.keys()].filter((id) => at(held, id) && !played.has(id));
    if (unplayed.length > 0)
      return unknown(`this run has no whole replay of ${someOf(unplayed, 5)}`);
    if (pairs.length === 0) return [];
    const [before, after] = totalsOf(pairs);
    if (Number.isNaN(after)) {
      const models = new Set(pairs.flatMap(({ trace }) => unpricedIn(withSheets(trace, prices))));
      return unknown(`${someOf([...models], 5)} has no price; add its sheet to --prices`);
    }
    const sampled = isSampled(run, preset);
    const tally = `${changeText(before, after)}, and ${allowance(tolerance)} more is allowed (${dollars(before)} before, ${dollars(after)} now, for ${counted(pairs.length, 'session')} on ${prices[0].id})`;
    const rises = pairs
      .filter((pair) => pair.after > pair.before)
      .sort((a, b) => b.after - b.before - (a.after - a.before));
    const explain: Finding['explain'] = (verdict) => ({
      name,
      verdict,
      message:
        verdict === 'inconclusive' ? `${tally}: these sessions cannot tell that from noise` : tally,
      details: verdict === 'pass' ? [] : rises.slice(0, MOST_DETAILS).map(riseLine),
      slipped: after > before,
    });
    const evidence = sampled
      ? riseEvidence(pairs, tolerance)
      : exactly(after > before * (1 + tolerance));
    return [{ evidence, explain }];
  });
}
