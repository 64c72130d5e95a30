import { type Message, textOf } from './message.ts';

const patterns = new Map<string, RegExp>();

// A value ends where a longer word, number or identifier would go on: "42" is not in "1420",
// "4.2", "42.5" or "build-42a", but it is in "42ms", "port:42" and, as JSON writes it, "\n42".
const WORD = '[\\p{Script=Latin}\\p{Script=Cyrillic}\\p{Script=Greek}\\p{N}]';
const UNIT = '(?:[mnµ]?s|[kmgt]i?b|[mhdkx]|min|px|[kmc]m|kg|st|nd|rd|th|[ap]m)';

function compile(value: string): RegExp {
  const text = value.trim();
  const body = /^\d{1,3}(,\d{3})+$|^[1-9]\d{3,}$/.test(text)
    ? text.replaceAll(',', '').replace(/\B(?=(\d{3})+$)/g, ',?')
    : text
        .replace(/[.*+?^${}()|[\]\\/]/g, '\\$&')
        .replace(/\s+/g, '(?:[\\s*`]|\\\\[nt])+')
        .replace(/['’]/g, "['’]")
        .replace(/[-‐‑–]/g, '[-‐‑–]');
  const isWord = new RegExp(WORD, 'u');
  let before = '';
  if (isWord.test(text.at(0) ?? '')) before = `(?:(?<!${WORD})|(?<=\\\\[nrt]))`;
  if (/^\d+\.\d+\.\d/.test(text)) before += 'v?';
  if (/^\d/.test(text)) before += '(?<!\\d\\.|(?:^|[\\s(])-)';
  if (/^\d\d?$/.test(text)) before += '(?<!\\d:)';
  if (/^\d{3}(?!\d)/.test(text)) before += '(?<!(?<!\\d)\\d{1,3},)';
  let after = '';
  if (/\d$/.test(text)) after = `(?=${UNIT}?(?!${WORD}))(?!\\.(?!00(?![.,]?\\d))\\d)`;
  else if (isWord.test(text.at(-1) ?? '')) after = `(?!${WORD})`;
  if (/^\d{1,3}(,\d{3})*$/.test(text)) after += '(?!,\\d{3}(?!\\d))';
  // An underscore joins any word to a longer one. A hyphen does so only for an identifier ("42-day").
  const joiner = /^(?=.*[a-z])\S*[\d_-]\S*$/i.test(text) ? '[_-]' : '_';
  if (before) before = `(?<!${WORD}${joiner})${before}`;
  if (after) after += `(?!${joiner}${WORD})`;
  return new RegExp(`${before}${body}${after}`, 'giu');
}

function patternFor(value: string): RegExp {
  let pattern = patterns.get(value);
  if (!pattern) {
    pattern = compile(value);
    patterns.set(value, pattern);
  }
  return pattern;
}

/** Whether the text holds the value whole, whatever its letter case, spacing or digit grouping. */
export function mentions(text: string, value: string): boolean {
  return text.search(patternFor(value)) >= 0;
}

/** Where the text holds the value, by the rules of `mentions`. */
export function findMentions(text: string, value: string): { start: number; end: number }[] {
  return [...text.matchAll(patternFor(value))].map(({ index, 0: found }) => ({
    start: index,
    end: index + found.length,
  }));
}

/** Whether a message, its tool calls included, holds any of a value's spellings. */
export function messageMentions(message: Message, spellings: readonly string[]): boolean {
  const text = textOf(message);
  return spellings.some((value) => mentions(text, value));
}
