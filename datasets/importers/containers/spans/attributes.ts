import { type Fields, scalarText } from '../../../values.ts';
import { countOf, fieldsOf, kindOf } from '../../call-facts.ts';
import type { ImportLog } from '../../importer.ts';
import { listOf } from '../../shapes/json.ts';
import type { Payload, Step, ToolRun } from '../calls/step.ts';
import { decoded, field, textField } from '../fields.ts';
import { eventMessages, inferenceMessages, itemsOf, numberedMessages } from './flattened.ts';
import { eventOf, type Span } from './otlp.ts';
import { spanUsage } from './usage.ts';

/** The attributes that name a span's kind, and what their values mean. The first that is there decides. */
const KINDS: [attribute: string, kinds: Partial<Record<Step['kind'], RegExp>>][] = [
  ['ai.operationId', { model: /\.do(generate|stream)$/, run: /(text|object)$/, tool: /toolcall$/ }],
  ['openinference.span.kind', { model: /^llm$/, tool: /^tool$/ }],
  [
    'gen_ai.operation.name',
    {
      model: /chat|completion|generate|response|messages/,
      run: /^invoke_agent$/,
      tool: /^execute_tool$/,
    },
  ],
  ['llm.request.type', { model: /chat|completion/ }],
  ['traceloop.span.kind', { tool: /^tool$/ }],
];
const OF_A_CALL =
  /^(gen_ai\.(input\.messages|prompt(\.\d|$)|request\.model|\w+\.message$)|llm\.input_messages|ai\.prompt\.messages)/;

export function kindOfSpan({
  attributes,
  events,
}: Pick<Span, 'attributes' | 'events'>): Step['kind'] {
  const [name, kinds] = KINDS.find(([name]) => attributes[name]) ?? [];
  if (name && kinds) {
    const given = kindOf(attributes[name]);
    return (['model', 'run', 'tool'] as const).find((kind) => kinds[kind]?.test(given)) ?? 'other';
  }
  const names = [...Object.keys(attributes), ...events.map(({ name }) => name)];
  return names.some((key) => OF_A_CALL.test(key)) ? 'model' : 'other';
}

export function threadOf(attributes: Fields): string | undefined {
  const ofApp = ['ai.telemetry.metadata.', 'traceloop.association.properties.'].flatMap((prefix) =>
    ['sessionId', 'threadId', 'conversationId'].map((name) => prefix + name),
  );
  return textField(
    attributes,
    'gen_ai.conversation.id',
    'session.id',
    'langfuse.session.id',
    ...ofApp,
  );
}

export function toolRunOf(attributes: Fields): ToolRun | undefined {
  const id = textField(attributes, 'ai.toolCall.id', 'gen_ai.tool.call.id');
  const name = textField(attributes, 'ai.toolCall.name', 'gen_ai.tool.name');
  const input = field(attributes, 'ai.toolCall.args', 'gen_ai.tool.call.arguments');
  const output = field(attributes, 'ai.toolCall.result', 'gen_ai.tool.call.result');
  return id && name ? { id, name, input, output } : undefined;
}

/** The AI SDK's reply, which it logs in pieces, as one of its own messages. */
function aiReply(attributes: Fields): Fields[] {
  const text = textField(
    attributes,
    'ai.response.text',
    'ai.response.object',
    'ai.result.text',
    'ai.result.object',
  );
  const calls = listOf(decoded(field(attributes, 'ai.response.toolCalls', 'ai.result.toolCalls')));
  const content = [
    ...(text ? [{ type: 'text', text }] : []),
    ...calls.map(fieldsOf).map(({ toolCallId, toolName, input, args }) => ({
      type: 'tool-call',
      toolCallId,
      toolName,
      input: decoded(input ?? args),
    })),
  ];
  return content.length > 0 ? [{ role: 'assistant', content }] : [];
}

function toolsOf(attributes: Fields): unknown[] {
  return [
    ...listOf(decoded(field(attributes, 'gen_ai.tool.definitions', 'ai.prompt.tools'))).map(
      decoded,
    ),
    ...itemsOf(attributes, 'llm.tools').map((tool) => decoded(tool['tool.json_schema'])),
    ...itemsOf(attributes, 'llm.request.functions').map((tool) => ({
      ...tool,
      parameters: decoded(tool.parameters ?? tool.input_schema),
    })),
  ];
}

/** What a model span holds, under any of the conventions. Several may be mixed in one span. */
export function payloadOf(span: Span, log: ImportLog): Payload {
  const listed = listOf(decoded(span.attributes.events)).map((attributes) =>
    eventOf({ attributes }),
  );
  const events = [...span.events, ...listed];
  const details = events.filter(({ name }) => /^gen_ai\.(client|content)\./.test(name));
  const attributes: Fields = Object.fromEntries(
    [...details.map(({ fields }) => fields), span.attributes].flatMap(Object.entries),
  );
  const ofEvents = eventMessages(events);
  const numbered = [
    inferenceMessages(attributes, 'llm.input_messages', 'user'),
    numberedMessages(attributes, 'gen_ai.prompt', 'user'),
  ];
  const raw = ['gcp.vertex.agent.llm_request', 'input.value', 'gen_ai.prompt', 'ai.prompt'].map(
    (name) => attributes[name],
  );
  if (span.isCut) log.count('Model spans that lost attributes to OTEL_SPAN_ATTRIBUTE_COUNT_LIMIT');
  const adk = decoded(attributes['gcp.vertex.agent.llm_response']);
  const choices = listOf(decoded(attributes['gen_ai.output.messages']));
  const areAlternatives = choices.length > 1 && countOf(attributes['gen_ai.request.choice.count']);
  if (areAlternatives) log.count('Alternative replies after the first skipped');
  return {
    requests: [
      attributes['gen_ai.input.messages'],
      attributes['ai.prompt.messages'],
      // Part of a numbered list would look like a history that the agent had trimmed.
      ...(span.isCut ? raw : [...numbered, ofEvents.sent, ...raw]),
    ],
    responses: [
      areAlternatives ? choices.slice(0, 1) : attributes['gen_ai.output.messages'],
      aiReply(attributes),
      inferenceMessages(attributes, 'llm.output_messages', 'assistant'),
      numberedMessages(attributes, 'gen_ai.completion', 'assistant'),
      ofEvents.reply,
      field(adk, 'content') && { candidates: [adk], usageMetadata: field(adk, 'usageMetadata') },
      attributes['output.value'],
      attributes['gen_ai.completion'],
    ],
    text: scalarText(field(attributes, 'output.value', 'gen_ai.completion')),
    system: decoded(attributes['gen_ai.system_instructions']),
    tools: toolsOf(attributes),
    usage: spanUsage(attributes, log),
    model: textField(
      attributes,
      'gen_ai.response.model',
      'ai.response.model',
      'llm.response.model_name',
      'llm.model_name',
      'gen_ai.request.model',
      'ai.model.id',
    ),
    id: textField(attributes, 'gen_ai.response.id', 'ai.response.id'),
  };
}
