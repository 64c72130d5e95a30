import { type Message, PLACE, sameMessage } from '../core/message.ts';
import type { Strategy } from '../strategies/strategy.ts';
import { ownCounter } from '../strategies/user-code/guest-tokens.ts';
import { chatDialect } from './adapters/chat.ts';

/** A message that the strategy wrote, in our shape: its content may be a list of text parts. */
function read(given: Message): Message {
  const [message] = chatDialect.read(given) as [Message];
  const { [PLACE]: place, attached } = given;
  return { ...message, ...(attached !== undefined && { attached }), [PLACE]: place };
}

function frozen(message: Message): Message {
  if (Object.isFrozen(message)) return message;
  for (const call of Object.freeze(message.tool_calls) ?? [])
    Object.freeze(Object.freeze(call).function);
  return Object.freeze(message);
}

/**
 * A user's function, or a module with one as its default export, as the harness would run it. It
 * cannot change its input, and a clone of a message counts as that message.
 */
export function ownStrategy(given: Strategy | { default: unknown }): Strategy {
  // A module that was compiled to CommonJS has its exports one level down.
  const exported = typeof given === 'function' ? { default: given } : given;
  if (typeof exported.default !== 'function') return ownStrategy(exported.default as Strategy);
  const rewrite = exported.default as Strategy;
  const { persists, retrieves, tools } = { ...exported, ...rewrite };

  const strategy: Strategy = async (messages, { memo: _, ...context }) => {
    const known = new Set([...context.history, ...messages].map(frozen));
    const countTokens = ownCounter(context.countTokens, known);
    const output = await rewrite([...messages], {
      ...context,
      history: [...context.history],
      countTokens,
    });
    if (!Array.isArray(output)) throw new Error('it did not return a list of messages');
    let end = messages.length;
    const originalOf = (returned: Message): Message => {
      const message = known.has(returned) ? returned : read(returned);
      const isIt = (one: Message): boolean =>
        message[PLACE] === undefined ? sameMessage(one, message) : one[PLACE] === message[PLACE];
      let index = end - 1;
      while (index >= 0 && !isIt(messages[index] as Message)) index--;
      if (index >= 0) end = index;
      return (message[PLACE] === undefined && messages[index]) || message;
    };
    return output.toReversed().map(originalOf).reverse();
  };
  return Object.assign(strategy, { persists, retrieves, tools });
}
