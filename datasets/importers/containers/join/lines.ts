import type { OtherCall } from '../../../../core/records/recorded.ts';
import { isSameAgent, type Node, quotes } from './node.ts';

/** One agent's calls, each of which goes on from the one before. */
export interface Line {
  nodes: [Node, ...Node[]];
  /** Calls that were made for it, and are no part of its history. */
  others: { node: Node; kind: OtherCall['kind'] }[];
  parent?: Line;
}

/** How far from a call, in calls, its title or guard is sought where the log has no ids. */
const NEARBY = 8;

/** A title or a guard may be handed the whole conversation. A hand-over to another agent goes on, or answers a result. */
const isAside = (node: Node, parent: Node): boolean =>
  !!node.isSummariser ||
  (node.children.length === 0 && !isSameAgent(node, parent) && node.body.at(-1)?.role !== 'tool');

/** Splits the trees of calls into lines. At a fork, the branch that ends last is the history. */
function linesOf(nodes: readonly Node[]): Line[] {
  const ends = nodes.map(({ order }) => order);
  for (const node of nodes.toReversed()) {
    const parent = node.link?.parent;
    if (parent && !isAside(node, parent))
      ends[parent.order] = Math.max(ends[parent.order] as number, ends[node.order] as number);
  }
  const lines: Line[] = [];
  const homes = new Map<Node, { line: Line; isOff: boolean }>();
  for (const node of nodes) {
    const parent = node.link?.parent;
    const home = parent && homes.get(parent);
    const isAsideOf = parent && isAside(node, parent);
    const isNext = parent && !isAsideOf && ends[node.order] === ends[parent.order];
    if (home && !home.isOff && isNext) {
      home.line.nodes.push(node);
      homes.set(node, home);
    } else if (parent && home && (home.isOff || isAsideOf || isSameAgent(node, parent))) {
      const kind = node.isSummariser ? 'compaction' : isAsideOf ? 'side' : 'abandoned';
      home.line.others.push({ node, kind });
      homes.set(node, { line: home.line, isOff: true });
    } else {
      const line: Line = { nodes: [node], others: [], parent: home?.line };
      lines.push(line);
      homes.set(node, { line, isOff: false });
    }
  }
  return lines;
}

/** Of the lines of one trace: the first that is more than one call, or else the one with tools, or the largest. */
function mainOf(lines: readonly Line[]): Line {
  const weight = ({ nodes: [{ call, body }] }: Line): number =>
    (call.tools.length > 0 ? 1e9 : 0) + body.length * 1e6 + JSON.stringify(call.request).length;
  return (
    lines.find(({ nodes }) => nodes.length > 1) ??
    lines.reduce((best, line) => (weight(line) > weight(best) ? line : best))
  );
}

/** The sessions that the calls make. Side calls and retries go to the session that they were made for. */
export function sessionsOf(nodes: readonly Node[]): Line[] {
  const lines = linesOf(nodes);
  const lineOf = new Map(lines.flatMap((line) => line.nodes.map((node) => [node, line] as const)));
  const groupsBy = (id: 'trace' | 'thread'): Map<string | undefined, Line> => {
    const groups = Map.groupBy(lineOf, ([{ call }]) => call[id]);
    groups.delete(undefined);
    return new Map(
      [...groups].map(([key, members]) => [
        key,
        mainOf(
          [...new Set(members.map(([, line]) => line))].sort(
            (a, b) => a.nodes[0].order - b.nodes[0].order,
          ),
        ),
      ]),
    );
  };
  const [traces, threads] = [groupsBy('trace'), groupsBy('thread')];
  const absorbed = new Set<Line>();
  for (const line of lines) {
    const [first] = line.nodes;
    const { trace, thread } = first.call;
    const main = [traces.get(trace), threads.get(thread)].find(
      (one) => one && one !== line && !absorbed.has(one),
    );
    const isOthers = main && !main.nodes.some((node) => isSameAgent(node, first));
    if (line.nodes.length > 1) {
      if (isOthers && main.parent !== line) line.parent ??= main;
      continue;
    }
    const near = nodes
      .slice(Math.max(0, first.order - NEARBY), first.order + NEARBY + 1)
      .filter(
        (node) =>
          (lineOf.get(node)?.nodes.length ?? 0) > 1 &&
          node.call.thread === thread &&
          node.call.trace === trace,
      );
    const wording = ({ keys, body }: Node): string => keys.slice(0, body.length).join();
    const retry = near.find(
      (node) =>
        node.order > first.order &&
        isSameAgent(node, first) &&
        wording(node) === wording(first) &&
        (trace ?? thread ?? first.call.reply.length === 0),
    );
    const subject = near.find(
      (node) =>
        !isSameAgent(node, first) &&
        quotes(first.body, node.body.findLast(({ role }) => role === 'user')?.content),
    );
    const summarised = first.isSummariser
      ? nodes.find(
          (node) =>
            node.order > first.order &&
            node.link?.summary === first.call.reply.at(-1)?.content?.trim(),
        )
      : undefined;
    const host =
      lineOf.get((summarised ?? retry) as Node) ?? (isOthers ? main : lineOf.get(subject as Node));
    if (!host || host === line) continue;
    const kind = summarised ? 'compaction' : retry ? 'abandoned' : 'side';
    host.others.push({ node: first, kind }, ...line.others);
    absorbed.add(line);
  }
  return lines.filter((line) => !absorbed.has(line));
}
