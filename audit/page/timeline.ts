import type { Session } from '../../core/dataset.ts';
import type { Message } from '../../core/message.ts';
import type { ClientEdit } from '../../core/records/recorded.ts';
import { whole } from '../../reports/format.ts';
import { type Call, FILLS, type TimelinePoint } from '../audit.ts';

const MAX_POINTS = 200;
const MAX_NOTES = 3;
const CHARACTERS_A_TOKEN = 4;
/** A smaller rewrite is the ordinary wobble at the cache's end. */
const MARKED_TOKENS = 2_000;
/** Where calls share a point, the first of these that any has is shown. */
const MARKS = ['compaction', 'pause', 'break'] as const;
const FILL_OF = { system: 'prompt', user: 'user', assistant: 'agent', tool: 'tool' } as const;

type Marked = Pick<TimelinePoint, 'mark' | 'note'>;
type Fills = Record<(typeof FILLS)[number], number>;

const fillsOf = (size: (fill: keyof Fills) => number): Fills =>
  Object.fromEntries(FILLS.map((fill) => [fill, size(fill)])) as Fills;
const sum = (fills: Fills): number => FILLS.reduce((total, fill) => total + fills[fill], 0);
export const contextOf = ({ tokens }: TimelinePoint): number => tokens.reduce((a, b) => a + b, 0);

function guessed(messages: readonly Message[]): Fills {
  const fills = fillsOf(() => 0);
  for (const { role, content, tool_calls: calls = [], attached = 0, usage } of messages) {
    const characters = calls.reduce(
      (count, { function: call }) => count + call.name.length + call.arguments.length,
      content?.length ?? 0,
    );
    // A reply's thinking is in its recorded output, and not in its text.
    fills[FILL_OF[role]] += Math.max(
      characters / CHARACTERS_A_TOKEN + attached,
      usage?.output ?? 0,
    );
  }
  return fills;
}

/** The same mix at another size. What has no mix goes to `otherwise`. */
function scaled(fills: Fills, size: number, otherwise: keyof Fills): Fills {
  const total = sum(fills);
  return fillsOf((fill) =>
    total > 0 ? (fills[fill] * size) / total : fill === otherwise ? size : 0,
  );
}

/** Whatever the first call's messages do not explain is the prompt that logs leave out. */
function opened(added: Fills, input: number): Fills {
  const rest = input - sum(added);
  return rest < 0 ? scaled(added, input, 'prompt') : { ...added, prompt: added.prompt + rest };
}

function grown(before: Fills, added: Fills, input: number, cleared: boolean): Fills {
  const growth = input - sum(before);
  const more = growth >= 0 && !cleared ? scaled(added, growth, 'prompt') : added;
  const fills = fillsOf((fill) => before[fill] + more[fill]);
  if (cleared) fills.tool = Math.max(0, fills.tool - (sum(fills) - input));
  const prompt = Math.min(fills.prompt, input);
  const rest = scaled({ ...fills, prompt: 0 }, input - prompt, 'prompt');
  return { ...rest, prompt: prompt + rest.prompt };
}

/** The prompt stays, the messages that were kept are guessed, and the rest came with the summary. */
function compacted(
  before: Fills | undefined,
  { messages }: Session,
  edit: ClientEdit,
  call: Call,
): Fills {
  const kept = (edit.sent ?? []).flatMap((run) =>
    Array.isArray(run) ? messages.slice(run[0], run[1] + 1) : [],
  );
  const fills = guessed([...kept, ...messages.slice(edit.before, call.message)]);
  fills.summary = (edit.summary?.length ?? 0) / CHARACTERS_A_TOKEN;
  if (!before) return opened(fills, call.usage.input);
  fills.prompt = before.prompt;
  const rest = call.usage.input - sum(fills);
  return rest < 0
    ? scaled(fills, call.usage.input, 'summary')
    : { ...fills, summary: fills.summary + rest };
}

/** Whole numbers that still add up. */
function rounded(fills: Fills): number[] {
  let total = 0;
  return FILLS.map((fill) => {
    const before = Math.round(total);
    total += fills[fill];
    return Math.round(total) - before;
  });
}

/** A note names its call, since a point may stand for several. */
function rewriteOf({ kind, number, rewritten, parts, cause }: Call): Marked[] {
  if (rewritten < MARKED_TOKENS) return [];
  const call = kind === 'reply' ? `Call ${whole(number)}` : `A call after call ${whole(number)}`;
  return [
    {
      mark: parts?.rewrite_after_pause ? 'pause' : 'break',
      note: `${call} sent ${whole(rewritten)} tokens again.${cause ? ` Likely cause: ${cause}.` : ''}`,
    },
  ];
}

/** One sign for several events. */
function together(events: readonly Marked[]): Marked {
  const mark = MARKS.find((kind) => events.some((event) => event.mark === kind));
  const notes = MARKS.flatMap((kind) => events.filter((event) => event.mark === kind))
    .slice(0, MAX_NOTES)
    .map(({ note }) => note);
  const isCut = events.filter((event) => event.mark).length > notes.length;
  return mark ? { mark, note: `${notes.join(' ')}${isCut ? ' More nearby.' : ''}` } : {};
}

const added = (a: number | null, b: number | null): number | null =>
  a === null || b === null ? null : a + b;

/** Joins neighbours until few enough are left. A joined point has their last call, their largest context and all their cost. */
function thinned(points: TimelinePoint[]): TimelinePoint[] {
  const size = Math.ceil(points.length / MAX_POINTS);
  if (size <= 1) return points;
  return Array.from({ length: Math.ceil(points.length / size) }, (_, index) => {
    const group = points.slice(index * size, (index + 1) * size);
    return {
      call: (group.at(-1) as TimelinePoint).call,
      tokens: group.reduce((a, b) => (contextOf(b) > contextOf(a) ? b : a)).tokens,
      cost_usd: group.map((point) => point.cost_usd).reduce(added),
      ...together(group),
    };
  });
}

/** A point for each reply. Its cost takes in the other calls since the reply before, and is null if one has no price. */
export function timelineOf(session: Session, calls: readonly Call[]): TimelinePoint[] {
  const points: TimelinePoint[] = [];
  let fills: Fills | undefined;
  let from = 0;
  let events: Marked[] = [];
  let cost: number | null = 0;
  for (const call of calls) {
    cost = added(cost, call.parts ? Object.values(call.parts).reduce((a, b) => a + b) : null);
    const { input } = call.usage;
    if (call.kind !== 'reply' || input === 0) {
      events.push(...rewriteOf(call));
      continue;
    }
    const edits = (session.recorded?.edits ?? []).filter(
      ({ before }) => before > from && before <= call.message,
    );
    const compaction = edits.findLast(({ kind }) => kind === 'compaction');
    const fresh = guessed(session.messages.slice(from, call.message));
    // Where the calls start in mid-session, the latest compaction may be long past.
    const isJustAfter =
      compaction &&
      (fills ||
        !session.messages.slice(compaction.before, call.message).some(({ usage }) => usage));
    if (isJustAfter) {
      const before = fills ? ` from ${whole(sum(fills))}` : '';
      const note = `Compacted after call ${whole(call.number - 1)},${before} to ${whole(input)} tokens.`;
      events.push({ mark: 'compaction', note });
    } else events.push(...rewriteOf(call));
    if (compaction) fills = compacted(fills, session, compaction, call);
    else if (fills)
      fills = grown(
        fills,
        fresh,
        input,
        edits.some(({ kind }) => kind === 'clearing'),
      );
    else fills = opened(fresh, input);
    points.push({ call: call.number, tokens: rounded(fills), cost_usd: cost, ...together(events) });
    from = call.message;
    cost = 0;
    events = [];
  }
  const last = points.at(-1);
  if (last)
    Object.assign(last, { cost_usd: added(last.cost_usd, cost) }, together([last, ...events]));
  return thinned(points);
}
