import type { Session } from '../../core/dataset.ts';
import { inputOf, type Message, type ToolCall } from '../../core/message.ts';
import type { ClientEdit } from '../../core/records/recorded.ts';
import type { Call, Carried } from '../audit.ts';
import { extendsContext } from './calls.ts';
import { rewriteCost } from './totals.ts';

const CHARACTERS_PER_TOKEN = 4;
/** No text is denser than this many times the usual, so further growth is something that the log omits. */
const MOST_DENSITY = 3;
const SHOWN_CHARACTERS = 120;

/** One tool result, and what the counted calls paid to send it. */
export interface Result {
  request?: ToolCall;
  /** The call that asked for it. */
  call: number;
  tokens: number;
  cost: number;
  /** False where the call that first sent it is counted elsewhere, or not at all. */
  isOwn: boolean;
}

/**
 * Each tool result's share of the input that was billed. Its size is its share, by characters, of how
 * much the context grew. It pays the rate of new input once, then that of the older context at each
 * later call, rewrites included, until the client drops it.
 */
export function resultsOf(
  { messages, recorded }: Session,
  calls: readonly Call[],
  counted: ReadonlySet<Call>,
): Result[] {
  const results: Result[] = [];
  const requests = new Map<string | undefined, ToolCall>();
  const edits = recorded?.edits?.filter(({ kind }) => kind !== 'prompt') ?? [];
  /** `paid` is what a token in the context since the start would have cost so far. */
  let [paid, liveTokens] = [0, 0];
  const live = new Map<number, { result: Result; paidBefore: number }>();
  const drop = (isDropped: (index: number) => boolean): void => {
    for (const [index, { result, paidBefore }] of live) {
      if (!isDropped(index)) continue;
      result.cost += result.tokens * (paid - paidBefore);
      liveTokens -= result.tokens;
      live.delete(index);
    }
  };
  let previous: Call | undefined;
  for (const call of calls) {
    if (!extendsContext(call)) continue;
    const from = previous?.message ?? 0;
    const since = edits.filter(({ before }) => from < before && before <= call.message);
    const isDropped = (index: number): boolean => since.some((edit) => drops(edit, index));
    if (since.length > 0) drop(isDropped);

    const { input, cacheRead = 0 } = call.usage;
    const parts = counted.has(call) ? call.parts : undefined;
    const older = cacheRead + call.rewritten;
    const olderCost = parts ? parts.cache_read + rewriteCost(parts) : 0;
    const newRate = parts && input > older ? parts.new_input / (input - older) : 0;

    const fresh = messages.slice(from, call.message);
    const weights = fresh.map((message, at) => (isDropped(from + at) ? 0 : weightOf(message)));
    const weight = weights.reduce((sum, one) => sum + one, 0);
    const growth = previous && since.length === 0 ? input - previous.usage.input : 0;
    const density =
      growth > 0 ? Math.min(MOST_DENSITY, growth / weight) : Math.min(1, input / weight);
    // What was new, and yet not billed as new, was read from the cache after a retry or in a fork.
    const newShare = Math.min(1, (input - older) / (weight * density)) || 0;
    const olderRate =
      olderCost / Math.max(1, older, liveTokens + (1 - newShare) * weight * density);
    paid += olderRate;

    for (const [at, message] of fresh.entries()) {
      for (const request of message.tool_calls ?? []) requests.set(request.id, request);
      if (message.role !== 'tool' || !weights[at]) continue;
      const tokens = weights[at] * density;
      const result: Result = {
        request: requests.get(message.tool_call_id),
        call: call.kind === 'reply' ? call.number - 1 : call.number,
        tokens,
        cost: tokens * (newShare * newRate + (1 - newShare) * olderRate),
        isOwn: counted.has(call),
      };
      results.push(result);
      live.set(from + at, { result, paidBefore: paid });
      liveTokens += tokens;
    }
    previous = call;
  }
  drop(() => true);
  return results;
}

/** Where the log does not say what an edit kept, nothing is charged after it. */
function drops({ before, sent = [] }: ClientEdit, index: number): boolean {
  return (
    index < before && !sent.some((run) => Array.isArray(run) && run[0] <= index && index <= run[1])
  );
}

function weightOf({ content, tool_calls = [], attached = 0, usage }: Message): number {
  let characters = content?.length ?? 0;
  for (const { function: call } of tool_calls)
    characters += call.name.length + call.arguments.length;
  // A reply's thinking is in its recorded output, and not in its text.
  return Math.max(characters / CHARACTERS_PER_TOKEN + attached, usage?.output ?? 0);
}

export const toolOf = ({ request }: Result): string => request?.function.name || 'unknown';

export function carried(result: Result, session: string): Carried {
  const given = result.request?.function.arguments ?? '';
  const values = Object.values(inputOf(given)).flat();
  const text = values.filter((value) => typeof value === 'string').join(' ') || given;
  return {
    tool: toolOf(result),
    results: 1,
    tokens: Math.round(result.tokens),
    cost_usd: result.cost,
    session,
    call: result.call,
    // A slice of a string keeps all of it alive, and a clone does not.
    text: structuredClone(text.slice(0, SHOWN_CHARACTERS).toWellFormed()),
  };
}
