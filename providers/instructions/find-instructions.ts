import type { Session } from '../../core/dataset.ts';
import type { Message } from '../../core/message.ts';
import { isPlanted } from '../../datasets/probes/rules.ts';
import { reusableText } from '../needs/candidates.ts';
import { isInstruction } from './cues.ts';

export interface Instruction {
  text: string;
  message: number;
}

const CHARS = { least: 6, most: 300 };
/** How clients open a user message that they, or the model, wrote. */
const FROM_CLIENT =
  /^(Base directory for this skill|Implement the following plan|This session is being continued|# AGENTS\.md instructions|Caveat: |Stop hook feedback|\[Request interrupted)/;
/** Clients wrap their notes in a tag. These few wrap what the user typed. */
const TYPED = /<\/?(user_query|user_message|task|feedback|command-args)>/g;
const OPENING_TAG = /^\s*<([A-Za-z][\w-]*)[^<>]*>/;
/** A quote, a table, a diff, a comment, code, data or a line of a log. */
const PASTED = /^(\s{4}|\t|\s*([>|+#{}[$⏺⎿│]|\/[/*]|\d+\s*[→:+|-]))|[{};]\s*$/;
const BULLET = /^([-*•]|\d+[.)]) /;

/** The lines outside fences and tags. */
function ownLines(lines: readonly string[]): string[] {
  let closing: string | undefined;
  return lines.filter((line) => {
    if (closing) {
      if (line.includes(closing)) closing = undefined;
      return false;
    }
    const tag = OPENING_TAG.exec(line)?.[1];
    if (tag && !line.includes(`</${tag}>`) && !line.endsWith('/>')) closing = `</${tag}>`;
    else if (line.split('```').length % 2 === 0) closing = '```';
    return !tag && !PASTED.test(line);
  });
}

function sentencesOf({ content }: Message): string[] {
  const lines = (content ?? '')
    .replace(TYPED, '\n')
    .split('\n')
    .filter((line) => line.trim() && !isPlanted(line));
  if (FROM_CLIENT.test(lines[0] ?? '')) return [];
  return reusableText({ role: 'user', content: ownLines(lines).join('\n') })
    .split('\n')
    .flatMap((line) =>
      line
        .trim()
        .replace(BULLET, '')
        .split(/(?<=[.!?])(?<!\b[ei]\.[ge]\.) |(?<=[。！？])/),
    )
    .map((sentence) => sentence.trim())
    .filter(({ length }) => length >= CHARS.least && length <= CHARS.most);
}

/** The message after a slash command's own is the command's stored prompt. */
const isCommand = (message: Message | undefined): boolean =>
  message?.role === 'user' && /^<command-message>/m.test(message.content ?? '');

/** The standing instructions that the user typed, each where it first stands. A sub-agent's user is an agent. */
export function findInstructions({ messages, recorded }: Session): Instruction[] {
  if (recorded?.parent) return [];
  const found = new Map<string, Instruction>();
  for (const [index, message] of messages.entries()) {
    if (message.role !== 'user' || isCommand(messages[index - 1])) continue;
    for (const text of sentencesOf(message).filter(isInstruction))
      if (!found.has(text)) found.set(text, { text, message: index });
  }
  return [...found.values()];
}
