import { type Message, PLACE, textOf } from '../../core/message.ts';

/**
 * What a request holds beyond the `expected` one, which is the last with what has been said since.
 * An old message that is back counts whole. What is written or rewritten counts only as far as it
 * outgrows what left, so that a summary or a placeholder is no addition.
 */
export function addedTokens(
  expected: readonly Message[],
  request: readonly Message[],
  countTokens: (messages: readonly Message[]) => number,
): number {
  if (request.every((message, index) => message === expected[index])) return 0;
  const [before, after] = [new Set(expected), new Set(request)];
  const added = request.filter((message) => !before.has(message));
  if (added.length === 0) return 0;
  const gone = expected.filter((message) => !after.has(message));
  const [places, texts] = [new Set(gone.map((one) => one[PLACE])), new Set(gone.map(textOf))];
  const { back = [], written = [] } = Object.groupBy(added, (message) =>
    message[PLACE] === undefined || places.has(message[PLACE]) || texts.has(textOf(message))
      ? 'written'
      : 'back',
  );
  return countTokens(back) + Math.max(0, countTokens(written) - countTokens(gone));
}
