import { hash } from 'node:crypto';
import type { Session } from '../../core/dataset.ts';
import { callIds } from '../../datasets/origins.ts';
import type { Call } from '../audit.ts';

/** Counts a call once, whichever forks and resumed sessions repeat it. */
export class SeenCalls {
  // 53-bit digests, to save memory. Among a million calls, the odds that any two share one are 1 in 18,000.
  readonly #seen = new Set<number>();

  /** Those of a session's calls that no earlier session held. */
  claim(calls: readonly Call[]): Call[] {
    const keys = calls.map(({ usage }) => {
      const id = callIds.get(usage);
      return id === undefined ? id : keyOf(id);
    });
    const own = calls.filter((_, index) => !this.#seen.has(keys[index] as number));
    for (const key of keys) if (key !== undefined) this.#seen.add(key);
    return own;
  }

  /** Whether this is the first session in which that event follows the call. */
  claimAfter({ usage }: Call, event: string): boolean {
    const id = callIds.get(usage);
    return id === undefined || this.#seen.size < this.#seen.add(keyOf(`${id} ${event}`)).size;
  }
}

function keyOf(id: string): number {
  const digits = hash('sha1', id);
  return Number.parseInt(digits.slice(0, 13), 16) * (digits.charCodeAt(13) % 2 ? 1 : -1);
}

/** When a call was made. One without a time goes by the nearest message before it that has one. */
export function timeOf(call: Call, { messages }: Session): number {
  let { at } = call;
  for (let index = call.message; !at && index >= 0; index--) at = messages[index]?.at;
  return Date.parse(at ?? '');
}
