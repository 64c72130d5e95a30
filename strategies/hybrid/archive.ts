import { passagesOf } from '../../core/matching/passages.ts';
import { type Message, textOf } from '../../core/message.ts';
import { type Bm25Index, withItems } from '../../retrieval/bm25.ts';
import { type StrategyContext, stateOf } from '../strategy.ts';

const PASSAGE_CHARS = 300;

export interface Excerpt {
  readonly text: string;
  readonly role: Message['role'];
  /** Its message's place in the conversation, plus a fraction for its own place in the message. */
  readonly order: number;
}

/** Everything that has left the context, and the part of it that stays in view as notes. */
export interface Archive {
  indexes: Bm25Index<Excerpt>[];
  notes: readonly Excerpt[];
}

export const archiveOf = (context: StrategyContext): Archive =>
  stateOf(context, { indexes: [], notes: [] } as Archive);

const written = new WeakMap<Message, 'stand-in' | 'insert'>();

/** Marks a message as ours: a stand-in for one that is in the archive, or an insert such as the notes. */
export function own(message: Message, kind: 'stand-in' | 'insert'): Message {
  written.set(message, kind);
  return message;
}
export const isOwn = (message: Message): boolean => written.has(message);
export const isInsert = (message: Message): boolean => written.get(message) === 'insert';

/** Makes the messages searchable, and gives their passages. */
export function store(messages: readonly Message[], context: StrategyContext): Excerpt[] {
  const passages = messages.flatMap((message) => {
    const place = context.history.lastIndexOf(message);
    return passagesOf(textOf(message), PASSAGE_CHARS).map((text, index, all) => ({
      text,
      role: message.role,
      order: place + index / all.length,
    }));
  });
  const archive = archiveOf(context);
  if (passages.length > 0)
    archive.indexes = withItems(archive.indexes, passages, ({ text }) => text);
  return passages;
}

/** The best that fit in `tokens`, taking them in the order given. */
export function within<Item extends Excerpt>(
  excerpts: readonly Item[],
  tokens: number,
  { countTokens }: StrategyContext,
): Item[] {
  let room = tokens;
  const chosen = [];
  for (const excerpt of excerpts) {
    room -= countTokens(excerpt.text) + 3;
    if (room < 0) break;
    chosen.push(excerpt);
  }
  return chosen;
}

/** The excerpts as a message, oldest first, so that a later value follows the one that it replaced. */
export function quoting(heading: string, excerpts: readonly Excerpt[]): Message[] {
  const lines = excerpts
    .toSorted((a, b) => a.order - b.order)
    .map(({ role, text }) => `${role}: ${text}`);
  return lines.length > 0
    ? [own({ role: 'user', content: [heading, ...lines].join('\n') }, 'insert')]
    : [];
}
