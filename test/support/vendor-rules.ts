// The request rules of each API. Nothing here imports the code under test.
import { demand } from './vendor-checks.ts';
import { checkClaudeContext, decrypt } from './vendor-context.ts';
import { checkMessages } from './vendor-rules-anthropic.ts';
import { checkChat, checkCompact, checkResponses } from './vendor-rules-openai.ts';

export function checkRequest(api, body, flavour, headers = {}) {
  demand(body.model, 'model: Field required');
  demand(
    body.stream === true || api === 'chat' || api === 'compact',
    'This server only streams this API',
  );
  demand(Array.isArray(body.messages ?? body.input), 'messages: Field required');
  JSON.stringify(body, (_key, value) => {
    demand(
      typeof value !== 'string' || value.isWellFormed(),
      'The request body is not valid JSON: lone surrogate',
    );
    return value;
  });
  if (api === 'messages') checkClaudeContext(body, headers);
  ({ messages: checkMessages, responses: checkResponses, compact: checkCompact, chat: checkChat })[
    api
  ](body, flavour);
}

/** The text of a request, in order: content, calls and results, but not tool definitions. */
export function promptText(body) {
  const read = (node) => {
    if (typeof node === 'string') return [node];
    if (Array.isArray(node)) return node.flatMap(read);
    if (!node) return [];
    if (node.type === 'compaction') return [node.content ?? decrypt(node.encrypted_content)];
    const call = node.function ?? node;
    if (call.name && !node.role)
      return [`${call.name} ${call.arguments ?? JSON.stringify(call.input)}`];
    return read([node.text, node.content, node.output, node.tool_calls]);
  };
  return read([body.system, body.instructions, body.messages, body.input]).join('\n');
}
