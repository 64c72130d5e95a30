// The request rules of each API, as the vendors publish them. Nothing here imports the code under test.
import { createHash } from 'node:crypto';

/** Throws what the server sends as a 400. */
function demand(condition, message, code = null) {
  if (!condition) throw Object.assign(new Error(message), { code });
}

function onlyFields(value, allowed, place) {
  const extra = Object.keys(value).find((field) => !allowed.split(' ').includes(field));
  demand(!extra, `${place}.${extra}: Extra inputs are not permitted`);
}

const isObject = (value) => typeof value === 'object' && value !== null && !Array.isArray(value);
const blocksOf = (content) =>
  typeof content === 'string' ? [{ type: 'text', text: content }] : (content ?? []);

function isJsonObject(text) {
  try {
    return isObject(JSON.parse(text));
  } catch {
    return false;
  }
}

function checkName(name) {
  demand(/^[a-zA-Z0-9_-]{1,64}$/.test(name ?? ''), `name: String should match pattern`);
}

function checkTools(tools, schemaField) {
  if (!tools) return;
  demand(tools.length > 0, "Invalid 'tools': empty array", 'empty_array');
  demand(
    new Set(tools.map((tool) => tool.name)).size === tools.length,
    'Tool names must be unique',
  );
  for (const tool of tools) {
    checkName(tool.name);
    demand(tool[schemaField]?.type === 'object', `${schemaField}.type: Input should be 'object'`);
  }
}

/** Signs thinking as Claude does: for the system prompt, tools and messages that came before it. */
export function signature(body, thinking, messageCount = body.messages.length) {
  const prefix = [body.tools, body.system, body.messages.slice(0, messageCount), thinking];
  const text = JSON.stringify(prefix, (key, value) =>
    key === 'cache_control' ? undefined : value,
  );
  return createHash('sha256').update(text).digest('base64');
}

function checkClaudeParameters({ model, max_tokens, thinking, temperature, top_p, top_k }) {
  demand(Number.isInteger(max_tokens) && max_tokens > 0, 'max_tokens: Field required');
  if (/^claude-(\w+-5|opus-4-[78])/.test(model)) {
    demand(
      [temperature, top_p, top_k, thinking?.budget_tokens].every((value) => value === undefined),
      '`temperature` is deprecated for this model',
    );
  }
  if (/^claude-(opus-5-[56]|sonnet-5-[56])/.test(model)) {
    demand(
      thinking?.type !== 'disabled',
      '"thinking.type.disabled" is not supported for this model',
    );
  }
}

const BLOCK_FIELDS = {
  text: 'type text cache_control citations',
  tool_use: 'type id name input cache_control',
  tool_result: 'type tool_use_id content is_error cache_control',
  thinking: 'type thinking signature',
};

function checkBlock(block) {
  demand(block.type in BLOCK_FIELDS, `Input tag '${block.type}' does not match any expected tag`);
  onlyFields(block, BLOCK_FIELDS[block.type], block.type);
  if (block.type === 'text') demand(block.text?.trim(), 'text content blocks must be non-empty');
  if (block.type !== 'tool_use') return;
  demand(/^[a-zA-Z0-9_-]+$/.test(block.id), 'tool_use.id: String should match pattern');
  demand(isObject(block.input), 'tool_use.input: Input should be an object');
  checkName(block.name);
}

function checkMessages(body) {
  onlyFields(
    body,
    'model stream max_tokens messages system tools tool_choice thinking temperature top_p top_k metadata output_config cache_control',
    'body',
  );
  checkClaudeParameters(body);
  checkTools(body.tools, 'input_schema');
  demand(body.messages[0]?.role === 'user', 'messages: first message must use the "user" role');
  demand(
    body.messages.at(-1).role === 'user',
    'This model does not support assistant message prefill',
  );
  const turns = [];
  body.messages.forEach((message, index) => {
    onlyFields(message, 'role content', `messages.${index}`);
    demand(['user', 'assistant'].includes(message.role), `Unexpected role "${message.role}"`);
    const blocks = blocksOf(message.content);
    demand(blocks.length > 0, `messages.${index}: content must be non-empty`);
    for (const block of blocks.filter(({ type }) => type === 'thinking')) {
      demand(
        block.signature === signature(body, block.thinking, index),
        'Invalid `signature` in `thinking` block: it is bound to a different conversation',
      );
    }
    if (turns.at(-1)?.role !== message.role) turns.push({ role: message.role, blocks: [] });
    turns.at(-1).blocks.push(...blocks);
  });
  const all = [...blocksOf(body.system), ...turns.flatMap((turn) => turn.blocks)];
  all.forEach(checkBlock);
  const marks = [...all, ...(body.tools ?? [])].filter((block) => block.cache_control);
  demand(marks.length <= 4, 'A maximum of 4 blocks with cache_control may be provided');
  const idsOf = (blocks) => blocks.filter(({ type }) => type === 'tool_use').map(({ id }) => id);
  demand(new Set(idsOf(all)).size === idsOf(all).length, '`tool_use` ids must be unique');
  demand(
    idsOf(all).length === 0 || body.tools,
    'Requests which include `tool_use` or `tool_result` blocks must define tools',
  );
  turns.forEach(({ blocks }, index) => {
    const asked = idsOf(turns[index - 1]?.blocks ?? []);
    const answered = blocks
      .filter(({ type }) => type === 'tool_result')
      .map((block) => block.tool_use_id);
    demand(
      answered.every((id) => asked.includes(id)),
      'unexpected `tool_use_id` found in `tool_result` blocks',
    );
    demand(new Set(answered).size === answered.length, 'each tool_use must have a single result');
    const leading = blocks.slice(0, asked.length).map((block) => block.tool_use_id);
    demand(
      asked.every((id) => leading.includes(id)),
      '`tool_use` ids were found without `tool_result` blocks immediately after',
    );
  });
}

function checkGptParameters(model, temperature, effort) {
  if (/^gpt-6\.2/.test(model))
    demand(effort !== 'none', "'none' is not supported with this model", 'unsupported_value');
  if (/^gpt-6/.test(model) && effort !== 'none') {
    demand(
      temperature === undefined,
      "Unsupported parameter: 'temperature'",
      'unsupported_parameter',
    );
  }
}

const ITEM_FIELDS = {
  message: 'type id role content status',
  function_call: 'type id call_id name arguments status',
  function_call_output: 'type call_id output',
  reasoning: 'type id summary encrypted_content',
};

function checkResponses(body) {
  onlyFields(
    body,
    'model stream input instructions tools tool_choice store include reasoning temperature max_output_tokens prompt_cache_key',
    'body',
  );
  checkGptParameters(body.model, body.temperature, body.reasoning?.effort);
  checkTools(body.tools, 'parameters');
  demand(
    (body.max_output_tokens ?? 16) >= 16,
    "Invalid 'max_output_tokens'",
    'integer_below_min_value',
  );
  demand(body.input.length > 0, "Invalid 'input': empty array", 'empty_array');
  const open = new Set();
  const used = new Set();
  body.input.forEach((item, index) => {
    onlyFields(item, ITEM_FIELDS[item.type ?? 'message'] ?? '', `input[${index}]`);
    if (item.role) demand(item.content?.length, `input[${index}].content must be non-empty`);
    if (item.type === 'reasoning') {
      const next = body.input[index + 1];
      demand(
        next?.id?.includes(item.id),
        `Item '${item.id}' of type 'reasoning' was provided without its required following item`,
      );
    } else if (item.id?.includes('rs_')) {
      // This server's ids name the reasoning item that they came with.
      demand(
        body.input
          .slice(0, index)
          .some(({ type, id }) => type === 'reasoning' && item.id.includes(id)),
        `Item '${item.id}' was provided without its required 'reasoning' item`,
      );
    }
    if (item.type === 'function_call') {
      checkName(item.name);
      demand(
        item.call_id && item.call_id.length <= 64,
        "Invalid 'call_id'",
        'string_above_max_length',
      );
      demand(!used.has(item.call_id), `Duplicate call_id ${item.call_id}`);
      used.add(item.call_id);
      open.add(item.call_id);
    }
    if (item.type === 'function_call_output') {
      demand(
        open.delete(item.call_id),
        `No tool call found for function call output with call_id ${item.call_id}`,
      );
    }
  });
  demand(open.size === 0, `No tool output found for function call ${[...open][0]}`);
}

const CHAT_EXTRAS = {
  openai: 'max_completion_tokens reasoning_effort prompt_cache_key',
  deepseek: 'thinking user_id',
  openrouter: 'plugins reasoning',
};

function checkChatCall(call, flavour, position) {
  onlyFields(call, `id type function${flavour === 'gemini' ? ' extra_content' : ''}`, 'tool_calls');
  demand(
    call.id && call.id.length <= 40,
    "Invalid 'id': string too long",
    'string_above_max_length',
  );
  checkName(call.function.name);
  if (flavour === 'ollama')
    demand(isJsonObject(call.function.arguments), 'invalid tool call arguments');
  if (flavour === 'gemini' && position === 0) {
    demand(
      call.extra_content?.google?.thought_signature,
      'Function call is missing a thought_signature',
    );
  }
}

function checkChat(body, flavour) {
  onlyFields(
    body,
    `model stream stream_options messages tools tool_choice temperature max_tokens ${CHAT_EXTRAS[flavour] ?? ''}`,
    'body',
  );
  checkTools(
    body.tools?.map((tool) => tool.function),
    'parameters',
  );
  if (flavour === 'openai' && /^gpt-[56]/.test(body.model)) {
    checkGptParameters(body.model, body.temperature, body.reasoning_effort);
    demand(!('max_tokens' in body), "Unsupported parameter: 'max_tokens'", 'unsupported_parameter');
    demand(
      !body.tools || !/^gpt-6/.test(body.model) || body.reasoning_effort === 'none',
      'Function tools with reasoning_effort are not supported in /v1/chat/completions',
    );
  }
  demand(body.messages.length > 0, "Invalid 'messages': empty array", 'empty_array');
  const thinks = flavour === 'deepseek' && body.tools && body.thinking?.type !== 'disabled';
  const unanswered =
    "An assistant message with 'tool_calls' must be followed by tool messages responding to each 'tool_call_id'";
  const open = new Set();
  body.messages.forEach((message, index) => {
    const { role, content, tool_calls: calls } = message;
    const before = body.messages[index - 1]?.role;
    onlyFields(
      message,
      'role content tool_calls tool_call_id reasoning_content reasoning_details',
      `messages[${index}]`,
    );
    if (role === 'tool') {
      demand(
        open.delete(message.tool_call_id),
        "messages with role 'tool' must be a response to a preceeding message with 'tool_calls'",
      );
      demand(content != null, `messages[${index}].content: expected a string, got null`);
      return;
    }
    demand(open.size === 0, unanswered);
    demand(content?.length || calls?.length, `messages[${index}].content must be non-empty`);
    if (thinks && role === 'assistant') {
      demand(
        'reasoning_content' in message,
        'The `reasoning_content` in the thinking mode must be passed back to the API',
      );
    }
    if (flavour === 'llama.cpp') {
      const alternates =
        role === 'system'
          ? index === 0
          : role !== before && (role === 'user' || (before ?? 'system') !== 'system');
      demand(alternates, 'Conversation roles must alternate user/assistant/user/assistant');
    }
    if (!calls) return;
    demand(calls.length > 0, "Invalid 'tool_calls': empty array", 'empty_array');
    if (flavour === 'gemini') {
      demand(
        before === 'user' || before === 'tool',
        'Please ensure that function call turn comes immediately after a user turn or after a function response turn',
      );
    }
    calls.forEach((call, position) => {
      checkChatCall(call, flavour, position);
      demand(!open.has(call.id), `Duplicate value for 'tool_call_id' of '${call.id}'`);
      open.add(call.id);
    });
  });
  demand(open.size === 0, unanswered);
}

export function checkRequest(api, body, flavour) {
  demand(body.model, 'model: Field required');
  demand(body.stream === true, 'This server only streams');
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
