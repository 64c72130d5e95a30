// The vendors' own context management: its request rules, and what the server then does.
import { createHash } from 'node:crypto';
import { demand, onlyFields } from './vendor-checks.ts';

const seal = (text) => createHash('sha256').update(`compaction ${text}`).digest('base64url');
const blocksOf = (message) => (Array.isArray(message.content) ? message.content : []);

export const compactionBlock = (content) => ({
  type: 'compaction',
  content,
  encrypted_content: content && seal(`metadata ${content}`),
  signature: content && seal(content),
});

export const compactionItem = (text) => ({
  type: 'compaction',
  id: `cmp_${seal(text).slice(0, 8)}`,
  encrypted_content: `${seal(text)}.${Buffer.from(text).toString('base64url')}`,
});

export const decrypt = (encrypted) =>
  Buffer.from(encrypted.split('.')[1] ?? '', 'base64url').toString();

export function checkCompactionItem({ encrypted_content: encrypted = '' }) {
  demand(
    encrypted === compactionItem(decrypt(encrypted)).encrypted_content,
    'The encrypted content could not be verified',
    'invalid_encrypted_content',
  );
}

function checkEdit(edit) {
  demand(edit.type === 'clear_tool_uses_20250919', `This server has no edit ${edit.type}`);
  onlyFields(edit, 'type trigger keep clear_at_least exclude_tools', 'edits');
  const counts = {
    trigger: ['input_tokens', 1],
    keep: ['tool_uses', 0],
    clear_at_least: ['input_tokens', 0],
  };
  for (const [field, [type, least]] of Object.entries(counts)) {
    const given = edit[field];
    demand(
      !given || (given.type === type && Number.isInteger(given.value) && given.value >= least),
      `edits.${field}: Input should be ${type}, and at least ${least}`,
    );
  }
}

export function checkClaudeContext(body, headers) {
  const betas = (headers['anthropic-beta'] ?? '').split(',');
  if (body.context_management) {
    demand(
      betas.includes('context-management-2025-06-27'),
      'context_management: Extra inputs are not permitted',
    );
    demand(!body.compaction, '`compaction` cannot be combined with `context_management`');
    body.context_management.edits.forEach(checkEdit);
  }
  const all = body.messages.flatMap(blocksOf);
  const [block, ...more] = all.filter(({ type }) => type === 'compaction');
  if (!block && !body.compaction) return;
  demand(betas.includes('compact-2026-09-04'), 'compaction: requires the compact-2026-09-04 beta');
  demand(!/^claude-\w+-4-[0-5]/.test(body.model), 'This model does not support compaction');
  if (body.compaction) {
    demand(body.compaction.type === 'summarize', "compaction.type: Input should be 'summarize'");
    demand(
      all.some((other) => other !== block),
      'compaction_nothing_to_summarize',
    );
    demand(all.at(-1).type !== 'tool_use', 'compaction_incomplete_turn');
  }
  if (!block) return;
  demand(more.length === 0, 'compaction_block_ambiguous');
  demand(block === blocksOf(body.messages[0])[0], 'compaction_block_misplaced');
  const signed = compactionBlock(block.content);
  demand(block.signature, 'compaction_signature_invalid');
  demand(
    block.signature === signed.signature && block.encrypted_content === signed.encrypted_content,
    'compaction_content_mismatch',
  );
}

/** The request as the model reads it, and the edits to report. `measure` counts a body's tokens. */
export function applyEdits(body, measure) {
  const [edit] = body.context_management?.edits ?? [];
  if (!edit) return { read: body };
  const untouched = { read: body, edits: [] };
  if (measure(body) <= (edit.trigger?.value ?? 100_000)) return untouched;
  const uses = body.messages.flatMap(blocksOf).filter(({ type }) => type === 'tool_use');
  const ids = uses
    .filter((_, index) => index < uses.length - (edit.keep?.value ?? 3))
    .filter(({ name }) => !edit.exclude_tools?.includes(name))
    .map(({ id }) => id);
  const read = structuredClone(body);
  for (const block of read.messages.flatMap(blocksOf)) {
    if (ids.includes(block.tool_use_id)) block.content = '[cleared]';
  }
  const saved = measure(body) - measure(read);
  if (ids.length === 0 || saved < (edit.clear_at_least?.value ?? -Infinity)) return untouched;
  return {
    read,
    edits: [{ type: edit.type, cleared_tool_uses: ids.length, cleared_input_tokens: saved }],
  };
}

/** The reply of `responses.compact`: the user's messages, then the item, unless there is no text. */
export function compactedResponse({ text, usage }, { body, number }) {
  const users = body.input
    .filter(({ role }) => role === 'user')
    .map(({ content }, index) => ({
      type: 'message',
      id: `msg_${number}_${index}`,
      status: 'completed',
      role: 'user',
      content: typeof content === 'string' ? [{ type: 'input_text', text: content }] : content,
    }));
  return {
    id: `resp_${number}`,
    object: 'response.compaction',
    output: text ? [...users, compactionItem(text)] : users,
    usage: usage && { input_tokens: usage.input, output_tokens: usage.output },
  };
}
