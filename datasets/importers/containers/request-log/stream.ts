import { type Fields, isFields } from '../../../values.ts';
import { fieldsOf } from '../../call-facts.ts';
import { isMessage } from '../../shapes/index.ts';
import { listOf } from '../../shapes/json.ts';
import { decoded, field } from '../fields.ts';

/** The chunks of a response that was logged as a stream. Undefined for any other. */
export function chunksIn(response: unknown): Fields[] | undefined {
  if (typeof response === 'string' && /^\s*(data|event):/.test(response)) {
    return [...response.matchAll(/^\s*data:(.*)/gm)]
      .map(([, data]) => decoded(data))
      .filter(isFields);
  }
  const list = listOf(decoded(response));
  return list.some((chunk) => !isMessage(chunk)) ? list.filter(isFields) : undefined;
}

/** The counts so far come in several chunks, or in the last alone. */
export function countsIn(chunks: readonly Fields[]): Fields | undefined {
  const counts = chunks
    .flatMap((chunk) => [chunk, chunk.message, chunk.response, chunk.metadata])
    .flatMap((holder) => Object.entries(fieldsOf(field(holder, 'usage', 'usageMetadata'))))
    .filter(([, count]) => count != null);
  return counts.length > 0 ? Object.fromEntries(counts) : undefined;
}
