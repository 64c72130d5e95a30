import { type Message, PLACE, sameMessage } from '../core/message.ts';
import type { StepCall } from './conversation.ts';
import type { Report } from './types.ts';

/** `expected` is what would have been sent had the preset done nothing at this call. */
export function changesBetween(
  expected: readonly Message[],
  request: readonly Message[],
  { history, sources }: { history: readonly Message[]; sources: readonly number[] },
): Pick<Report, 'dropped' | 'shortened'> {
  const byPlace = (messages: readonly Message[]): (Message | undefined)[] => {
    const places = new Array<Message | undefined>(history.length);
    for (const message of messages) {
      const place = message[PLACE];
      if (place !== undefined) places[place] = message;
    }
    return places;
  };
  const [before, after] = [byPlace(expected), byPlace(request)];
  const [dropped, shortened] = [new Set<number>(), new Set<number>()];
  history.forEach((whole, place) => {
    const [was, now, index] = [before[place], after[place], sources[place] as number];
    if (was && !now) dropped.add(index);
    if (now && !sameMessage(now, was ?? whole) && !sameMessage(now, whole)) shortened.add(index);
  });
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
  return after.filter(
    (message) => !known.has(message) && !written.some((other) => sameMessage(other, message)),
  );
}
