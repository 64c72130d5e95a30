import type { Trace, TraceNode } from './trace.ts';

/** `count` nodes, each under the one before, with the kinds and sizes of those from `like` on. */
export interface NodeRun {
  parent: number | null;
  like: number;
  count: number;
}

/** A trace as it is saved. A change near the head repeats the whole history's nodes, as one run. */
export interface PackedTrace extends Omit<Trace, 'nodes'> {
  nodes: (TraceNode | NodeRun)[];
}

const SHORTEST_RUN = 4;

export function packTrace({ nodes, ...rest }: Trace): PackedTrace {
  const at = (index: number): TraceNode => nodes[index] as TraceNode;
  const runLength = (like: number, start: number): number => {
    let count = 0;
    for (; start + count < nodes.length; count++) {
      const [node, model] = [at(start + count), at(like + count)];
      if (node[1] !== model[1] || node[2] !== model[2] || node[3] !== model[3]) break;
      if (count > 0 && node[0] !== start + count - 1) break;
    }
    return count;
  };
  // Only a hint of where to look, so two pairs of sizes may share a key.
  const keyAt = (index: number): number => (at(index)[2] << 15) ^ (nodes[index + 1]?.[2] ?? 0);
  const lastWith = new Map<number, number>();
  const packed: PackedTrace['nodes'] = [];
  for (let index = 0; index < nodes.length; ) {
    const like = lastWith.get(keyAt(index)) ?? index;
    const count = like < index ? runLength(like, index) : 0;
    const isRun = count >= SHORTEST_RUN;
    packed.push(isRun ? { parent: at(index)[0], like, count } : at(index));
    for (const end = index + (isRun ? count : 1); index < end; index++)
      lastWith.set(keyAt(index), index);
  }
  return { nodes: packed, ...rest };
}

export function unpackTrace({ nodes: packed, ...rest }: PackedTrace): Trace {
  const nodes: TraceNode[] = [];
  for (const entry of packed) {
    if (Array.isArray(entry)) {
      nodes.push(entry);
      continue;
    }
    for (let offset = 0; offset < entry.count; offset++) {
      const parent = offset === 0 ? entry.parent : nodes.length - 1;
      nodes.push((nodes[entry.like + offset] as TraceNode).with(0, parent) as TraceNode);
    }
  }
  return { nodes, ...rest };
}
