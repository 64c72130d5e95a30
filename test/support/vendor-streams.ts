// One reply, as the server-sent events of each API. The event that ends the reply comes last.
import { compactionBlock } from './vendor-context.ts';
import { signature } from './vendor-rules-anthropic.ts';

const halves = (text) => {
  const characters = [...text];
  const middle = characters.length >> 1;
  return [characters.slice(0, middle).join(''), characters.slice(middle).join('')].filter(Boolean);
};
const named = (event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`;

function messagesEvents({ text, calls, stop, thinking, usage, rawUsage, edits }, { body, number }) {
  const blocks = [];
  if (thinking) {
    blocks.push([
      { type: 'thinking', thinking: '', signature: '' },
      ...halves(thinking).map((piece) => ({ type: 'thinking_delta', thinking: piece })),
      { type: 'signature_delta', signature: signature(body, thinking) },
    ]);
  }
  if (body.compaction) {
    const { signature: signed, ...values } = compactionBlock(text || null);
    blocks.push([
      { type: 'compaction', content: null, encrypted_content: null, signature: signed },
      { ...values, type: 'compaction_delta' },
    ]);
  } else if (text)
    blocks.push([
      { type: 'text', text: '' },
      ...halves(text).map((piece) => ({ type: 'text_delta', text: piece })),
    ]);
  for (const { id, name, json } of calls) {
    blocks.push([
      { type: 'tool_use', id, name, input: {} },
      ...halves(json).map((piece) => ({ type: 'input_json_delta', partial_json: piece })),
    ]);
  }
  const counts =
    rawUsage ??
    (usage && {
      input_tokens: usage.input - (usage.cacheRead ?? 0) - (usage.cacheWrite ?? 0),
      output_tokens: usage.output,
      cache_read_input_tokens: usage.cacheRead ?? null,
      cache_creation_input_tokens: usage.cacheWrite ?? null,
    });
  // A compaction pass shows only among the iterations.
  const { iterations, ...opening } =
    body.compaction && !rawUsage
      ? { input_tokens: 0, output_tokens: 0, iterations: [{ type: 'compaction', ...counts }] }
      : (counts ?? {});
  const done = body.compaction ? 'compaction' : calls.length ? 'tool_use' : 'end_turn';
  const stop_reason = { done, cut_off: 'max_tokens', refused: 'refusal' }[stop] ?? stop;
  const message = {
    id: `msg_${number}`,
    type: 'message',
    role: 'assistant',
    model: body.model,
    content: [],
    usage: counts && { ...opening, output_tokens: 1 },
  };
  const closing = counts && {
    input_tokens: null,
    cache_read_input_tokens: null,
    output_tokens: opening.output_tokens,
    iterations,
  };
  return [
    named({ type: 'message_start', message }),
    ...blocks
      .flatMap(([content_block, ...deltas], index) => [
        { type: 'content_block_start', index, content_block },
        ...deltas.map((delta) => ({ type: 'content_block_delta', index, delta })),
        { type: 'content_block_stop', index },
      ])
      .map(named),
    named({
      type: 'message_delta',
      delta: { stop_reason },
      usage: closing,
      context_management: edits && { applied_edits: edits },
    }) + named({ type: 'message_stop' }),
  ];
}

function responsesEvents({ text, calls, stop, thinking, usage, rawUsage }, { number }) {
  const origin = thinking ? `rs_${number}_` : `${number}`;
  const part =
    stop === 'refused'
      ? { type: 'refusal', refusal: text }
      : { type: 'output_text', text, annotations: [] };
  const output = [
    thinking && {
      type: 'reasoning',
      id: origin,
      summary: [],
      encrypted_content: Buffer.from(thinking).toString('base64'),
    },
    (text || stop === 'refused') && {
      type: 'message',
      id: `msg_${origin}`,
      role: 'assistant',
      status: 'completed',
      content: [part],
    },
    ...calls.map(({ id, name, json }, index) => ({
      type: 'function_call',
      id: `fc_${origin}${index}`,
      call_id: id,
      name,
      arguments: json,
    })),
  ].filter(Boolean);
  const status = stop === 'cut_off' ? 'incomplete' : 'completed';
  const response = {
    id: `resp_${number}`,
    object: 'response',
    status,
    output,
    incomplete_details: stop === 'cut_off' ? { reason: 'max_output_tokens' } : null,
    usage:
      rawUsage ??
      (usage && {
        input_tokens: usage.input,
        output_tokens: usage.output,
        total_tokens: usage.input + usage.output,
        input_tokens_details: {
          cached_tokens: usage.cacheRead,
          cache_write_tokens: usage.cacheWrite,
        },
      }),
  };
  return [
    {
      type: 'response.created',
      response: { ...response, status: 'in_progress', output: [], usage: null },
    },
    ...halves(text).map((delta) => ({ type: `response.${part.type}.delta`, delta })),
    ...calls.map(({ json }) => ({ type: 'response.function_call_arguments.delta', delta: json })),
    { type: `response.${status}`, response },
  ].map(named);
}

function chatUsage({ input, output, cacheRead, cacheWrite }, flavour) {
  const usage = { prompt_tokens: input, completion_tokens: output, total_tokens: input + output };
  if (cacheRead === undefined && cacheWrite === undefined) return usage;
  return {
    ...usage,
    prompt_tokens_details: { cached_tokens: cacheRead, cache_write_tokens: cacheWrite },
    ...(flavour === 'deepseek' && {
      prompt_cache_hit_tokens: cacheRead,
      prompt_cache_miss_tokens: input - cacheRead,
    }),
  };
}

function chatEvents({ text, calls, stop, thinking, usage, rawUsage }, { number, body, flavour }) {
  const chunk = (fields) =>
    `data: ${JSON.stringify({ id: `chat_${number}`, object: 'chat.completion.chunk', ...fields })}\n\n`;
  const choice = (delta, finish_reason = null) =>
    chunk({ choices: [{ index: 0, delta, finish_reason }] });
  const callDeltas = calls.flatMap(({ id, name, json }, index) => {
    if (flavour !== 'gemini') {
      return [
        { index, id, type: 'function', function: { name, arguments: '' } },
        ...halves(json).map((piece) => ({ index, function: { arguments: piece } })),
      ];
    }
    // Gemini sends each call whole and without an index, and signs only the first.
    const extra_content =
      thinking && index === 0 ? { google: { thought_signature: thinking } } : undefined;
    return [{ id, type: 'function', function: { name, arguments: json }, extra_content }];
  });
  const reasoning = flavour === 'openrouter' ? halves(thinking ?? '') : [];
  const reason =
    { done: calls.length ? 'tool_calls' : 'stop', cut_off: 'length', refused: 'content_filter' }[
      stop
    ] ?? stop;
  const counts = rawUsage ?? (usage && chatUsage(usage, flavour));
  const reported = counts && (body.stream_options?.include_usage || flavour === 'openrouter');
  return [
    choice({ role: 'assistant', content: '' }),
    ...reasoning.map((piece) =>
      choice({ reasoning_details: [{ type: 'reasoning.text', index: 0, text: piece }] }),
    ),
    ...halves(text).map((content) => choice({ content })),
    ...callDeltas.map((call) => choice({ tool_calls: [call] })),
    `${choice({}, reason)}${reported ? chunk({ choices: [], usage: counts }) : ''}data: [DONE]\n\n`,
  ];
}

export function replyEvents(reply, context) {
  return { messages: messagesEvents, responses: responsesEvents, chat: chatEvents }[context.api](
    reply,
    context,
  );
}

/** A text reply to a Chat request that is not streamed, as promptfoo's providers make them. */
export function chatCompletion({ text, stop, usage }, { flavour }) {
  const finish_reason = { done: 'stop', cut_off: 'length', refused: 'content_filter' }[stop];
  return {
    choices: [{ index: 0, message: { role: 'assistant', content: text }, finish_reason }],
    usage: usage && chatUsage(usage, flavour),
  };
}

/** An error that arrives after the 200. */
export function errorEvent(api, message, code) {
  if (api === 'messages')
    return named({ type: 'error', error: { type: code ?? 'overloaded_error', message } });
  const error = { code: code ?? 'server_error', message };
  if (api === 'responses')
    return named({ type: 'response.failed', response: { status: 'failed', output: [], error } });
  return `data: ${JSON.stringify({ error })}\n\n`;
}
