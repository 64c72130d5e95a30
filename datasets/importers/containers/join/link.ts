import { type Message, textOf } from '../../../../core/message.ts';
import { isSameAgent, type Link, type Node, quotes } from './node.ts';

/** How many calls back a summary is sought, and how many that end alike are compared. */
const REACH = 200;
/** Less text than this in common may be chance, where two requests do not open alike. */
const TELLING_CHARS = 120;

const isSummary = (message?: Message): boolean =>
  /summar|compact/i.test(message?.content?.slice(0, 300) ?? '');

/** A message at the end of a call, by which a later request shows that it goes on from there. */
interface Anchor {
  node: Node;
  /** Its index in the call's keys. */
  at: number;
}

const mayJoin = ({ call: a }: Node, { call: b }: Node): boolean =>
  a.thread === undefined || b.thread === undefined || a.thread === b.thread;

/** The reply, the request's last message, and the call before any results, which may since have been cleared. */
function anchorsOf(node: Node): Anchor[] {
  const { body, keys } = node;
  const caller = body.findLastIndex(({ role }) => role !== 'tool');
  return [...new Set([keys.length - 1, body.length - 1, caller])]
    .filter((at) => at >= 0)
    .map((at) => ({ node, at }));
}

/** The link that an anchor gives, where it is the body's message at `index`. With a rank, best first. */
function linkAt(
  node: Node,
  index: number,
  { node: parent, at }: Anchor,
): (Link & { rank: number[] }) | undefined {
  const { body } = node;
  const isReply = at >= parent.body.length;
  const end = index + 1 + (isReply ? 0 : parent.body.length - 1 - at);
  const results = body.slice(index + 1, end);
  // A request with nothing new is that call again, and no sequel to it.
  if (end >= body.length || !mayJoin(node, parent) || results.some(({ role }) => role !== 'tool'))
    return undefined;
  let run = 1;
  while (run <= Math.min(index, at) && node.keys[index - run] === parent.keys[at - run]) run++;
  const opensAlike = index === at && run > at;
  const isWhole =
    opensAlike &&
    results.every((_, offset) => node.keys[at + 1 + offset] === parent.keys[at + 1 + offset]);
  const sameAgent = isSameAgent(node, parent);
  if (!opensAlike) {
    const shared = body.slice(index + 1 - run, index + 1);
    const idOf = (message?: Message): string | undefined =>
      message?.tool_calls?.[0]?.id ?? message?.tool_call_id;
    const id = idOf(body[index]);
    const before = new Set(parent.keys);
    const isTelling =
      (index > 1 && node.keys.slice(0, index).every((key) => before.has(key))) ||
      (node.call.thread !== undefined && node.call.thread === parent.call.thread) ||
      (!!id && id === idOf([...parent.body, ...parent.call.reply][at])) ||
      (shared.some(({ role }) => role === 'assistant') &&
        (shared.map(textOf).join('').length >= TELLING_CHARS || (run > 1 && isSummary(body[0]))));
    if (!sameAgent || !isTelling) return undefined;
  }
  const follows = !isReply && body[end]?.role === 'assistant';
  const known = end + Number(follows);
  const rank = [isWhole, sameAgent, parent.children.length === 0].map(Number);
  return {
    parent,
    known,
    isWhole,
    reply: isReply || follows ? 'resent' : 'dropped',
    rank: [known, ...rank, run],
  };
}

/** The call whose end comes latest in this request. */
function byOverlap(node: Node, anchors: ReadonlyMap<number, Anchor[]>): Link | undefined {
  const isBetter = (a: number[], b: number[]): boolean =>
    (a.map((value, at) => value - (b[at] as number)).find(Boolean) ?? 0) > 0;
  for (let index = node.body.length - 2; index >= 0; index--) {
    let best: ReturnType<typeof linkAt>;
    for (const anchor of anchors
      .get(node.keys[index] as number)
      ?.slice(-REACH)
      .reverse() ?? []) {
      const link = linkAt(node, index, anchor);
      if (link && (!best || isBetter(link.rank, best.rank))) best = link;
    }
    if (best) return best;
  }
  return undefined;
}

const replyOf = ({ call }: Node): string | undefined => call.reply.at(-1)?.content?.trim();

/** The call that wrote text which this request now holds, though not as a reply or a tool's result. */
function summariserOf(node: Node, known: number, recent: readonly Node[]): Node | undefined {
  const given = [...node.system, ...node.body.slice(0, known)].filter(
    ({ role }) => role !== 'tool',
  );
  return recent.find(
    (other) =>
      mayJoin(node, other) &&
      !node.keys.includes(other.keys.at(-1) as number) &&
      quotes(given, replyOf(other)),
  );
}

/** For a request that keeps none of the messages before: by the summary in it, or by the app's own id. */
function bySummary(node: Node, recent: readonly Node[]): Link | undefined {
  const { body, call } = node;
  const own = recent.filter((other) => mayJoin(node, other) && isSameAgent(node, other));
  const link = { isWhole: false, reply: 'summarised' } as const;
  const summariser = summariserOf(node, body.length, recent);
  const wasShown = (other: Node): boolean =>
    other.children.length === 0 &&
    other.order < (summariser?.order ?? -1) &&
    [...other.body.slice(-2), ...other.call.reply].some(({ content }) =>
      quotes(summariser?.body ?? [], content),
    );
  const summarised = summariser?.link?.parent ?? own.find(wasShown);
  if (summariser && summarised && own.includes(summarised)) {
    const known = body.findIndex((message) => quotes([message], replyOf(summariser))) + 1;
    return { ...link, parent: summarised, known };
  }
  // Within one trace, this could as well be the next of several like sub-agents.
  const parent = own.find(
    (other) => call.thread !== undefined && other.call.thread === call.thread,
  );
  const hasSummary = isSummary(body[0]);
  const isNextTurn = call.trace !== undefined && call.trace !== parent?.call.trace;
  if (!parent || parent.keys[0] === node.keys[0] || !(hasSummary || isNextTurn)) return undefined;
  return { ...link, parent, known: Number(hasSummary && body.length > 1) };
}

/** Finds for each call the one that it goes on from, even where the agent has trimmed or summarised since. */
export function linkNodes(nodes: readonly Node[]): void {
  const anchors = new Map<number, Anchor[]>();
  for (const node of nodes) {
    const recent = (): Node[] => nodes.slice(Math.max(0, node.order - REACH), node.order).reverse();
    node.link ??= byOverlap(node, anchors) ?? bySummary(node, recent());
    const { link } = node;
    if (link && !link.isWhole) {
      const later = recent().filter(({ order }) => order > link.parent.order);
      const summariser = summariserOf(node, link.known, later);
      link.summariser = summariser;
      const isNew = (message: Message, index: number): boolean =>
        index < link.known &&
        message.role !== 'tool' &&
        !link.parent.keys.includes(node.keys[index] as number);
      const written = node.body.filter(isNew).find(isSummary);
      link.summary = (summariser && replyOf(summariser)) ?? written?.content ?? undefined;
    }
    link?.parent.children.push(node);
    for (const anchor of anchorsOf(node)) {
      const key = node.keys[anchor.at] as number;
      if (!anchors.has(key)) anchors.set(key, []);
      anchors.get(key)?.push(anchor);
    }
  }
  for (const node of nodes) {
    const { link } = node;
    if (!link?.summariser) continue;
    // An agent that goes on wrote no summary: its text was only handed to another, as a task is.
    if (link.summariser.children.length === 0) link.summariser.isSummariser = true;
    else if (link.reply !== 'summarised') link.summary = undefined;
    else {
      link.parent.children = link.parent.children.filter((child) => child !== node);
      node.link = undefined;
    }
  }
}
