import type { Message } from '../../../../core/message.ts';
import type { ClientEdit } from '../../../../core/records/recorded.ts';
import type { Entry } from '../../importer.ts';
import { type History, keyOf } from '../history.ts';

/** The reply that the client gives itself to its summary. */
export const THANKS = 'Got it. Thanks for the additional context!';

/** The client's own first message, which it writes anew on each resume. */
const isOpening = ({ role, content }: Message): boolean =>
  role === 'user' && /^\s*<session_context>/.test(content ?? '');
const withoutOpening = (messages: readonly Message[]): Message[] =>
  messages.filter((message) => !isOpening(message));

function sharedLength(a: readonly Message[], b: readonly Message[]): number {
  const differs = a.findIndex((message, at) => !b[at] || keyOf(message) !== keyOf(b[at]));
  return differs < 0 ? a.length : differs;
}
const areEqual = (a: readonly Message[], b: readonly Message[]): boolean =>
  a.length === b.length && sharedLength(a, b) === a.length;

/**
 * A checkpoint is all that the client holds from then on, and does not say why it was written. One
 * that is shorter undid a turn, one that is longer adds messages, and any other is an edit.
 */
export function applyCheckpoint(entries: readonly Entry[], history: History): void {
  if (history.length === 0) {
    for (const { message, source } of entries) history.add(message, source);
    return;
  }
  const heldNow = (): Message[] => history.context().map((item) => history.messageOf(item));
  const given = entries.map(({ message }) => message);
  const all = [...given, ...pendingResults(given.at(-1), heldNow())];
  const [held, next] = [withoutOpening(heldNow()), withoutOpening(all)];
  const shared = sharedLength(held, next);
  const cleared = next.length === 0 && held.filter(({ role }) => role === 'user').length > 1;
  const cut = history.entries.findIndex(({ message }) => message === held[shared]);
  if (shared === held.length) {
    for (const message of next.slice(shared)) history.add(message, entries[0]?.source ?? null);
  } else if (shared === next.length && cut >= 0 && !cleared) history.rewind(cut);
  if (areEqual(heldNow(), all)) return;
  const written = all.map(({ usage: _usage, at: _at, opaque: _opaque, ...message }) => message);
  history.edit({ ...changeOf(withoutOpening(heldNow()), next), sent: history.locate(written) });
}

/** The log has a call's results before the client adds them to what it holds. */
function pendingResults(last: Message | undefined, held: readonly Message[]): Message[] {
  const index = held.findLastIndex(({ role }) => role !== 'tool');
  const caller = held[index];
  return last?.tool_calls && caller && keyOf(last) === keyOf(caller) ? held.slice(index + 1) : [];
}

function changeOf(
  held: readonly Message[],
  next: readonly Message[],
): Pick<ClientEdit, 'kind' | 'summary' | 'at'> {
  if (areEqual(held, next)) return { kind: 'prompt' };
  const [summary, thanks] = next;
  if (summary && thanks?.content === THANKS && sharedLength([summary], held) === 0) {
    return { kind: 'compaction', summary: summary.content ?? undefined, at: summary.at };
  }
  const blanked = (messages: readonly Message[]): Message[] =>
    messages.map((message) => (message.role === 'tool' ? { ...message, content: '' } : message));
  return { kind: areEqual(blanked(held), blanked(next)) ? 'clearing' : 'trim' };
}
