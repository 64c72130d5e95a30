import type { ToolCall } from '../../../core/message.ts';
import { type Fields, scalarText } from '../../values.ts';
import type { ImportLog } from '../importer.ts';

/** What one part of a message means, whichever shape spelled it. */
export type Part =
  /** Text, an attachment or an Anthropic block, in a form that `splitMessage` reads. */
  | { kind: 'content'; content: unknown }
  | { kind: 'call'; id: unknown; name: unknown; input: unknown }
  | { kind: 'result'; id: unknown; name?: unknown; text: string; failed?: boolean }
  | { kind: 'thinking'; vendor: string; block: unknown }
  /** What follows is another message, in this role. */
  | { kind: 'step'; role: string };

/**
 * One way to write messages. The wrapping and the parts are told apart separately, because
 * libraries and tracers put one shape's parts into another's messages.
 */
export interface Shape {
  name: string;
  /** Whether the message has this shape's own wrapping. */
  wraps?(raw: Fields): boolean;
  /** As a `role` with `content` or `parts`; undefined to skip it. `open` are the unanswered calls. */
  unwrap?(raw: Fields, log: ImportLog, open: readonly ToolCall[]): Fields | undefined;
  owns?(part: Fields): boolean;
  readPart?(part: Fields, log: ImportLog): Part[];
}

export const textPart = (text: unknown): Part => ({
  kind: 'content',
  content: { type: 'text', text },
});

/** `media` is a MIME type, or a word such as `image`. */
export function mediaBlock(media: unknown): Fields {
  const kind = /^(image|audio|video)/i.exec(scalarText(media) ?? '')?.[0].toLowerCase() ?? 'file';
  return { type: kind === 'video' ? 'video_url' : kind };
}

export const mediaPart = (media: unknown): Part => ({
  kind: 'content',
  content: mediaBlock(media),
});

/** Claude's signed thinking in Anthropic's own form, so that its tokens are counted. */
export const signedThinking = (thinking: unknown, signature: unknown): Part => ({
  kind: 'thinking',
  vendor: 'anthropic',
  block: { type: 'thinking', thinking, signature },
});

/** Counts a part that the model never sees. */
export function skipPart(log: ImportLog): Part[] {
  log.count('Parts that no model reads (sources, app data, approvals, cache marks) skipped');
  return [];
}
