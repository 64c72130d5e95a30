import type { Message } from '../core/message.ts';
import { exchangesOf, systemLength } from '../strategies/cuts.ts';
import type { Setting } from './conversation.ts';
import type { Breakdown } from './types.ts';

const whole = (count: number): string => count.toLocaleString('en-US');

interface Limit {
  limit: number;
  /** Where it comes from, such as "the window". */
  limitName: string;
  /** The preset keeps to a size, so it has cut all that it can. */
  isCapped: boolean;
  notes?: string[];
}

/** A request that the preset could not bring under the window, or under its own budget. */
export class BudgetError extends Error {
  override name = 'BudgetError';
  readonly limit: number;
  readonly breakdown: Breakdown;

  constructor(
    request: readonly Message[],
    { countTokens, overhead: tools = 0 }: Pick<Setting, 'countTokens' | 'overhead'>,
    { limit, limitName, isCapped, notes = [] }: Limit,
  ) {
    const start = systemLength(request);
    const system = countTokens(request.slice(0, start));
    const latest = countTokens(exchangesOf(request.slice(start)).at(-1) ?? []);
    const total = tools + countTokens(request);
    const earlier = total - tools - system - latest;
    const remedy =
      tools + system > limit * 0.75
        ? 'No preset cuts the system prompt or the tool schemas. Shorten them'
        : isCapped
          ? 'The rest cannot be cut, as images, files and reasoning cannot. Send less of it'
          : latest > earlier
            ? 'Send less at once, use a preset that shortens large messages, such as working_set'
            : 'Use tighter settings, or a preset that keeps to a size, such as working_set';
    super(
      [
        `The request needs ${whole(total)} tokens, and ${limitName} is ${whole(limit)}:`,
        `system prompt ${whole(system)}, tool schemas ${whole(tools)},`,
        `earlier messages ${whole(earlier)}, the latest ${whole(latest)}.`,
        ...notes,
        `${remedy}, or raise the limit.`,
      ].join(' '),
    );
    this.limit = limit;
    this.breakdown = { tools, system, latest, earlier };
  }
}
