// Content as vendors and frameworks hold it: text, or a list of parts of which only some are text.
import type { Message } from './message.ts';

export interface Part {
  type: string;
  text?: string;
  [field: string]: unknown;
}
export type Content = string | readonly Part[] | null | undefined;
export type Body = Pick<Message, 'content' | 'attached' | 'media'>;

/** About the most that vendors charge for an image. What a file will cost cannot be seen from here. */
const MEDIA_TOKENS = 1600;
const MEDIA = /image|file|document|audio|video|media/;
export const REASONING = /thinking|reasoning/;
const CHARS_A_TOKEN = 4;

const isText = ({ type }: Part): boolean => type === 'text';

/** A call that the agent answers. One that the vendor runs has its result in the same message. */
export const isCall = ({ type, providerExecuted }: Part): boolean =>
  /^tool[-_](use|call)$/.test(type) && !providerExecuted;

export const estimate = (text: unknown): number =>
  typeof text === 'string' ? Math.ceil(text.length / CHARS_A_TOKEN) : 0;

function estimatePart(part: Part): number {
  const { type, text, thinking, reasoning, signature, source } = part;
  if (REASONING.test(type))
    return estimate(text || thinking || reasoning || signature || part.data);
  const { type: form, data } = Object(source);
  if (form === 'text') return estimate(data);
  return MEDIA.test(type) ? MEDIA_TOKENS : estimate(JSON.stringify(part));
}

const SAMPLE = 16;

/** The size and a few stretches of each value. Hashing every image on every call would be slow. */
function sampleOf(value: unknown): string {
  if (ArrayBuffer.isView(value)) return `${value.byteLength};`;
  if (typeof value === 'object' && value !== null && !(value instanceof URL)) {
    const fields = Object.entries(value).filter(
      ([key]) => !/^(cache_control|providerOptions)$/.test(key),
    );
    return fields.map(([, field]) => sampleOf(field)).join('');
  }
  const text = String(value ?? '');
  if (text.length <= 8 * SAMPLE) return text;
  const at = (share: number): number => Math.floor((text.length - SAMPLE) * share);
  return [
    text.length,
    ...[0.25, 0.5, 0.75, 1].map((share) => text.substr(at(share), SAMPLE)),
  ].join();
}

export const partsOf = (content: Content): readonly Part[] =>
  typeof content === 'string' ? [{ type: 'text', text: content }] : (content ?? []);

/** The text, and an estimate of all else but the calls. */
export function readContent(content: Content): Body {
  if (!Array.isArray(content)) return { content: (content as string | null) ?? null };
  const texts: string[] = [];
  let attached: number | undefined;
  let media = '';
  for (const part of content as Part[]) {
    if (part.type === 'text') texts.push(part.text ?? '');
    else if (!isCall(part)) attached = (attached ?? 0) + estimatePart(part);
    if (MEDIA.test(part.type)) media += sampleOf(part);
  }
  const text = texts.length > 0 ? texts.join('\n') : null;
  return attached === undefined ? { content: text } : { content: text, attached, media };
}

/** The content with a strategy's edit. Other parts keep their places, unless it cleared them too. */
export function editContent(content: Content, from: Body, to: Body): Content {
  if (!Array.isArray(content)) return from.content === to.content ? content : to.content;
  const given = content as Part[];
  const isCleared = to.attached === undefined && from.attached;
  const parts = isCleared ? given.filter((part) => isText(part) || isCall(part)) : given;
  if (from.content === to.content) return parts;
  const first = parts.findIndex(isText);
  const text = to.content ? [{ ...parts[first], type: 'text', text: to.content }] : [];
  const others = parts.filter((part) => !isText(part));
  return others.toSpliced(first < 0 ? others.length : first, 0, ...text);
}
