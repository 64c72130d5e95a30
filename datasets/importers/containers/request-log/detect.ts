import { createHash } from 'node:crypto';
import { type Message, textOf } from '../../../../core/message.ts';
import type { Fields } from '../../../values.ts';
import { unlessRefused } from '../../damage.ts';
import { createLog } from '../../importer.ts';
import { readRequest } from '../../shapes/bodies.ts';
import { field } from '../fields.ts';
import { requestIn, responseIn } from './record.ts';

function messagesOf(record: Fields): Message[] {
  const request = unlessRefused(
    () => readRequest(requestIn(record), [], createLog(String)),
    () => undefined,
  );
  return (request?.entries ?? [])
    .map(({ message }) => message)
    .filter(({ role }) => role !== 'system');
}

/** Whether bare bodies are the calls of conversations, and not whole conversations that stand alone. */
function goesOn(records: readonly Fields[]): boolean {
  // A data set names no model, as a request must.
  const areRequests = records.every((record) =>
    field(requestIn(record), 'model', 'modelId', 'contents'),
  );
  const areCalls = records.every(
    (record) => field(requestIn(record), 'model', 'modelId') ?? record.usage ?? responseIn(record),
  );
  const whole: string[] = [];
  const starts: string[][] = [];
  let answered = 0;
  for (const record of records) {
    const messages = messagesOf(record);
    if (messages.at(-1)?.role === 'assistant') answered++;
    if (answered * 2 >= records.length && !areCalls) return false;
    const hash = createHash('sha256');
    const own: string[] = [];
    const end = messages.findLastIndex(({ role }) => role !== 'assistant') + 1;
    for (const [index, message] of messages.slice(0, end).entries()) {
      if (index > 0 && message.role === 'assistant') own.push(hash.copy().digest('base64'));
      hash.update(`\0${message.role}\0${textOf(message)}`);
    }
    starts.push(own);
    whole.push(hash.digest('base64'));
  }
  const [asked, answeredSince] = [new Set(whole), new Set(starts.flat())];
  const linked = whole.filter(
    (hash, index) => answeredSince.has(hash) || starts[index]?.some((start) => asked.has(start)),
  ).length;
  // In a large data set, one prompt may open another by chance.
  return (
    linked * 2 > records.length || (linked > 0 && areRequests && answered * 2 < records.length)
  );
}

/** Whether records that each hold messages are a line a call. */
export function isRequestLog(records: readonly Fields[]): boolean {
  const isLogged = (record: Fields): boolean =>
    record.schemaType === 'ModelInvocationLog' ||
    (!!responseIn(record) && messagesOf(record).at(-1)?.role !== 'assistant');
  return records.some(isLogged) || (records.length > 1 && goesOn(records));
}
