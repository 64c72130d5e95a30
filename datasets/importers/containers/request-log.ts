import { createHash } from 'node:crypto';
import { InputError } from '../../../core/errors.ts';
import { type Message, textOf } from '../../../core/message.ts';
import { type Fields, isFields, scalarText } from '../../values.ts';
import { fieldsOf } from '../call-facts.ts';
import { createLog, type ImportLog } from '../importer.ts';
import { readRequest, readUsage } from '../shapes/bodies.ts';
import { isMessage } from '../shapes/index.ts';
import { listOf } from '../shapes/json.ts';
import type { Payload, Step } from './calls/step.ts';
import { usageOf } from './calls/usage.ts';
import { importerOf, NOT_CALLS } from './container.ts';
import { decoded, type Found, field, findRecords, textField } from './fields.ts';

const WRAPPERS = ['data', 'requests', 'logs', 'calls'];
const REQUESTS = [
  'request',
  'requestBody',
  'proxyServerRequest',
  'req',
  'body',
  'params',
  'kwargs',
  'modelInput',
  'input',
];
const RESPONSES = [
  'response',
  'responseBody',
  'res',
  'result',
  'completion',
  'modelOutput',
  'output',
];
const BODIES = ['body', 'json', 'inputBodyJson', 'outputBodyJson'];
const THREADS = ['threadId', 'conversationId', 'sessionId', 'Helicone-Session-Id'];

/** A body may stand beside its headers or its status. */
function bodiesIn(record: Fields, names: readonly string[]): Fields[] {
  return names
    .map((name) => decoded(field(record, name)))
    .flatMap((held) => [decoded(field(held, ...BODIES)), held])
    .filter(isFields);
}

function requestIn(record: Fields): Fields | undefined {
  const isBody = (body: Fields): boolean =>
    Array.isArray(decoded(body.messages ?? body.contents ?? body.input)) ||
    (typeof body.input === 'string' && 'model' in body);
  return [...bodiesIn(record, REQUESTS), record].find(isBody);
}

/** A vendor's own response, which tells a log from a data set with an answer to each prompt. */
function responseIn(record: Fields): Fields | undefined {
  return bodiesIn(record, RESPONSES)
    .flatMap((body) => [body, fieldsOf(body.message)])
    .find(
      (body) =>
        Array.isArray(body.choices ?? body.candidates) ||
        (Array.isArray(body.output) && field(body, 'object', 'id', 'usage') !== undefined) ||
        (field(body, 'stopReason', 'usage', 'doneReason') !== undefined &&
          field(body, 'content', 'output', 'message') !== undefined),
    );
}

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

function messagesOf(record: Fields): Message[] {
  try {
    const entries = readRequest(requestIn(record), [], createLog(String))?.entries ?? [];
    return entries.map(({ message }) => message).filter(({ role }) => role !== 'system');
  } catch (error) {
    if (error instanceof InputError) return [];
    throw error;
  }
}

/** Whether bare bodies are the calls of conversations, and not whole conversations that stand alone. */
function goesOn(records: readonly Fields[]): boolean {
  const whole: string[] = [];
  const starts: string[][] = [];
  let answered = 0;
  for (const record of records) {
    const messages = messagesOf(record);
    if (messages.at(-1)?.role === 'assistant' && ++answered * 2 >= records.length) return false;
    const hash = createHash('sha256');
    const own: string[] = [];
    for (const [index, message] of messages.entries()) {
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
  // In a large data set, one prompt may open another by chance. It names no model, as a request must.
  const areRequests = records.every((record) =>
    field(requestIn(record), 'model', 'modelId', 'contents'),
  );
  return linked > 0 && (areRequests || linked * 2 > records.length);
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
    const records = found.map(({ record }) => record).filter(requestIn);
    const isLogged = (record: Fields): boolean =>
      record.schemaType === 'ModelInvocationLog' ||
      (!!responseIn(record) && messagesOf(record).at(-1)?.role !== 'assistant');
    return records.some(isLogged) || (records.length > 1 && goesOn(records));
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
  const isStream =
    (typeof response === 'string' && /^\s*(data|event):/.test(response)) ||
    listOf(decoded(response)).some((chunk) => !isMessage(chunk));
  if (isStream) log.count('Streamed replies skipped, unless a later request repeats them');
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
    usage: gatewayUsage(record, log),
    model: textField(record, 'model', 'requestModel', 'modelId'),
    isFree: scalarText(field(record, 'cacheHit'))?.toLowerCase() === 'true',
  };
}
