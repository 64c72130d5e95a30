import type { Session } from '../core/dataset.ts';

/** How often something was read, skipped or repaired. It stays a number until it is shown. */
export interface Count {
  /** Plural, such as "Empty messages skipped". */
  what: string;
  count: number;
  /** How to say it of a single file, where that is a sentence of its own. */
  sentence?: string;
  /** Where to look, such as "lines 4, 9". */
  where?: string;
}

export type Note = string | Count;

/** What a file or folder holds, and what reading it skipped or repaired. */
export interface Contents {
  sessions: Session[];
  notes: Note[];
  /** Some of it is a raw transcript, and no dataset file. */
  raw?: boolean;
  /** Of one raw transcript: some of its lines could not be read. */
  damaged?: boolean;
  /** Of one raw transcript: the client or format that it was read as. */
  format?: string;
}

export function noteText(note: Note): string {
  if (typeof note === 'string') return note;
  return note.sentence ?? `${note.what}: ${note.count}${note.where ? ` (${note.where})` : ''}.`;
}
