import { readFileSync } from 'node:fs';
import { parse } from 'yaml';
import type { Message } from '../../../core/message.ts';
import type { Random } from '../../../core/random.ts';
import { createExpander } from '../sessions/grammar.ts';
import type { Rules } from '../sessions/sources.ts';

export interface Exchange {
  user: string;
  reply: string;
}

export const CHAT_SYSTEM =
  'You advise the operations manager of a chain of garden centres. Be practical and brief. If you are asked for something that you were not told, say so.';

/** Measured on this filler; counting tokens would take longer than writing them. */
const CHARS_PER_TOKEN = 4.24;

/** Reads a file of templates. A block of text under `rules` holds an alternative on each line. */
export function readTemplates<T>(name: string): T & { rules: Rules } {
  const file = new URL(`../../data/${name}`, import.meta.url);
  const data = parse(readFileSync(file, 'utf8'));
  for (const [name, rule] of Object.entries(data.rules)) {
    if (typeof rule === 'string') data.rules[name] = rule.trimEnd().split('\n');
  }
  return data;
}

const { topics, rules } = readTemplates<{ topics: Rules[] }>('long-context.yaml');

/** Writes about `tokens` of chat, in threads of one to three exchanges on one problem. */
export function writeChat(tokens: number, random: Random): Exchange[] {
  const writers = topics.map((topic) => ({
    steps: topic.step ?? [],
    expand: createExpander({ ...rules, ...topic }, random),
  }));
  const exchanges: Exchange[] = [];
  for (let left = tokens * CHARS_PER_TOKEN; left > 0; ) {
    const { steps, expand } = random.pick(writers);
    const subject = { site: expand('~site~'), thing: expand('~thing~') };
    for (const template of ['~ask~', '~followup~', '~followup~'].slice(0, random.int(1, 3))) {
      const [first = '', second = '', third = '', step = ''] = random.shuffle(steps);
      const user = expand(template, subject);
      const reply = expand('~answer~', { ...subject, first, second, third, step });
      exchanges.push({ user, reply });
      left -= user.length + reply.length;
    }
  }
  return exchanges;
}

export const messagesOf = ({ user, reply }: Exchange): Message[] => [
  { role: 'user', content: user },
  { role: 'assistant', content: reply },
];
