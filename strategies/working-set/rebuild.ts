import type { Message } from '../../core/message.ts';
import { cleared } from '../rewrite-each.ts';
import type { StrategyContext } from '../strategy.ts';
import { attentionOf } from './attention.ts';
import { type Choice, chooser, NOTHING } from './choose.ts';
import { fit } from './fit.ts';
import { carrierBefore, frameOf, placeOf } from './frame.ts';
import type { Memory } from './memory.ts';
import { appended, linesOf, noteOf } from './quote.ts';
import { statementsOf } from './statements.ts';
import type { Passage, Text } from './terms.ts';
import { weigh } from './worth.ts';

/** How many windows' worth of the past is weighed. Older text can still be brought back. */
const HORIZON = 6;
/** Orders tend to stand at the ends of a long message. "Yes, the first" needs the end of the reply before it. */
const WORTH = { endOfOrder: 1, offer: 0.05 };

export interface Situation {
  memory: Memory;
  /** The user's new message, if that is what the agent is about to answer. */
  asked: Text[];
  window: number;
}

function textsWithin(tokens: number, { passages }: Memory): Text[] {
  const texts = new Set<Text>();
  let left = tokens;
  for (let at = passages.length - 1; at >= 0 && left > 0; at--) {
    const passage = passages[at] as Passage;
    if (!passage.isRepeated) left -= passage.tokens;
    texts.add(passage.source);
  }
  return [...texts].reverse();
}

/** One batch: the frame, and in it excerpts of the past by their worth. */
export function rebuild(
  given: readonly Message[],
  { memory, asked, window, share }: Situation & { share: number },
  context: StrategyContext,
): { messages: readonly Message[]; price: number } {
  const { system, words, others, ending, start, limit } = frameOf(
    given,
    { window, share },
    context,
  );
  const carrier = carrierBefore(start, context);
  const around = (past: Message[]): Message[] => [
    ...system,
    ...[...past, ...words].sort((a, b) => placeOf(a) - placeOf(b)),
    ...ending,
  ];

  // What the user said stays in the user's messages. With no result to carry them, so do the agent's words.
  const isInPlace = ({ voice }: Text): boolean => voice === 'user' || carrier.length === 0;
  const whole = new Set(words.map(placeOf));
  const said = others.flatMap((message) => memory.texts[placeOf(message)] ?? []);
  const texts = [...new Set([...said, ...textsWithin(HORIZON * window, memory)])].filter(
    (text) => !isInPlace(text) || (text.place < start && !whole.has(text.place)),
  );
  const attention = attentionOf(memory, asked);
  const scene = { memory, attention, shown: memory.inView(around(carrier)) };
  const { passages, names } = weigh(texts, scene);
  for (const item of passages) {
    const { source, index } = item.passage;
    const isLast = index === source.passages.length - 1;
    if (source.voice === 'user' && (index === 0 || isLast)) item.own = WORTH.endOfOrder;
    if (source.voice === 'agent' && isLast && source.place === attention.turn - 1)
      item.own = WORTH.offer;
  }
  const statements = statementsOf(texts, scene);
  const choose = chooser({ passages, statements, names: carrier.length > 0 ? names : [] });

  const build = (choice: Choice): Choice & { messages: Message[] } => {
    const { own = [], rest = [] } = Object.groupBy(choice.excerpts, ({ passage }) =>
      isInPlace(passage.source) ? 'own' : 'rest',
    );
    const cut = [...Map.groupBy(own, ({ passage }) => passage.source.place)].map(([place, parts]) =>
      cleared(context.history[place] as Message, linesOf(parts).join('\n')),
    );
    const carrying = carrier.map((message) =>
      message === carrier.at(-1)
        ? appended(message, { ...choice, excerpts: rest }, { isFirst: true })
        : message,
    );
    return { ...choice, messages: around([noteOf([]), ...carrying, ...cut]) };
  };
  const empty = build(NOTHING);
  const base = context.countTokens(empty.messages);
  if (base > window) return { messages: around([]), price: NOTHING.price };
  return fit((tokens) => build(choose(tokens)), { base, limit }, context) ?? empty;
}
