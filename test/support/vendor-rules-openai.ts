import { checkName, checkTools, demand, isObject, onlyFields } from './vendor-checks.ts';
import { checkCompactionItem } from './vendor-context.ts';

function isJsonObject(text) {
  try {
    return isObject(JSON.parse(text));
  } catch {
    return false;
  }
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
  compaction: 'type id encrypted_content',
};

export function checkCompact(body) {
  onlyFields(body, 'model input instructions tools reasoning prompt_cache_key', 'body');
  checkResponses(body);
}

export function checkResponses(body) {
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
    if (item.type === 'compaction') checkCompactionItem(item);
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

export function checkChat(body, flavour) {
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
      'role name content tool_calls tool_call_id reasoning_content reasoning_details',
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
