import type { Message } from '../../core/message.ts';
import { exchangesOf, splitRecent } from '../cuts.ts';
import { type Strategy, stateOf } from '../strategy.ts';
import { type PromotionRecord, promote } from './promotion.ts';

const LOOK_AHEAD = 12;

/** What stays of one exchange. Without tags, text stays, and tool traffic only where promoted. */
function preserved(exchange: Message[], following: Message[], record: PromotionRecord): Message[] {
  const [first, ...results] = exchange as [Message, ...Message[]];
  if (exchange.some((message) => message.tag === 'preserve')) return exchange;
  const untagged = results.filter((result) => !result.tag);
  const promoted = untagged.filter((result) => promote({ call: first, result, following }, record));
  if (promoted.length > 0) return exchange;
  if (first.tag === 'expirable' || !first.content?.trim()) return [];
  return [results.length > 0 ? { role: first.role, content: first.content, at: first.at } : first];
}

/** Keeps the system prompt, the messages tagged `preserve` and the last `keep`, in order. */
export function selectiveDeletion({ keep = 10 } = {}): Strategy {
  return (messages, context) => {
    // Each exchange is judged once, as it leaves the recent messages, so the prefix stays stable.
    const { verdicts, record } = stateOf(context, {
      verdicts: new Map<Message, Message[]>(),
      record: { scores: [], promoted: 0 } as PromotionRecord,
    });
    const { system, older, recent } = splitRecent(messages, keep);
    let end = system.length;
    const kept = exchangesOf(older).flatMap((exchange) => {
      end += exchange.length;
      const key = exchange.at(-1) as Message;
      const verdict =
        verdicts.get(key) ?? preserved(exchange, messages.slice(end, end + LOOK_AHEAD), record);
      verdicts.set(key, verdict);
      return verdict;
    });
    return [...system, ...kept, ...recent];
  };
}
