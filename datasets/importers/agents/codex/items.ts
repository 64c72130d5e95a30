import type { Message } from '../../../../core/message.ts';
import { COMPACTION } from '../../../../core/model.ts';
import { type Fields, scalarText } from '../../../values.ts';
import { fieldsOf, kindOf } from '../../call-facts.ts';
import { unlessDamaged } from '../../damage.ts';
import type { ImportLog } from '../../importer.ts';
import { readMessages } from '../../shapes/index.ts';
import { readItem } from '../../shapes/responses.ts';
import { recordsOf } from '../fields.ts';

/** What Codex writes in the user's name. Such a message starts no turn. */
const INJECTED =
  /^\s*(# AGENTS\.md instructions|<(environment_context|user_instructions|skill|user_shell_command|turn_aborted|subagent_notification|agent_message_board_notification|recommended_plugins|goal_context|codex_internal_context|external_\w+)[\s>])/i;

const ENCRYPTED = '[encrypted]';

export const startsTurn = ({ role, content }: Fields): boolean =>
  kindOf(role) === 'user' &&
  ![content].flat().some((part) => INJECTED.test(scalarText(fieldsOf(part).text ?? part) ?? ''));

export const isSummary = ({ type }: Fields): boolean =>
  /^(compaction(_summary)?|context_compaction)$/.test(kindOf(type));

/** To the thread that gets it, another agent's task or answer is a user's message. */
export const asUserMessage = ({ content }: Fields): Fields => ({
  role: 'user',
  content: [content]
    .flat()
    .map((part) => (fieldsOf(part).type === 'encrypted_content' ? ENCRYPTED : part || ENCRYPTED)),
});

export const standardItem = (item: Fields): Fields =>
  kindOf(item.type) === 'agent_message' ? asUserMessage(item) : item;

export const piecesOf = (item: Fields, source: number, log: ImportLog): Message[] =>
  unlessDamaged(() => readItem(item, [source], log), log);

/** The messages that stand for all before a compaction. */
export function readReplacement(items: unknown, source: number, log: ImportLog): Message[] {
  const list = recordsOf(items, log).map(standardItem);
  const given = list.map((item) => {
    if (isSummary(item)) return { role: 'user', content: ENCRYPTED };
    return 'role' in item ? { role: item.role, content: item.content, phase: item.phase } : item;
  });
  return unlessDamaged(() => readMessages(given, [source], log), log).map(
    ({ message, source: at }) =>
      isSummary(list[at ?? -1] ?? {})
        ? { ...message, opaque: { vendor: 'openai', blocks: [], binding: COMPACTION } }
        : message,
  );
}
