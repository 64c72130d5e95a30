import type { Message } from '../../../core/message.ts';
import type { ClientEdit } from '../../../core/records/recorded.ts';
import { type Conversation, createLog, type Entry } from '../importer.ts';
import { type Repaired, repairHistory } from '../repair.ts';

/** An edit as a log gives it: relative to the context that earlier edits left. */
export interface Change extends Omit<ClientEdit, 'sent'> {
  /** Absent where the log does not say. A message that it writes must be a new entry. */
  rewrite?(context: readonly Entry[]): Entry[];
}

/** Plays the changes in order, to tell what was sent after each. `before` is a position in `entries`. */
export function editsOf(
  entries: readonly Entry[],
  changes: readonly Change[],
): Conversation['edits'] {
  if (changes.length === 0) return undefined;
  // The import counts these repairs when it makes them itself.
  const unheard = createLog(() => '');
  const history = repairHistory(entries, unheard);
  const own = new Set<Entry>(history);
  let context: Entry[] = [];
  let known = true;
  let next = 0;
  return changes.map(({ rewrite, ...edit }) => {
    for (let entry = history[next]; entry && comesBefore(entry, edit); entry = history[++next])
      context.push(entry);
    known = rewrite !== undefined && (known || edit.kind === 'compaction');
    if (!rewrite || !known) return edit;
    const rewritten = rewrite(context);
    context = repairHistory(rewritten, unheard).map(
      (entry) => rewritten[entry.position ?? rewritten.length] ?? entry,
    );
    return { ...edit, sent: sentOf(context, own) };
  });
}

function comesBefore({ message, position = 0 }: Repaired, { before }: Change): boolean {
  return message.role === 'tool' || position < before;
}

function sentOf(context: readonly Repaired[], own: ReadonlySet<Entry>): (number | Message)[] {
  const sent: (number | Message)[] = [];
  for (const entry of context) {
    if (!own.has(entry)) sent.push(entry.message);
    else if (entry.position !== undefined) sent.push(entry.position);
    // A placeholder has no position: it comes along with the entry before it.
    else if (typeof sent.at(-1) !== 'number') sent.push(entry.message);
  }
  return sent;
}
