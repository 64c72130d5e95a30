import { agentCalls, type Trace, type TraceNode } from '../../core/records/trace.ts';

/** A call whose request is not the one before with messages added. */
export interface CacheBreak {
  /** Among the agent's calls, from 1. */
  call: number;
  /** The first part of the earlier request that this one no longer has in its place. */
  part: TraceNode[1];
}

/** The breaks that the preset caused. They are the same on every price sheet, as pauses are not. */
export function cacheBreaks(trace: Trace): CacheBreak[] {
  const node = (index: number): TraceNode => trace.nodes[index] as TraceNode;
  const prompts = agentCalls(trace).map(({ prompt }) => prompt);
  return prompts.slice(1).flatMap((prompt, index) => {
    let [earlier, later] = [prompts[index] as number, prompt];
    let part: CacheBreak['part'] | undefined;
    // A parent comes before its children, so the later of two nodes is never where the paths meet.
    while (earlier !== later) {
      if (later > earlier) later = node(later)[0] ?? -1;
      else [earlier, part] = [node(earlier)[0] ?? -1, node(earlier)[1]];
    }
    return part ? [{ call: index + 2, part }] : [];
  });
}
