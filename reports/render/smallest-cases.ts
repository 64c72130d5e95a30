import { counted } from '../../core/counted.ts';
import type { Message } from '../../core/message.ts';
import { paths } from '../../core/records/run-folder.ts';
import type { SavedRun } from '../saved-run.ts';
import { plain, table } from './markdown.ts';

const SHOWN_MESSAGES = 12;

function rowOf({ role, content, tool_calls = [], tool_call_id }: Message, index: number): string[] {
  const calls = tool_calls.map(({ id, function: { name } }) => `calls ${name} (${id})`);
  const text = [content ?? '', ...calls].filter(Boolean).map((part) => plain(part, 100));
  return [String(index), tool_call_id ? plain(`${role} (${tool_call_id})`) : role, text.join('; ')];
}

/** For each preset that has one, the conversation that shows its fault, and how to run it again. */
export function smallestCases({ replays, bundles, manifest }: SavedRun): string[] {
  return [...replays, ...bundles].flatMap(({ preset, smallestCase }) => {
    if (!smallestCase) return [];
    const { fault, messages, question, unshrunk } = smallestCase;
    const rows = [...messages, { role: 'user' as const, content: question }].map(rowOf);
    const size = `${counted(messages.length, 'message')} and a question`;
    const part = rows.length > SHOWN_MESSAGES ? ` The last ${SHOWN_MESSAGES} are shown.` : '';
    const flags = `--mode ${manifest.mode} --window ${manifest.window}`;
    return [
      `### Smallest case for ${plain(preset)}`,
      plain(fault, 600),
      `${size}${unshrunk ? `, not shrunk, since ${plain(unshrunk)}` : ''}.${part}`,
      table(['Message', 'Role', 'Text'], rows.slice(-SHOWN_MESSAGES)),
      `To see it again, run this preset on \`${paths.smallestCase(preset)}\` with \`${flags}\`.`,
    ];
  });
}
