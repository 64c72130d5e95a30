import { type Message, textOf } from '../message.ts';

/** Script classes take a millisecond to compile, so they stay out of `body`, and values share them. */
interface Pattern {
  body: RegExp;
  start: RegExp;
  end: RegExp;
}

export interface Span {
  start: number;
  end: number;
}

const patterns = new Map<string, Pattern>();
const edges = new Map<string, RegExp>();

// A value ends where a longer word, number or identifier would go on: "42" is not in "1420",
// "4.2", "42.5" or "build-42a", but it is in "42ms", "port:42" and, as JSON writes it, "\n42".
const WORD = '[\\p{Script=Latin}\\p{Script=Cyrillic}\\p{Script=Greek}\\p{N}]';
const UNIT = '(?:[mnµ]?s|[kmgt]i?b|[mhdkx]|min|px|[kmc]m|kg|st|nd|rd|th|[ap]m)';
const IS_WORD = new RegExp(WORD, 'u');

function edge(source: string): RegExp {
  const pattern = edges.get(source) ?? new RegExp(source, 'iuy');
  edges.set(source, pattern);
  return pattern;
}

function compile(value: string): Pattern {
  const text = value.trim();
  const body = /^\d{1,3}(,\d{3})+$|^[1-9]\d{3,}$/.test(text)
    ? text.replaceAll(',', '').replace(/\B(?=(\d{3})+$)/g, ',?')
    : text
        .replace(/[.*+?^${}()|[\]\\/]/g, '\\$&')
        .replace(/\s+/g, '(?:[\\s*`]|\\\\[nt])+?')
        .replace(/['’]/g, "['’]")
        .replace(/[-‐‑–]/g, '[-‐‑–]');
  let before = '';
  if (/^\d+\.\d+\.\d/.test(text)) before += 'v?';
  if (/^\d/.test(text)) before += '(?<!\\d\\.|(?:^|[\\s(])-)';
  if (/^\d\d?$/.test(text)) before += '(?<!\\d:)';
  if (/^\d{3}(?!\d)/.test(text)) before += '(?<!(?<!\\d)\\d{1,3},)';
  let after = '';
  if (/\d$/.test(text)) after = `(?=${UNIT}?(?!${WORD}))(?!\\.(?!00(?![.,]?\\d))\\d)`;
  else if (IS_WORD.test(text.at(-1) ?? '')) after = `(?!${WORD})`;
  if (/^\d{1,3}(,\d{3})*$/.test(text)) after += '(?!,\\d{3}(?!\\d))';
  // An underscore joins any word to a longer one. A hyphen does so only for an identifier ("42-day").
  const joiner = /^(?=.*[a-z])\S*[\d_-]\S*$/i.test(text) ? '[_-]' : '_';
  const start = IS_WORD.test(text.at(0) ?? '')
    ? `(?<!${WORD}${joiner})(?:(?<!${WORD})|(?<=\\\\[nrt]))`
    : '';
  if (after) after += `(?!${joiner}${WORD})`;
  return { body: new RegExp(before + body, 'giu'), start: edge(start), end: edge(after) };
}

function patternFor(value: string): Pattern {
  let pattern = patterns.get(value);
  if (!pattern) {
    pattern = compile(value);
    patterns.set(value, pattern);
  }
  return pattern;
}

function holdsAt(edge: RegExp, text: string, index: number): boolean {
  edge.lastIndex = index;
  return edge.test(text);
}

const afterCharacter = (text: string, index: number): number =>
  index + ((text.codePointAt(index) ?? 0) > 0xffff ? 2 : 1);

function nextMention(text: string, { body, start, end }: Pattern, from: number): Span | undefined {
  body.lastIndex = from;
  for (let found = body.exec(text); found; found = body.exec(text)) {
    if (holdsAt(start, text, found.index) && holdsAt(end, text, body.lastIndex))
      return { start: found.index, end: body.lastIndex };
    body.lastIndex = afterCharacter(text, found.index);
  }
  return undefined;
}

/** Whether the text holds the value whole, whatever its letter case, spacing or digit grouping. */
export function mentions(text: string, value: string): boolean {
  return nextMention(text, patternFor(value), 0) !== undefined;
}

/** Where the text holds the value, by the rules of `mentions`. */
export function findMentions(text: string, value: string): Span[] {
  const pattern = patternFor(value);
  const spans = [];
  for (let span = nextMention(text, pattern, 0); span; ) {
    spans.push(span);
    span = nextMention(text, pattern, Math.max(span.end, afterCharacter(text, span.start)));
  }
  return spans;
}

/** Whether a message, its tool calls included, holds any of a value's spellings. */
export function messageMentions(message: Message, spellings: readonly string[]): boolean {
  const text = textOf(message);
  return spellings.some((value) => mentions(text, value));
}
