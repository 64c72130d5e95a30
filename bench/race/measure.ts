import type { Session } from '../../core/dataset.ts';
import type { Message } from '../../core/message.ts';
import { priceTrace } from '../../core/pricing/ledger.ts';
import { findSheet, type PriceSheet } from '../../core/pricing/prices.ts';
import type { Replay } from '../../core/records/bundle.ts';
import { servedCalls } from '../../core/records/needs.ts';
import type { TokenScale } from '../../core/tokens.ts';
import { reader } from '../../models/reader/reader.ts';
import { replay } from '../../providers/replay/replay.ts';
import { type Rate, rateOf, sum } from '../../reports/stats/rate.ts';
import { refetchOf } from '../../reports/stats/refetch.ts';
import { exchangesOf } from '../../strategies/cuts.ts';
import type { Preset, Strategy } from '../../strategies/strategy.ts';

export const PRICES = findSheet('claude-sonnet-5-5') as PriceSheet;
const NO_LIMIT = 1e9;

export interface Course {
  session: Session;
  window: number;
  /** How the window is counted. */
  scale: TokenScale;
}

export interface Score {
  served: Rate | null;
  /** Sessions that overflowed. */
  overflows: number;
  /** The cause of each session that stopped at an invalid request. */
  invalid: string[];
  /** Absent where a session stopped, so that stopping never looks cheap. */
  cost?: { usd: number; misses: number };
  peak: number;
  /** The share of all calls that were larger than the window. */
  over: number;
}

export interface Result {
  name: string;
  /** Why it has no score. */
  fault?: string;
  limited?: Score;
  /** For one that stops: it aims at the same window, but no request is refused. */
  unlimited?: Score;
}

const isBlank = ({ role, content, tool_calls }: Message): boolean =>
  role === 'assistant' && !tool_calls?.length && !content?.trim();

/** Mends what libraries do to real logs: they leave a blank reply, or drop a newest exchange that is too large. */
function mended(output: readonly Message[], input: readonly Message[]): readonly Message[] {
  if (output.every(({ role }) => role === 'system'))
    return [...output, ...(exchangesOf(input).at(-1) ?? [])];
  return output.some(isBlank) ? output.filter((message) => !isBlank(message)) : output;
}

/** The same preset, told of `window` in a run whose own is `NO_LIMIT`. */
function aimingAt(preset: Preset, window: number): Preset {
  const steps = preset.steps.map((step) => {
    const aimed: Strategy = async (messages, context) => {
      const aim = { ...context, window: window - (context.overhead ?? 0) };
      return mended(await step.strategy(messages, aim), messages);
    };
    return { ...step, strategy: Object.assign(aimed, step.strategy) };
  });
  return { ...preset, steps };
}

async function replayed(preset: Preset, { session, window, scale }: Course): Promise<Replay> {
  const run = { model: reader, mode: 'replay' as const, window, scale, prices: PRICES };
  const { record } = await replay({ run, preset, session, trial: 1 }, []);
  if (record.status === 'error')
    throw new Error(`${record.status} in ${session.id}: ${record.fault}`);
  if (record.summaries.length > 0 && preset.builtIn !== 'as_recorded')
    throw new Error('it needs a model to summarise, so it cannot be judged offline');
  return record;
}

function scoreOf(records: readonly Replay[], courses: readonly Course[]): Score {
  const calls = records.flatMap(({ needs, session }) => {
    const served = new Set(needs && servedCalls(needs));
    return (needs?.calls ?? []).map((call) => ({
      session,
      probe: String(call),
      value: Number(served.has(call)),
    }));
  });
  const overflows = records.filter(({ status }) => status === 'overflow').length;
  const invalid = records.flatMap(({ status, session, fault }) =>
    status === 'invalid' ? [`${session}: ${fault}`] : [],
  );
  const isOver = courses.flatMap(({ window, scale }, index) =>
    priceTrace((records[index] as Replay).trace, { ...PRICES, scale }).map(({ usage }) =>
      Number(usage.input > window),
    ),
  );
  const cost = {
    usd: sum(records.flatMap(({ trace }) => priceTrace(trace, PRICES).map((one) => one.costUsd))),
    misses: sum(records.map((record) => refetchOf(record, PRICES)?.usd ?? 0)),
  };
  return {
    served: rateOf(calls),
    overflows,
    invalid,
    ...(overflows + invalid.length === 0 && { cost }),
    peak: Math.max(0, ...records.map(({ peakContext }) => peakContext)),
    over: sum(isOver) / Math.max(1, isOver.length),
  };
}

/** Throws at the first session that ends in an error. */
export async function measure(preset: Preset, courses: readonly Course[]): Promise<Result> {
  const limited: Replay[] = [];
  const unlimited: Replay[] = [];
  // The oracle has no steps to aim.
  const canAim = preset.builtIn !== 'oracle';
  for (const course of courses) {
    const record = await replayed(preset, course);
    limited.push(record);
    unlimited.push(
      record.status !== 'ok' && canAim
        ? await replayed(aimingAt(preset, course.window), { ...course, window: NO_LIMIT })
        : record,
    );
  }
  const score = scoreOf(limited, courses);
  return {
    name: preset.name,
    limited: score,
    ...(!score.cost && { unlimited: scoreOf(unlimited, courses) }),
  };
}
