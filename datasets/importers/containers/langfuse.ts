import type { Usage } from '../../../core/message.ts';
import { type Fields, isFields, scalarText } from '../../values.ts';
import { countOf, fieldsOf, kindOf } from '../call-facts.ts';
import type { ImportLog } from '../importer.ts';
import { readUsage } from '../shapes/bodies.ts';
import { listOf } from '../shapes/json.ts';
import type { Payload, Step } from './calls/step.ts';
import { usageOf } from './calls/usage.ts';
import { findChatLogs } from './chat-logs.ts';
import { importerOf, NOT_CALLS } from './container.ts';
import { decoded, field, findRecords, textField } from './fields.ts';
import { kindOfSpan, toolRunOf } from './spans/attributes.ts';

const TYPES = /^(GENERATION|SPAN|EVENT|AGENT|TOOL|CHAIN|RETRIEVER|EVALUATOR|EMBEDDING|GUARDRAIL)$/;
const WRAPPERS = ['data', 'traces', 'trace', 'observations'];

const isObservation = (record: Fields): boolean =>
  typeof record.type === 'string' &&
  TYPES.test(record.type) &&
  field(record, 'traceId', 'startTime') !== undefined;

export const langfuse = importerOf({
  name: 'Langfuse',
  detect(value) {
    const found = findRecords(value, { isRecord: isObservation, within: WRAPPERS });
    const own = found.filter(({ record }) => record.attributes === undefined);
    const hasCalls = own.some(({ record }) => record.type === 'GENERATION');
    return hasCalls || (own.length > 0 && findChatLogs(value).length === 0);
  },
  steps(value, log) {
    const isTrace = (record: Fields): boolean => !!field(record, 'sessionId') && !!record.id;
    const traces = findRecords(value, { isRecord: isTrace, within: WRAPPERS });
    const threads = new Map(
      traces.map(({ record }) => [textField(record, 'id'), textField(record, 'sessionId')]),
    );
    const onOther = (): void => log.count(NOT_CALLS);
    const found = findRecords(value, { isRecord: isObservation, within: WRAPPERS, onOther });

    return found.map(({ record, path }): Step => {
      const trace = textField(record, 'traceId');
      const attributes = fieldsOf(field(decoded(record.metadata), 'attributes'));
      const step = {
        path,
        id: textField(record, 'id'),
        parent: textField(record, 'parentObservationId'),
        trace,
        thread: textField(record, 'sessionId') ?? threads.get(trace),
        start: field(record, 'startTime'),
      };
      const ofSpan = kindOfSpan({ attributes, events: [] });
      if (record.type === 'TOOL' || ofSpan === 'tool') {
        const [run, { input, output }] = [toolRunOf(attributes), record];
        return {
          ...step,
          kind: 'tool',
          ...(run && output != null && { tool: { ...run, input, output } }),
        };
      }
      const isEmbedding = /embed/i.test(textField(record, 'model', 'providedModelName') ?? '');
      if (record.type !== 'GENERATION' || isEmbedding) return { ...step, kind: 'other' };
      const kind = ofSpan === 'run' ? 'run' : 'model';
      return { ...step, kind, payload: (log) => payloadOf(record, log) };
    });
  },
  remedy: 'Export traces with their observations, or observations with their input and output.',
});

function payloadOf(record: Fields, log: ImportLog): Payload {
  const [input, output] = [decoded(record.input), decoded(record.output)];
  const items = listOf(input);
  return {
    requests: [items.length > 0 ? withToolRoles(items.filter((item) => !isSchema(item))) : input],
    responses: [aiReply(output), output],
    text: record.output == null ? undefined : (scalarText(record.output) ?? JSON.stringify(output)),
    tools: items.filter(isSchema).map((item) => fieldsOf(item).content),
    usage: observedUsage(record, log),
    model: textField(record, 'model', 'providedModelName'),
  };
}

/** For a step of the AI SDK that calls tools, the output is the list of those calls. */
function aiReply(output: unknown): Fields | undefined {
  const tool_calls = listOf(output)
    .map(fieldsOf)
    .filter(({ toolName }) => toolName)
    .map(({ toolCallId, toolName, input, args }) => ({
      id: toolCallId,
      name: toolName,
      arguments: input ?? args,
    }));
  return tool_calls.length > 0 && tool_calls.length === listOf(output).length
    ? { role: 'assistant', content: null, tool_calls }
    : undefined;
}

/** The LangChain handler appends each tool's schema to the input, as if it were a result. */
function isSchema(item: unknown): boolean {
  const { role, content, tool_call_id } = fieldsOf(item);
  if (role !== 'tool' || tool_call_id !== undefined || !isFields(content)) return false;
  return (
    ['function', 'input_schema', 'parameters'].some((key) => key in content) ||
    (content.type !== undefined && content.name !== undefined)
  );
}

/** Its JavaScript version gives a result the tool's name for a role, and no id. */
function withToolRoles(items: readonly unknown[]): unknown[] {
  let open: Fields[] = [];
  return items.map((item) => {
    const { role, tool_calls, additional_kwargs } = fieldsOf(item);
    if (kindOf(role) === 'assistant') {
      open = listOf(tool_calls ?? fieldsOf(additional_kwargs).tool_calls).map(fieldsOf);
      return item;
    }
    const call = open.find(
      (one) => role !== undefined && fieldsOf(one.function ?? one).name === role,
    );
    if (!call) return item;
    open = open.filter((one) => one !== call);
    return { role: 'tool', content: fieldsOf(item).content, tool_call_id: call.id };
  });
}

/** These repeat tokens that another key has counted. */
const OVERLAPS = /priority|flex|^cache_creation_ephemeral/;

/** Langfuse counts each token under one key, so `input` lacks the cache, and `output` the reasoning. */
function observedUsage(record: Fields, log: ImportLog): Usage | undefined {
  const details = fieldsOf(decoded(field(record, 'usageDetails')));
  if (!('input' in details)) {
    if (Object.keys(details).length > 0) return readUsage(details, log);
    const usage = fieldsOf(record.usage);
    if (usage.unit != null && usage.unit !== 'TOKENS') return undefined;
    const input = usage.input ?? field(usage, 'promptTokens') ?? field(record, 'promptTokens');
    const output =
      usage.output ?? field(usage, 'completionTokens') ?? field(record, 'completionTokens');
    return usageOf({ input, output }, log);
  }
  const sumOf = (pattern: RegExp, skip = OVERLAPS): number | undefined => {
    const keys = Object.keys(details).filter((key) => pattern.test(key) && !skip.test(key));
    const counts = keys.map((key) => countOf(details[key]) ?? (key === 'input' ? Number.NaN : 0));
    return counts.length > 0 ? counts.reduce((a, b) => a + b) : undefined;
  };
  const read = sumOf(/cache_?read|cached_(tokens|input|modality)|input_cached/i);
  const write =
    sumOf(/cache_?(creation|write)/i) ||
    (sumOf(/^input_ephemeral/) ?? sumOf(/cache_?(creation|write)/i));
  const cache = { read, write, long: sumOf(/ephemeral_1h/, /^$/) };
  const [bareInput = 0, bareOutput = 0, total] = [details.input, details.output, details.total].map(
    countOf,
  );
  // Some clients send the vendor's own counts, with the details beside them.
  if (total === bareInput + bareOutput)
    return usageOf({ input: bareInput, output: bareOutput, ...cache }, log);
  const output = sumOf(/output|reasoning|thoughts/) ?? 0;
  const input =
    (sumOf(/input/, /cache|ephemeral|priority|flex/i) ?? 0) + (read ?? 0) + (write ?? 0);
  return usageOf({ input, output, ...cache }, log);
}
