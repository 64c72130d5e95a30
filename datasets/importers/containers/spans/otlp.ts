import { type Fields, isFields, type Path, scalarText } from '../../../values.ts';
import { fieldsOf } from '../../call-facts.ts';
import { listOf } from '../../shapes/json.ts';
import { decoded, dotted, field, findRecords, textField } from '../fields.ts';

export interface Span {
  path: Path;
  id?: string;
  parent?: string;
  trace?: string;
  start: unknown;
  attributes: Fields;
  /** Some attributes were lost to the SDK's limit on their number. */
  isCut: boolean;
  events: SpanEvent[];
}

export interface SpanEvent {
  name: string;
  /** Its attributes, and its body. */
  fields: Fields;
}

const WRAPPERS = [
  ...['resourceSpans', 'scopeSpans', 'instrumentationLibrarySpans', 'resourceLogs', 'scopeLogs'],
  ...[
    'resource_spans',
    'scope_spans',
    'instrumentation_library_spans',
    'resource_logs',
    'scope_logs',
  ],
  ...['logRecords', 'log_records', 'batches', 'spans', 'trace', 'data', 'result'],
];
const SCALARS = ['stringValue', 'intValue', 'doubleValue', 'boolValue', 'bytesValue'];

/** OTLP's `AnyValue` as plain data. */
function anyValue(raw: unknown): unknown {
  if (!isFields(raw)) return raw;
  const [list, pairs] = [field(raw, 'arrayValue'), field(raw, 'kvlistValue')];
  if (list) return listOf(field(list, 'values')).map(anyValue);
  if (pairs) return attributesOf(field(pairs, 'values'));
  return field(raw, ...SCALARS) ?? raw.stringValue ?? raw.string_value;
}

/** Attributes, from OTLP's pairs or from an object, which Phoenix nests. */
function attributesOf(raw: unknown): Fields {
  if (!Array.isArray(raw)) return { ...dotted(fieldsOf(raw)), ...fieldsOf(raw) };
  return Object.fromEntries(
    raw.map(fieldsOf).map(({ key, value }) => [scalarText(key), anyValue(value)]),
  );
}

function idOf(record: Fields, name: string): string | undefined {
  return textField(record, name) ?? textField(field(record, 'context', 'spanContext'), name);
}

export function eventOf(record: unknown): SpanEvent {
  const { attributes, body } = fieldsOf(record);
  const given = attributesOf(attributes);
  const content = anyValue(body) ?? body ?? given['gen_ai.event.content'];
  const name = textField(record, 'name', 'eventName') ?? scalarText(given['event.name']) ?? '';
  return { name, fields: { ...given, ...fieldsOf(decoded(content)) } };
}

const isSpan = (record: Fields): boolean =>
  record.attributes !== undefined &&
  !('messages' in record) &&
  (idOf(record, 'spanId') ?? idOf(record, 'traceId')) !== undefined;

const isLogRecord = (record: Fields): boolean =>
  !('name' in record) && ('body' in record || eventOf(record).name !== '');

export function hasSpans(value: unknown): boolean {
  return findRecords(value, { isRecord: isSpan, within: WRAPPERS }).length > 0;
}

/** The spans of OTLP documents or of a flat list. A log record becomes an event of its span. */
export function findSpans(value: unknown, onOther: () => void): Span[] {
  const isRecord = (record: Fields): boolean => isSpan(record) || !!idOf(record, 'spanId');
  const found = findRecords(value, { isRecord, within: WRAPPERS, onOther });
  const keyOf = (record: Fields): string => `${idOf(record, 'traceId')} ${idOf(record, 'spanId')}`;
  const logs = Map.groupBy(
    found.filter(({ record }) => isLogRecord(record)),
    ({ record }) => keyOf(record),
  );
  const spans = found.filter(({ record }) => !isLogRecord(record));
  const keys = new Set(spans.map(({ record }) => keyOf(record)));
  // Where only the logs were exported, the first record stands for its span.
  const unowned = [...logs].flatMap(([key, records]) => (keys.has(key) ? [] : records.slice(0, 1)));
  return [...spans, ...unowned].map(({ record, path }) => ({
    path,
    id: idOf(record, 'spanId') ?? textField(record, 'id'),
    parent:
      textField(record, 'parentSpanId', 'parentId') ??
      textField(record.parentSpanContext, 'spanId'),
    trace: idOf(record, 'traceId'),
    start: timeOf(field(record, 'startTimeUnixNano', 'startTime', 'timeUnixNano', 'timestamp')),
    attributes: attributesOf(record.attributes),
    isCut: Number(textField(record, 'droppedAttributesCount')) > 0,
    events: [
      ...listOf(field(record, 'events', 'spanEvents')),
      ...(logs.get(keyOf(record)) ?? []).map((log) => log.record),
    ].map(eventOf),
  }));
}

/** The JavaScript SDK gives a time as seconds and nanoseconds. */
function timeOf(raw: unknown): unknown {
  if (!Array.isArray(raw)) return raw;
  return `${scalarText(raw[0])}${scalarText(raw[1])?.padStart(9, '0')}`;
}
