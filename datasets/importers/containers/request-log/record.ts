import { type Fields, isFields } from '../../../values.ts';
import { fieldsOf } from '../../call-facts.ts';
import { decoded, field } from '../fields.ts';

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
export const RESPONSES = [
  'response',
  'responseBody',
  'res',
  'result',
  'completion',
  'modelOutput',
  'output',
  'reply',
];
export const BODIES = ['body', 'json', 'inputBodyJson', 'outputBodyJson'];

/** A body may stand beside its headers or its status. */
function bodiesIn(record: Fields, names: readonly string[]): Fields[] {
  return names
    .map((name) => decoded(field(record, name)))
    .flatMap((held) => [decoded(field(held, ...BODIES)), held])
    .filter(isFields);
}

export function requestIn(record: Fields): Fields | undefined {
  const isBody = (body: Fields): boolean =>
    Array.isArray(decoded(body.messages ?? body.contents ?? body.input)) ||
    (typeof body.input === 'string' && 'model' in body);
  return [...bodiesIn(record, REQUESTS), record].find(isBody);
}

/** A vendor's own response, which tells a log from a data set with an answer to each prompt. */
export function responseIn(record: Fields): Fields | undefined {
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
