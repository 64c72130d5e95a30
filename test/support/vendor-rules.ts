// The request rules of each API. Nothing here imports the code under test.
import { demand } from './vendor-checks.ts';
import { checkMessages } from './vendor-rules-anthropic.ts';
import { checkChat, checkResponses } from './vendor-rules-openai.ts';

export function checkRequest(api, body, flavour) {
  demand(body.model, 'model: Field required');
  demand(body.stream === true || api === 'chat', 'This server only streams this API');
  demand(Array.isArray(body.messages ?? body.input), 'messages: Field required');
  JSON.stringify(body, (_key, value) => {
    demand(
      typeof value !== 'string' || value.isWellFormed(),
      'The request body is not valid JSON: lone surrogate',
    );
    return value;
  });
  ({ messages: checkMessages, responses: checkResponses, chat: checkChat })[api](body, flavour);
}

/** The text of a request, in order: content, calls and results, but not tool definitions. */
export function promptText(body) {
  const read = (node) => {
    if (typeof node === 'string') return [node];
    if (Array.isArray(node)) return node.flatMap(read);
    if (!node) return [];
    const call = node.function ?? node;
    if (call.name) return [`${call.name} ${call.arguments ?? JSON.stringify(call.input)}`];
    return read([node.text, node.content, node.output, node.tool_calls]);
  };
  return read([body.system, body.instructions, body.messages, body.input]).join('\n');
}
