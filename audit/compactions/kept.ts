import type { Session } from '../../core/dataset.ts';
import type { Message } from '../../core/message.ts';
import type { ClientEdit } from '../../core/records/recorded.ts';
import { reusableText } from '../../providers/needs/candidates.ts';
import { type Reuse, reuseIn } from '../../providers/needs/reuse.ts';

/** All the text that the client went on with. Undefined where its summary cannot be read. */
export function textAfter(edit: ClientEdit, messages: readonly Message[]): string | undefined {
  if (!edit.summary) return undefined;
  const sent = (edit.sent ?? []).flatMap((run) =>
    Array.isArray(run) ? messages.slice(run[0], run[1] + 1) : run,
  );
  return [{ role: 'user' as const, content: edit.summary }, ...sent].map(reusableText).join('\n');
}

const reuse = new WeakMap<Session, Reuse>();

/** Found once for a session's compactions and its advice, since it reads all of the text. */
export function reuseOf(session: Session): Reuse {
  const found = reuse.get(session) ?? reuseIn(session.messages);
  reuse.set(session, found);
  return found;
}

/** The values that messages held from `from` to the cut, and calls used from there to `to`. The system prompt's are never at risk. */
export function reusedValues(
  session: Session,
  { from, cut, to }: { from: number; cut: number; to: number },
): string[] {
  const { used, held } = reuseOf(session);
  const atRisk = new Set(held.slice(from, cut).flatMap((ids) => [...ids]));
  for (const [index, { role }] of session.messages.slice(0, cut).entries())
    if (role === 'system') for (const id of held[index] ?? []) atRisk.delete(id);
  const values = used
    .slice(cut, to)
    .flat()
    .filter(({ kind, id }) => kind === 'value' && atRisk.has(id));
  return [...new Set(values.map(({ text }) => text))];
}
