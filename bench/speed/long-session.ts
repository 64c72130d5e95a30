import type { Session } from '../../core/dataset.ts';
import type { Message } from '../../core/message.ts';
import { countMessage } from '../../core/tokens.ts';
import { buildSessions } from '../../datasets/generators/sessions/index.ts';
import { exchangesOf } from '../../strategies/cuts.ts';

let bundled: Session[] | undefined;

/** The bundled `sessions`, end to end and round again. A number makes each text a new one. */
function* exchanges(sessions: Session[]): Generator<Message[], never> {
  for (let number = 0; ; ) {
    for (const { messages } of sessions) {
      for (const exchange of exchangesOf(messages.slice(1))) {
        yield exchange.map(({ at: _, ...message }) => ({
          ...message,
          content: message.content && `${number++}. ${message.content}`,
        }));
      }
    }
  }
}

/** These messages after a system prompt, with five facts among them that are asked for at the end. */
export function sessionOf(body: Message[]): Session {
  bundled ??= buildSessions();
  const { messages: opening, tools } = bundled[0] as Session;
  const messages = [opening[0] as Message, ...body];
  const users = messages.flatMap(({ role }, index) => (role === 'user' ? [index] : []));
  const probes = ['north', 'south', 'east', 'west', 'central'].map((depot, position) => {
    const index = users[Math.floor((users.length * position) / 5)] as number;
    const value = `KQ-${7310 + position}`;
    const content = `${messages[index]?.content} The gate code of the ${depot} depot is ${value}.`;
    messages[index] = { role: 'user', content };
    return {
      id: depot,
      type: 'fact_recall' as const,
      question: `What is the gate code of the ${depot} depot?`,
      expect: [[value]],
      stale: [],
      evidence: [index],
      after: messages.length - 1,
      inferred: false,
    };
  });
  return { id: 'long', tools, messages, probes };
}

/** Stretches of agent traffic that follow each other. Each ends on a reply, once it has the size. */
export function stretches(count: number, { messages = Infinity, tokens = Infinity }): Message[][] {
  bundled ??= buildSessions();
  const source = exchanges(bundled);
  return Array.from({ length: count }, () => {
    const body: Message[] = [];
    let size = 0;
    while ((body.length < messages && size < tokens) || body.at(-1)?.role !== 'assistant') {
      for (const message of source.next().value) {
        body.push(message);
        size += countMessage(message);
      }
    }
    return body;
  });
}

export function longSession(size: { messages?: number; tokens?: number }): Session {
  return sessionOf(stretches(1, size).flat());
}
