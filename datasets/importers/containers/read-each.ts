import { InputError } from '../../../core/errors.ts';
import type { Conversation, ImportLog } from '../importer.ts';

/** Reads records that each hold a whole conversation. A damaged one costs only itself, unless all are. */
export function readEach<T>(
  records: readonly T[],
  read: (record: T, log: ImportLog) => Conversation,
  log: ImportLog,
): Conversation[] {
  const faults: InputError[] = [];
  const conversations = records.flatMap((record, index) => {
    try {
      return [read(record, log)];
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      faults.push(error);
      log.list('Conversations that could not be read skipped', `number ${index + 1}`);
      return [];
    }
  });
  if (faults[0] && conversations.length === 0) throw faults[0];
  return conversations;
}
