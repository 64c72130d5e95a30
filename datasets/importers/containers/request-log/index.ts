import { fingerprint } from '../../../../core/io/files.ts';
import { type Fields, scalarText } from '../../../values.ts';
import type { ImportLog } from '../../importer.ts';
import { readUsage } from '../../shapes/bodies.ts';
import type { Payload, Step } from '../calls/step.ts';
import { usageOf } from '../calls/usage.ts';
import { importerOf, NOT_CALLS } from '../container.ts';
import { decoded, type Found, field, findRecords, textField } from '../fields.ts';
import { isRequestLog } from './detect.ts';
import { BODIES, RESPONSES, requestIn, responseIn } from './record.ts';
import { chunksIn, countsIn } from './stream.ts';

const WRAPPERS = ['data', 'requests', 'logs', 'calls'];
const THREADS = ['threadId', 'conversationId', 'sessionId', 'Helicone-Session-Id'];

const isRecord = (record: Fields): boolean =>
  !('role' in record) && (requestIn(record) ?? responseIn(record)) !== undefined;

/** A batch has its requests in one file and its responses in another, which may have been joined. */
function withResponses(found: readonly Found[]): Found[] {
  const idOf = ({ record }: Found): string | undefined =>
    textField(record, 'customId', 'requestId');
  const asked = new Set(found.filter(({ record }) => requestIn(record)).map(idOf));
  const isAnswer = (one: Found): boolean =>
    !!idOf(one) && asked.has(idOf(one)) && !requestIn(one.record);
  const answers = new Map(found.filter(isAnswer).map((one) => [idOf(one), one.record]));
  return found
    .filter((one) => !isAnswer(one))
    .map((one) => {
      const answer = answers.get(idOf(one));
      return answer ? { ...one, record: { ...one.record, response: responseIn(answer) } } : one;
    });
}

function threadOf(record: Fields): string | undefined {
  const holders = [
    record,
    field(record, 'requestProperties', 'properties'),
    decoded(record.metadata),
    requestIn(record)?.metadata,
  ];
  return holders.map((holder) => textField(holder, ...THREADS)).find(Boolean);
}

function isEmbedding(record: Fields): boolean {
  const names = [
    textField(record, 'url', 'callType', 'requestPath'),
    textField(requestIn(record), 'model'),
  ];
  return names.some((name) => /embed|moderation|count_tokens/i.test(name ?? ''));
}

export const requestLog = importerOf({
  name: 'request log',
  detect(value) {
    const found = withResponses(findRecords(value, { isRecord, within: WRAPPERS }));
    return isRequestLog(found.map(({ record }) => record).filter(requestIn));
  },
  steps(value, log) {
    const onOther = (): void => log.count(NOT_CALLS);
    const found = withResponses(findRecords(value, { isRecord, within: WRAPPERS, onOther }));
    const threads = found.map(({ record }) => threadOf(record));
    const members = Map.groupBy(threads, (thread) => thread);
    return found.map(({ record, path }, index): Step => {
      if (isEmbedding(record)) return { kind: 'other', path };
      return {
        kind: 'model',
        path,
        // Some gateways give all responses one id, so only the whole record tells a second copy.
        id: field(responseIn(record), 'id', 'responseId') ? fingerprint(record) : undefined,
        // A gateway makes up a session's id for each request that brings none.
        thread: members.get(threads[index])?.length === 1 ? undefined : threads[index],
        start:
          field(record, 'startTime', 'requestCreatedAt', 'timestamp', 'createdAt', 'time', 'ts') ??
          field(record.request, 'timestamp') ??
          field(responseIn(record), 'created', 'createdAt'),
        payload: (log) => payloadOf(record, log),
      };
    });
  },
  remedy: 'Log the body of each request, with its messages.',
});

/** The counts that a gateway keeps beside the bodies, which a streamed response needs. */
function gatewayUsage(record: Fields, log: ImportLog): Payload['usage'] {
  const { input, output } = record;
  if (field(input, 'inputTokenCount') !== undefined) {
    const counts = {
      inputTokens: field(input, 'inputTokenCount'),
      outputTokens: field(output, 'outputTokenCount') ?? 0,
      cacheReadInputTokens: field(input, 'cacheReadInputTokenCount'),
      cacheWriteInputTokens: field(input, 'cacheWriteInputTokenCount'),
    };
    return readUsage(counts, log);
  }
  const counts = {
    input: field(record, 'promptTokens'),
    output: field(record, 'completionTokens'),
    read: field(record, 'promptCacheReadTokens'),
    write: field(record, 'promptCacheWriteTokens'),
    total: field(record, 'totalTokens'),
  };
  return readUsage(record.usage, log) ?? usageOf(counts, log);
}

function payloadOf(record: Fields, log: ImportLog): Payload {
  const given = field(record, ...RESPONSES);
  const response = responseIn(record) ?? decoded(field(given, ...BODIES)) ?? given;
  // Its first chunk would pass for the whole reply.
  const chunks = chunksIn(response);
  const isStream = chunks !== undefined;
  if (isStream) log.count('Streamed replies skipped, unless a later request repeats them');
  if (response == null && record.usage === undefined)
    log.count('Calls logged without a response or usage');
  const settings = field(record, 'modelParameters');
  return {
    requests: [requestIn(record)],
    responses: isStream ? [] : [response],
    text:
      typeof response === 'string' && !isStream && decoded(response) === response
        ? response
        : undefined,
    system: field(settings, 'system'),
    tools: field(settings, 'tools'),
    usage: gatewayUsage(record, log) ?? readUsage(countsIn(chunks ?? []), log),
    model: textField(record, 'model', 'requestModel', 'modelId'),
    mayHoldReply: response == null || !!responseIn(record),
    isFree: scalarText(field(record, 'cacheHit'))?.toLowerCase() === 'true',
  };
}
