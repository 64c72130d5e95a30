import { type Fields, isFields } from '../../../values.ts';
import { kindOf } from '../../call-facts.ts';
import type { ImportLog } from '../../importer.ts';
import { nameOf, recordsOf } from '../fields.ts';

/** A message, a rewind to just before one, or a checkpoint: all that the client holds from then on. */
export type Event = { source: number } & (
  | { record: Fields }
  | { rewindTo: string }
  | { checkpoint: Fields[] }
);

/** What happened, in order. A message that is written again as it grows appears once, in full. */
export function eventsOf(lines: readonly Fields[], log: ImportLog): Event[] {
  const events: Event[] = [];
  const written = new Map<string | undefined, { record: Fields }>();
  const write = (record: Fields, source: number): void => {
    const earlier = written.get(nameOf(record.id));
    const event = { record, source };
    if (earlier) earlier.record = record;
    else events.push(event);
    if (!earlier && nameOf(record.id)) written.set(nameOf(record.id), event);
  };
  for (const [source, line] of lines.entries()) {
    const rewindTo = nameOf(line.$rewindTo);
    if (rewindTo) events.push({ rewindTo, source });
    else if (isFields(line.$set) && Array.isArray(line.$set.messages)) {
      const checkpoint = recordsOf(line.$set.messages, log);
      if (endsInCopies(events, checkpoint)) events.length -= checkpoint.length;
      events.push({ checkpoint, source });
    } else if ('type' in line) write(line, source);
    else if (line.messages)
      for (const record of recordsOf(line.messages, log)) write(record, source);
    else if (!('sessionId' in line)) log.count('Bookkeeping records skipped');
  }
  return events;
}

/** When the client sets its history anew, it first writes all of it again, under new ids. */
function endsInCopies(events: readonly Event[], checkpoint: readonly Fields[]): boolean {
  const start = events.length - checkpoint.length;
  return checkpoint.every(({ id }, index) => {
    const event = events[start + index];
    return event && 'record' in event && event.record.id === id && !event.record.tokens;
  });
}

export const isReply = ({ type }: Fields): boolean => kindOf(type) === 'gemini';
