import { type Message, PLACE } from '../../core/message.ts';
import { exchangesOf, splitRecent } from '../cuts.ts';
import { type Strategy, stateOf } from '../strategy.ts';
import { type PromotionRecord, promote } from './promotion.ts';

const LOOK_AHEAD = 12;

/** Keeps the system prompt, the messages tagged `preserve` and the last `keep`, in order. */
export function selectiveDeletion({ keep = 10 } = {}): Strategy {
  const copies = new WeakMap<Message, Message>();
  const withoutCalls = (message: Message): Message => {
    const { tool_calls: _calls, opaque: _opaque, usage: _usage, tag: _tag, ...text } = message;
    if (!copies.has(message)) copies.set(message, text);
    return copies.get(message) as Message;
  };

  return (messages, context) => {
    const { promoted, record } = stateOf(context, {
      promoted: {} as Record<string, boolean>,
      record: { scores: [], promoted: 0 } as PromotionRecord,
    });
    const { system, older, recent } = splitRecent(messages, keep);
    const kept = [...system];
    let end = system.length;
    // Without tags, text stays, and tool traffic only where it is promoted.
    for (const exchange of exchangesOf(older)) {
      end += exchange.length;
      const [call, last] = [exchange[0], exchange.at(-1)] as [Message, Message];
      const isPromoted = (): boolean => {
        const following = messages.slice(end, end + LOOK_AHEAD);
        const untagged = exchange.slice(1).filter(({ tag }) => !tag);
        return untagged.filter((result) => promote({ call, result, following }, record)).length > 0;
      };
      const key = last[PLACE] ?? `call ${last.tool_call_id}`;
      const isPreserved = exchange.some(({ tag }) => tag === 'preserve');
      // Results are judged once, as they leave the recent messages, so the prefix stays stable.
      if (!isPreserved && last !== call) promoted[key] ??= isPromoted();
      if (isPreserved || promoted[key]) kept.push(...exchange);
      else if (call.tag !== 'expirable' && (call.content?.trim() || call.role === 'user'))
        kept.push(last === call ? call : withoutCalls(call));
    }
    return [...kept, ...recent];
  };
}
