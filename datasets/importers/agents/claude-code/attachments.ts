import { type Fields, isFields, scalarText } from '../../../values.ts';
import { fieldsOf, kindOf } from '../../call-facts.ts';
import type { ImportLog } from '../../importer.ts';

const listOf = (value: unknown): Fields[] => [value ?? []].flat().map(fieldsOf);
const titled = (title: unknown, text: unknown): unknown[] => (text ? [title, text] : []);
const tasks = ({ content }: Fields): unknown[] =>
  listOf(content).map((task) => `[${kindOf(task.status)}] ${textOf(task.subject ?? task.content)}`);
const files = (list: unknown): unknown[] =>
  listOf(list).flatMap(({ path, content }) => titled(path, content));

/**
 * The text that each kind of attachment gives the model. The client adds fixed wording around it,
 * which older logs do not hold.
 */
const TEXTS = new Map<string, (attachment: Fields) => unknown>(
  Object.entries({
    file: (one) => titled(one.filename, fieldsOf(fieldsOf(one.content).file).content),
    directory: (one) => titled(one.path, one.content),
    edited_text_file: (one) => titled(one.filename, one.snippet),
    selected_lines_in_ide: (one) => titled(one.filename, textOf(one.content).slice(0, 2000)),
    opened_file_in_ide: (one) => one.filename,
    compact_file_reference: (one) => one.filename,
    pdf_reference: (one) => one.filename,
    plan_file_reference: (one) => titled(one.planFilePath, one.planContent),
    nested_memory: (one) => files(one.content),
    relevant_memories: (one) => files(one.memories),
    invoked_skills: (one) => files(one.skills),
    skill_listing: (one) => one.content,
    critical_system_reminder: (one) => one.content,
    todo_reminder: tasks,
    task_reminder: tasks,
    task_status: (one) => [one.description, one.status, one.deltaSummary],
    teammate_mailbox: (one) => listOf(one.messages).map(({ from, text }) => titled(from, text)),
    diagnostics: (one) =>
      listOf(one.files).map(({ uri, diagnostics }) => [
        uri,
        listOf(diagnostics).map(({ message }) => message),
      ]),
    mcp_resource: (one) => listOf(fieldsOf(one.content).contents).map(({ text }) => text),
    mcp_instructions_delta: (one) => one.addedBlocks,
    deferred_tools_delta: (one) => one.addedLines,
    agent_listing_delta: (one) => one.addedLines,
    date_change: (one) => one.newDate,
    hook_success: (one) =>
      ['sessionstart', 'userpromptsubmit'].includes(kindOf(one.hookEvent)) ? one.content : '',
    hook_additional_context: (one) => one.content,
    hook_blocking_error: (one) => fieldsOf(one.blockingError).blockingError,
    hook_stopped_continuation: (one) => one.message,
    async_hook_response: ({ response }) => [
      fieldsOf(response).systemMessage,
      fieldsOf(fieldsOf(response).hookSpecificOutput).additionalContext,
    ],
  } satisfies Record<string, (attachment: Fields) => unknown>),
);

function textOf(value: unknown): string {
  if (!Array.isArray(value)) return scalarText(value) ?? '';
  return value.map(textOf).filter(Boolean).join('\n');
}

/** A record as the first release read it, whose baselines hold no attachment but what the user typed. */
export function withoutClientNote(record: unknown): unknown {
  if (!isFields(record) || !('parentUuid' in record) || !isFields(record.attachment)) return record;
  const { attachment, rendered: _rendered, ...rest } = record;
  return attachment.type === 'queued_command' && attachment.prompt ? record : rest;
}

/** What the model was sent for an attachment record, as a user message's content. */
export function attachedContent(record: Fields, log: ImportLog): unknown {
  const attachment = fieldsOf(record.attachment);
  const type = kindOf(attachment.type);
  // What the user typed while the agent was working is logged nowhere else.
  if (type === 'queued_command' && attachment.prompt) return attachment.prompt;
  // Newer versions log the very words that they sent.
  const rendered = listOf(record.rendered).flatMap(({ content }) => content || []);
  const text = rendered.length > 0 ? '' : textOf(TEXTS.get(type)?.(attachment));
  if (rendered.length === 0 && !text.trim()) {
    log.count('Attachments with no logged text for the model skipped');
    return undefined;
  }
  log.count('Notes from the client kept as user messages');
  return text ? `<system-reminder>\n${type}:\n${text}\n</system-reminder>` : rendered;
}
