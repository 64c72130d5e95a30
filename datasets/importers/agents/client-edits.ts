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
  const runs = runsOf(history);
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
    return { ...edit, sent: sentOf(context, runs) };
  });
}

function comesBefore({ message, position = 0 }: Repaired, { before }: Change): boolean {
  return message.role === 'tool' || position < before;
}

/** A placeholder has no position: naming the entry before it brings it along. So they go in runs. */
function runsOf(history: readonly Repaired[]): Map<Entry, Entry[]> {
  const runs = new Map<Entry, Entry[]>();
  let run: Entry[] = [];
  for (const entry of history) {
    if (entry.position !== undefined) {
      run = [];
      runs.set(entry, run);
    }
    run.push(entry);
  }
  return runs;
}

function sentOf(
  context: readonly Repaired[],
  runs: ReadonlyMap<Entry, Entry[]>,
): (number | Message)[] {
  const sent: (number | Message)[] = [];
  for (let at = 0; at < context.length; ) {
    const entry = context[at] as Repaired;
    const run = runs.get(entry);
    const isWhole = run?.every((one, offset) => one === context[at + offset]);
    const { usage: _billedInHistory, ...message } = entry.message;
    sent.push(isWhole ? (entry.position as number) : message);
    at += run && isWhole ? run.length : 1;
  }
  return sent;
}
