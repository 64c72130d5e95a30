import { TextSearch } from '../../core/matching/text-search.ts';
import type { Message } from '../../core/message.ts';
import type { ClientEdit } from '../../core/records/recorded.ts';
import { candidatesOf, reusableText } from '../../providers/needs/candidates.ts';

/** All the text that the client went on with. Undefined where its summary cannot be read. */
export function textAfter(edit: ClientEdit, messages: readonly Message[]): string | undefined {
  if (!edit.summary) return undefined;
  const sent = (edit.sent ?? []).flatMap((run) =>
    Array.isArray(run) ? messages.slice(run[0], run[1] + 1) : run,
  );
  return [{ role: 'user' as const, content: edit.summary }, ...sent].map(reusableText).join('\n');
}

/** The values that `later` calls used and `earlier` messages held, in order of use. The system prompt's are never at risk. */
export function reusedValues(earlier: readonly Message[], later: readonly Message[]): string[] {
  const used = later
    .flatMap((message) => (message.tool_calls ? candidatesOf(message) : []))
    .flatMap(({ kind, text }) => (kind === 'value' ? text : []));
  const search = new TextSearch([...new Set(used)]);
  const [held, inPrompt] = [new Set<number>(), new Set<number>()];
  for (const message of earlier)
    for (const id of search.foundIn(reusableText(message)))
      (message.role === 'system' ? inPrompt : held).add(id);
  return search.texts.filter((_, id) => held.has(id) && !inPrompt.has(id));
}
