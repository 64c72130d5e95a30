import type { Session } from '../../core/dataset.ts';
import { LONG_TTL_SECONDS, type PriceSheet, priceUsage } from '../../core/pricing/prices.ts';
import type { ClientEdit } from '../../core/records/recorded.ts';
import { findInstructions } from '../../providers/instructions/find-instructions.ts';
import { STAY } from '../../providers/needs/gaps.ts';
import { rereadingIn } from '../../providers/needs/rereading.ts';
import type { Call, Compaction } from '../audit.ts';
import { extendsContext } from '../money/calls.ts';
import { reusedValues, textAfter } from './kept.ts';
import { priceSummary, resultTokens, summaryTokens, writesLong } from './summary-call.ts';

const LOST_SHOWN = { instructions: 2, all: 5 };

/** A compaction, with the calls that sent the context since the one before it and until the next. */
interface Cut {
  edit: ClientEdit;
  /** The bounds of the messages on its two sides. */
  from: number;
  to: number;
  earlier: Call[];
  later: Call[];
  /** The calls that wrote its summary, where the log has them. */
  writers: Call[];
}

export function cutsOf({ messages, recorded }: Session, calls: readonly Call[]): Cut[] {
  const edits = recorded?.edits?.filter(({ kind }) => kind === 'compaction') ?? [];
  const between = (from: number, to: number): Call[] =>
    calls.filter(
      (call) =>
        extendsContext(call) && call.usage.input > 0 && from <= call.message && call.message < to,
    );
  return edits.map((edit, index) => {
    const [previous, next] = [edits[index - 1]?.before, edits[index + 1]?.before];
    const [from, to] = [previous ?? 0, next ?? messages.length + 1];
    const writers = calls.filter(
      ({ kind, message }) =>
        kind === 'compaction' && (previous ?? -1) < message && message <= edit.before,
    );
    const [earlier, later] = [between(from, edit.before), between(edit.before, to)];
    return { edit, from, to, earlier, later, writers };
  });
}

/** What the summary's call would have cost, for a log that leaves it out. */
export function modelledSummary({ edit, earlier }: Cut, summary: number): number | undefined {
  const last = earlier.at(-1);
  if (!last?.sheet) return undefined;
  const { usage, sheet } = last;
  const isLong = earlier.map(writesLong).findLast((long) => long !== undefined);
  const ttl = isLong ? LONG_TTL_SECONDS : (sheet.cache.ttlSeconds ?? Infinity);
  const isCold = Date.parse(edit.at ?? '') - Date.parse(last.at ?? '') > ttl * 1000;
  const cached = isCold || !(usage.cacheRead || usage.cacheWrite) ? 0 : usage.input;
  return priceSummary({ context: usage.input + usage.output, cached, summary }, sheet);
}

function costOf(cut: Cut, summary: number | null): number | null {
  const { writers, later } = cut;
  const rewrite = later[0] ? later[0].parts?.rewrite_after_compaction : 0;
  const summaries =
    writers.length > 0
      ? writers.map(({ usage, sheet }) => sheet && priceUsage(usage, sheet))
      : [summary === null ? undefined : modelledSummary(cut, summary)];
  const costs = [rewrite, ...summaries];
  return costs.every((cost) => cost !== undefined) ? costs.reduce((a, b) => a + b) : null;
}

/** In the `STAY` calls after it. The cost is that of sending the text once, and of the calls that fetched little else. */
function readAgain(cut: Cut, { messages }: Session, sheet?: PriceSheet): Compaction['read_again'] {
  const { edit, from, to, later } = cut;
  const replies = later.filter(({ kind }) => kind === 'reply');
  let end = edit.before;
  for (let seen = 0; end < Math.min(to, messages.length); end++)
    if (messages[end]?.role === 'assistant' && ++seen > STAY) break;
  const { calls, tokens } = rereadingIn(
    messages.slice(edit.before, end),
    messages.slice(from, edit.before),
    (text) => resultTokens(text, sheet),
  );
  const again = { calls, tokens: Math.round(tokens) };
  const [first] = replies;
  if (again.tokens === 0) return { ...again, cost_usd: 0 };
  if (!first?.sheet) return { ...again, cost_usd: null };
  const { input, output, cacheRead, cacheWrite } = first.usage;
  const cacheWriteLong = writesLong(first) ? tokens : 0;
  const sent = { input: tokens, output: 0, cacheWrite: cacheWrite ? tokens : 0, cacheWriteLong };
  const call = { input, output, cacheRead: cacheRead || cacheWrite ? input : 0 };
  const cost_usd = priceUsage(sent, first.sheet) + calls * priceUsage(call, first.sheet);
  return { ...again, cost_usd };
}

/** What each of a session's compactions did. `calls` are its `billedCalls`. */
export function compactionsOf(session: Session, calls: readonly Call[]): Compaction[] {
  const { messages } = session;
  const cuts = cutsOf(session, calls);
  const instructions = cuts.length > 0 ? findInstructions(session) : [];
  return cuts.map((cut) => {
    const { edit, from, to, earlier, later, writers } = cut;
    const sheet = (earlier.at(-1) ?? later[0])?.sheet;
    const summary = edit.summary ? Math.round(summaryTokens(edit.summary, sheet)) : null;
    const record: Compaction = {
      after_call: messages.slice(0, edit.before).filter(({ role }) => role === 'assistant').length,
      summary_tokens: summary,
      tokens_before: earlier.at(-1)?.usage.input ?? null,
      tokens_after: later[0]?.usage.input ?? null,
      cost_usd: costOf(cut, summary),
      cost_is_estimate: writers.length === 0,
      values: null,
      instructions: null,
      read_again: readAgain(cut, session, sheet),
    };
    const left = textAfter(edit, messages);
    if (left === undefined) return record;
    const judge = (texts: string[]) => {
      const lost = texts.filter((text) => !left.includes(text));
      return { lost, count: { of: texts.length, kept: texts.length - lost.length } };
    };
    const values = judge(reusedValues(session, { from, cut: edit.before, to }));
    const rules = judge(
      instructions.filter(({ message }) => message < edit.before).map(({ text }) => text),
    );
    const lost = [...rules.lost.slice(0, LOST_SHOWN.instructions), ...values.lost];
    return {
      ...record,
      values: values.count,
      instructions: rules.count,
      // A copy, since a slice would keep its whole message in memory.
      lost: structuredClone(lost.slice(0, LOST_SHOWN.all)),
    };
  });
}
