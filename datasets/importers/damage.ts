import { InputError } from '../../core/errors.ts';
import type { Conversation, ImportLog } from './importer.ts';

/** What `read` gives, or else what `otherwise` makes of its refusal. */
export function unlessRefused<T>(read: () => T, otherwise: (fault: InputError) => T): T {
  try {
    return read();
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return otherwise(error);
  }
}

/** In a log, a record that cannot be read costs only itself. */
export function unlessDamaged<T>(read: () => T[], log: ImportLog): T[] {
  return unlessRefused(read, () => {
    log.count('Damaged records skipped');
    return [];
  });
}

/** Reads records that each hold a whole conversation. A damaged one costs only itself, unless all are. */
export function readEach<T>(
  records: readonly T[],
  read: (record: T, log: ImportLog) => Conversation,
  log: ImportLog,
): Conversation[] {
  const faults: InputError[] = [];
  const skip = (fault: InputError): Conversation[] => {
    faults.push(fault);
    log.list('Conversations that cannot be read skipped', fault.message.replace(/\.?\n.*/s, ''));
    return [];
  };
  const conversations = records.flatMap((one) => unlessRefused(() => [read(one, log)], skip));
  if (faults[0] && conversations.length === 0) throw faults[0];
  return conversations;
}
