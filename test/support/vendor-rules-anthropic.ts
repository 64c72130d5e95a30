import { createHash } from 'node:crypto';
import { checkName, checkTools, demand, isObject, onlyFields } from './vendor-checks.ts';

const blocksOf = (content) =>
  typeof content === 'string' ? [{ type: 'text', text: content }] : (content ?? []);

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
  image: 'type source cache_control',
  tool_use: 'type id name input cache_control',
  tool_result: 'type tool_use_id content is_error cache_control',
  thinking: 'type thinking signature',
  compaction: 'type content encrypted_content signature cache_control',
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

export function checkMessages(body) {
  onlyFields(
    body,
    'model stream max_tokens messages system tools tool_choice thinking temperature top_p top_k metadata output_config cache_control compaction context_management',
    'body',
  );
  checkClaudeParameters(body);
  checkTools(body.tools, 'input_schema');
  demand(
    body.messages[0]?.role === 'user' || body.messages[0]?.content[0]?.type === 'compaction',
    'messages: first message must use the "user" role',
  );
  demand(
    body.messages.at(-1).role === 'user' || body.compaction,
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
