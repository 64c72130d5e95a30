import { systemLength, unreadStart } from '../cuts.ts';
import { rewriter } from '../rewrite-each.ts';
import type { Strategy } from '../strategy.ts';

/** Code and quotations, which stay exact. An unclosed fence runs to the end. */
const VERBATIM = /(```.*?(?:```|$)|`[^`\n]*`|"[^"\n]*"|“[^”\n]*”|(?<!\w)'[^'\n]*'(?!\w))/s;
const LOOKS_LIKE_CODE = /^(?:\t| {2})|[{}=<>|\\]|\w\(|;\s*$|^\s*(?:[$#+]|\d+[:→\t])/;

// Lower case alone, since "A" or "The" may be part of a name. No negation or quantity is among them.
const FILLER =
  /(?<= )(?:the|an?|please|really|very|just|basically|actually|simply|quite|currently|of course|as you can see|it seems that|I think that|go ahead and) (?=\w)/g;
const SHORTER: Record<string, string> = {
  'in order to': 'to',
  'due to the fact that': 'because',
  'at this point in time': 'now',
  'as well as': 'and',
  'is able to': 'can',
  'a number of': 'some',
  'for example': 'e.g.',
  'with regard to': 'about',
};
const LONG_PHRASE = new RegExp(`(?<= )(?:${Object.keys(SHORTER).join('|')})(?= )`, 'g');

function compressLine(line: string): string {
  if (LOOKS_LIKE_CODE.test(line)) return line;
  return line.replace(LONG_PHRASE, (phrase) => SHORTER[phrase] ?? phrase).replace(FILLER, '');
}

function compress(text: string): string {
  return text
    .split(VERBATIM)
    .map((part, index) => (index % 2 === 1 ? part : part.split('\n').map(compressLine).join('\n')))
    .join('');
}

/** Shortens the wording of English prose that the model has already read. No message is dropped. */
export function promptCompression(): Strategy {
  const shorten = rewriter(compress);
  return (messages) => {
    const start = systemLength(messages);
    const end = Math.min(
      unreadStart(messages),
      messages.findLastIndex(({ role }) => role === 'assistant') + 1,
    );
    return messages.map((message, index) =>
      index >= start && index < end ? shorten(message) : message,
    );
  };
}
