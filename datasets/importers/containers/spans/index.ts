import type { Step } from '../calls/step.ts';
import { importerOf, NOT_CALLS } from '../container.ts';
import { kindOfSpan, payloadOf, threadOf, toolRunOf } from './attributes.ts';
import { findSpans, hasSpans } from './otlp.ts';

export const spans = importerOf({
  name: 'OpenTelemetry spans',
  detect: hasSpans,
  steps: (value, log) =>
    findSpans(value, () => log.count(NOT_CALLS)).map((span): Step => {
      const { path, id, parent, trace, start, attributes } = span;
      const kind = kindOfSpan(span);
      const step = { kind, path, id, parent, trace, start, thread: threadOf(attributes) };
      if (kind === 'other') return step;
      if (kind !== 'tool') return { ...step, payload: (log) => payloadOf(span, log) };
      const tool = toolRunOf(attributes);
      return tool?.output === undefined ? step : { ...step, tool };
    }),
  remedy:
    'Turn on content capture, and export again: set OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT ' +
    '(true, or SPAN_ONLY with the newest conventions) or TRACELOOP_TRACE_CONTENT=true, unset ' +
    'OPENINFERENCE_HIDE_INPUTS, or give the AI SDK `recordInputs: true`.',
});
