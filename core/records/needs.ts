/** Older text that a recorded reply used in a tool call, and that had to be in its context. */
export interface Need {
  /** The call that wanted it, from 1. */
  call: number;
  kind: 'line' | 'value';
  text: string;
  /** The latest earlier message that holds it: its index, who wrote it, and how many calls ago. */
  message: number;
  source: 'user' | 'tool' | 'agent';
  age: number;
  /** The tool whose result that is. */
  tool?: string;
}

export interface Miss extends Need {
  /** Such as "hybrid at call 41: dropped", or "overflow". */
  lostBy: string;
}

/** How one preset met one session's needs. A call is served where it has no miss. */
export interface NeedsRecord {
  needs: number;
  /** The calls that have needs, from 1. */
  calls: number[];
  misses: Miss[];
}

export function servedCalls({ calls, misses }: NeedsRecord): number[] {
  const unserved = new Set(misses.map(({ call }) => call));
  return calls.filter((call) => !unserved.has(call));
}
