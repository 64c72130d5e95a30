import { type Message, PLACE, sameMessage } from '../core/message.ts';
import type { StepCall } from './conversation.ts';
import type { Report } from './types.ts';

/**
 * How much of the request's start is as `expected`: on the wire, and also message for message, since
 * two turns may read alike. `replaced` has the places whose images are not what they were.
 */
export function commonStart(
  expected: readonly Message[],
  request: readonly Message[],
  replaced: ReadonlySet<number | undefined>,
): { onWire: number; intact: number } {
  const idsOf = ({ tool_calls }: Message): string | undefined =>
    tool_calls?.map(({ id }) => id).join();
  let [onWire, intact] = [0, 0];
  for (const message of request) {
    const known = expected[onWire];
    const isSame =
      known === message ||
      (known && sameMessage(known, message) && idsOf(known) === idsOf(message));
    if (!isSame || (replaced.size > 0 && replaced.has(message[PLACE]))) break;
    if (intact === onWire++ && (known === message || known[PLACE] === message[PLACE])) intact++;
  }
  return { onWire, intact };
}

/** `expected` is what would have been sent had the preset done nothing at this call. */
export function changesBetween(
  expected: readonly Message[],
  request: readonly Message[],
  { history, sources }: { history: readonly Message[]; sources: readonly number[] },
): Pick<Report, 'dropped' | 'shortened'> {
  const byPlace = (messages: readonly Message[]): Map<number | undefined, Message> =>
    new Map(messages.map((message) => [message[PLACE], message]));
  const [before, after] = [byPlace(expected), byPlace(request)];
  const [dropped, shortened] = [new Set<number>(), new Set<number>()];
  for (const place of before.keys()) {
    if (place !== undefined && !after.has(place)) dropped.add(sources[place] as number);
  }
  for (const [place, now] of after) {
    if (place === undefined || sameMessage(now, history[place] as Message)) continue;
    if (!sameMessage(now, before.get(place) ?? (history[place] as Message)))
      shortened.add(sources[place] as number);
  }
  return { dropped: [...dropped], shortened: [...shortened] };
}

/** What a step that retrieves has put in view. `expected` is as above. */
export function broughtBack(
  { step, before }: Pick<StepCall, 'step' | 'before'>,
  after: readonly Message[],
  { expected, history }: { expected: readonly Message[]; history: readonly Message[] },
): Message[] {
  // What an earlier step wrote is not retrieved. An old message that a view lets back in is.
  const isRecorded = (message: Message): boolean => history[message[PLACE] ?? -1] === message;
  const known = new Set([
    ...expected,
    ...before.filter((message) => step.strategy.persists || !isRecorded(message)),
  ]);
  const written = expected.filter((message) => !isRecorded(message));
  const placed = new Map(before.map((message) => [message[PLACE], message.content ?? '']));
  return after
    .filter(
      (message) => !known.has(message) && !written.some((other) => sameMessage(other, message)),
    )
    .map((message) => {
      // Text may be added at the end of a message that was in view.
      const was = message[PLACE] === undefined ? undefined : placed.get(message[PLACE]);
      const isLonger =
        was !== undefined && message.content !== was && message.content?.startsWith(was);
      return isLonger
        ? { role: 'user', content: message.content?.slice(was.length) ?? '' }
        : message;
    });
}
