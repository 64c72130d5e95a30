import { fingerprint } from '../core/io/files.ts';

/**
 * Text of `tokens` o200k_base tokens, which takes the place of content that cannot be read, so that
 * every count includes it. It holds no word or number, and differs as the content does.
 */
export function standIn(content: unknown, tokens: number): string {
  const digits = fingerprint(content);
  const mark = (index: number): string =>
    digits.charCodeAt(index % digits.length) % 2 ? ' #' : ' *';
  return Array.from({ length: Math.max(0, Math.ceil(tokens)) }, (_, index) => mark(index)).join('');
}
