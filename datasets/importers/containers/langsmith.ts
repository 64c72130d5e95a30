import { type Fields, scalarText } from '../../values.ts';
import { fieldsOf, kindOf } from '../call-facts.ts';
import type { ImportLog } from '../importer.ts';
import { readUsage } from '../shapes/bodies.ts';
import { listOf } from '../shapes/json.ts';
import type { Payload, Step } from './calls/step.ts';
import { usageOf } from './calls/usage.ts';
import { findChatLogs } from './chat-logs.ts';
import { importerOf, NOT_CALLS } from './container.ts';
import { decoded, type Found, field, findRecords, textField } from './fields.ts';

const WRAPPERS = ['post', 'patch', 'runs', 'data'];

const isRun = (record: Fields): boolean =>
  typeof field(record, 'runType') === 'string' &&
  field(record, 'inputs', 'traceId', 'dottedOrder', 'childRuns') !== undefined;

export const langsmith = importerOf({
  name: 'LangSmith',
  detect(value) {
    const runs = findRecords(value, { isRecord: isRun, within: WRAPPERS }).flatMap(withChildren);
    // An export of root runs alone has no calls, but may hold whole conversations.
    const hasCalls = runs.some(({ record }) => kindOf(field(record, 'runType')) === 'llm');
    return hasCalls || (runs.length > 0 && findChatLogs(value).length === 0);
  },
  steps(value, log) {
    const isRecord = (record: Fields): boolean => isRun(record) || !!field(record, 'id', 'runId');
    const onOther = (): void => log.count(NOT_CALLS);
    const found = findRecords(value, { isRecord, within: WRAPPERS, onOther });
    return patched(found.flatMap(withChildren)).map(({ record, path }): Step => {
      const type = kindOf(field(record, 'runType'));
      const metadata = field(decoded(record.extra), 'metadata') ?? decoded(record.metadata);
      const step = {
        path,
        id: textField(record, 'id', 'runId'),
        parent: textField(record, 'parentRunId'),
        trace: textField(record, 'traceId'),
        // A run's own `session_id` names its project.
        thread:
          textField(metadata, 'threadId', 'sessionId', 'conversationId') ??
          textField(record, 'threadId'),
        start: field(record, 'startTime'),
      };
      if (type !== 'llm') return { ...step, kind: type === 'tool' ? 'tool' : 'other' };
      return { ...step, kind: 'model', payload: (log) => payloadOf(record, metadata, log) };
    });
  },
  remedy:
    'Export whole traces, with their runs of type `llm`, and trace with LANGSMITH_HIDE_INPUTS unset.',
});

function withChildren({ record, path }: Found): Found[] {
  const id = field(record, 'id', 'runId');
  const trace_id = field(record, 'traceId') ?? (field(record, 'parentRunId') ? undefined : id);
  const children = listOf(field(record, 'childRuns')).flatMap((child, index) =>
    withChildren({
      record: { parent_run_id: id, trace_id, ...fieldsOf(child) },
      path: [...path, 'child_runs', index],
    }),
  );
  return [{ record: { ...record, trace_id }, path }, ...children];
}

/** A client posts a run when it starts, and patches it when it ends. */
function patched(found: readonly Found[]): Found[] {
  const runs = Map.groupBy(found, ({ record }) => textField(record, 'id', 'runId') ?? record);
  const hasValue = ([, value]: [string, unknown]): boolean =>
    value != null && (typeof value !== 'object' || Object.keys(value).length > 0);
  const merged = (records: unknown[]): Fields =>
    Object.fromEntries(
      records.flatMap((record) => Object.entries(fieldsOf(record)).filter(hasValue)),
    );
  return [...runs.values()].map((parts) => {
    const records = parts.map(({ record }) => record);
    const extra = merged(records.map((record) => decoded(record.extra)));
    const trace_id = records.find(isRun)?.trace_id;
    return { record: { ...merged([...records, { trace_id }]), extra }, path: parts[0]?.path ?? [] };
  });
}

function payloadOf(run: Fields, metadata: unknown, log: ImportLog): Payload {
  const [inputs, outputs] = [fieldsOf(decoded(run.inputs)), fieldsOf(decoded(run.outputs))];
  const settings = field(run.extra, 'invocationParams');
  const details = field(run, 'promptTokenDetails');
  const counts = {
    input: field(run, 'promptTokens'),
    output: field(run, 'completionTokens'),
    read: field(details, 'cacheRead'),
    write: field(details, 'cacheCreation'),
  };
  const reply = field(outputs, 'output', 'outputs', 'messages', 'message');
  return {
    requests: [inputs, listOf(inputs.prompts)[0], listOf(inputs.args)[0]],
    responses: [outputs, reply],
    text: scalarText(reply),
    tools: field(settings, 'tools', 'functions'),
    usage:
      readUsage(field(outputs, 'usageMetadata') ?? field(metadata, 'usageMetadata'), log) ??
      usageOf(counts, log),
    model: textField(metadata, 'lsModelName') ?? textField(settings, 'model', 'modelName'),
  };
}
