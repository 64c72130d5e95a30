import table from 'js-tiktoken/ranks/o200k_base';
import { countMerged, type Ranks, readRanks } from './byte-pairs.ts';
import { type Message, type Role, type Tool, textOf } from './message.ts';
import { remembering } from './recent.ts';
import { O200K, type TokenScale } from './token-scale.ts';

export { O200K, type TokenScale };

// Merging is quadratic in a piece's length, so each repeat in the pattern is bounded.
const LONGEST_RUN = 64;
const MEMO_LIMIT = 200_000;
// No piece spans a line's end and a letter after it, so the counts of such blocks add up.
const BLOCK_END = /\n[A-Za-z]/g;
// In base64 characters: what a signature has without any text, and what four bytes of text add.
const SIGNATURE = { envelope: 300, perToken: 16 / 3 };

const pieceCounts = new Map<string, number>();
const objectCounts = new WeakMap<Message | Tool, number>();
// A history is counted on every call and seldom changes. This is far quicker than the map.
const lastAt: { message: Message; role: Role; o200k: number }[] = [];
let tokenizer: { ranks: Ranks; pattern: RegExp } | undefined;

// js-tiktoken gives the data only, since its encoder takes a second to build. Many commands never count.
function loadTokenizer(): { ranks: Ranks; pattern: RegExp } {
  if (!tokenizer) {
    const pattern = table.pat_str
      .replaceAll('*', `{0,${LONGEST_RUN}}`)
      .replaceAll('+', `{1,${LONGEST_RUN}}`);
    tokenizer = { ranks: readRanks(table.bpe_ranks), pattern: new RegExp(pattern, 'gu') };
  }
  return tokenizer;
}

/** The text, split where no token can span the gap. */
function piecesOf(text: string): string[] {
  return text.match(loadTokenizer().pattern) ?? [];
}

function countPiece(piece: string): number {
  let count = pieceCounts.get(piece);
  if (count === undefined) {
    count = countMerged(piece, loadTokenizer().ranks);
    if (pieceCounts.size >= MEMO_LIMIT) pieceCounts.clear();
    pieceCounts.set(piece, count);
  }
  return count;
}

// Presets fetch the same passages, and quote messages to a summariser, in texts of their own.
const countBlock = remembering((block) => {
  let count = 0;
  for (const piece of piecesOf(block)) count += countPiece(piece);
  return count;
});

/** o200k_base tokens. The text of a special token counts as ordinary text. */
export const countText: (text: string) => number = remembering((text) => {
  let count = 0;
  let start = 0;
  for (const { index } of text.matchAll(BLOCK_END)) {
    count += countBlock(text.slice(start, index + 1));
    start = index + 1;
  }
  return start < text.length ? count + countBlock(text.slice(start)) : count;
});

function countOnce<T extends Message | Tool>(item: T, measure: (item: T) => number): number {
  let count = objectCounts.get(item);
  if (count === undefined) {
    count = measure(item);
    objectCounts.set(item, count);
  }
  return count;
}

/** Where Claude's thinking is withheld, its signature is that text encrypted, and as long. */
function measureThinking(block: unknown): number {
  const { type, thinking, signature }: Record<string, unknown> = Object(block);
  if (type !== 'thinking') return 0;
  if (typeof thinking === 'string' && thinking) return countText(thinking);
  const length = typeof signature === 'string' ? signature.length : 0;
  return Math.round(Math.max(0, length - SIGNATURE.envelope) / SIGNATURE.perToken);
}

/** The part of `countMessage` that is thinking. */
export function countThinking({ opaque }: Message): number {
  return opaque?.blocks.reduce<number>((sum, block) => sum + measureThinking(block), 0) ?? 0;
}

/** What a message holds besides its text and calls. */
export const countUnread = (message: Message): number =>
  countThinking(message) + (message.attached ?? 0);

/** o200k_base tokens, with thinking but without framing. The message must not be changed afterwards. */
export function countMessage(message: Message): number {
  return countOnce(message, () => countText(textOf(message)) + countUnread(message));
}

/** o200k_base tokens of the tools' schemas, as JSON. */
export function countTools(tools: readonly Tool[]): number {
  const measure = (tool: Tool): number => countText(JSON.stringify(tool.function));
  return tools.reduce((sum, tool) => sum + countOnce(tool, measure), 0);
}

/** What one message, or the tool schemas, add to a vendor's prompt. A whole number. */
export function scaleTokens(o200k: number, kind: Role | 'tools', scale: TokenScale): number {
  const text = o200k * scale.factor;
  if (kind === 'tools') return Math.round(text);
  return Math.round(text + scale.perMessage + (kind === 'tool' ? scale.perToolResult : 0));
}

/** The prompt that these messages make, framing included, as the ledger counts it. */
export function countMessages(messages: readonly Message[], scale: TokenScale = O200K): number {
  let count = 0;
  messages.forEach((message, position) => {
    let last = lastAt[position];
    if (last?.message !== message) {
      last = { message, role: message.role, o200k: countMessage(message) };
      lastAt[position] = last;
    }
    count += scaleTokens(last.o200k, last.role, scale);
  });
  return count;
}

/** A strategy's `countTokens`. */
export const counterFor =
  (scale: TokenScale) =>
  (input: string | readonly Message[]): number =>
    typeof input === 'string'
      ? Math.round(countText(input) * scale.factor)
      : countMessages(input, scale);

/** The longest head or tail of the text within `count` o200k_base tokens, in whole characters. */
export function takeTokens(text: string, count: number, from: 'start' | 'end' = 'start'): string {
  if (count < 1) return '';
  const take = (length: number): string =>
    from === 'start' ? text.slice(0, length) : text.slice(text.length - length);
  const pieces = from === 'start' ? piecesOf(text) : piecesOf(text).reverse();
  let length = 0;
  let left = count;
  for (const piece of pieces) {
    const tokens = countPiece(piece);
    if (tokens > left) {
      length += fittingLength(piece, left, from);
      break;
    }
    left -= tokens;
    length += piece.length;
  }
  // On its own, a part can split into other pieces than it did inside the whole text.
  while (countText(take(length)) > count) {
    const edge = from === 'start' ? length - 2 : text.length - length;
    length -= (text.codePointAt(edge) ?? 0) > 0xffff ? 2 : 1;
  }
  return take(length);
}

/** The length of the longest head or tail of one piece that is within `count` tokens. */
function fittingLength(piece: string, count: number, from: 'start' | 'end'): number {
  const characters = [...piece];
  for (let size = characters.length - 1; size > 0 && count >= 1; size--) {
    const part = (from === 'start' ? characters.slice(0, size) : characters.slice(-size)).join('');
    if (countText(part) <= count) return part.length;
  }
  return 0;
}
