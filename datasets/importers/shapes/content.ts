import { isFields, scalarText } from '../../values.ts';
import type { ImportLog } from '../importer.ts';

const MEDIA: Record<string, string> = {
  image: 'image',
  image_url: 'image',
  input_image: 'image',
  audio: 'audio',
  input_audio: 'audio',
  video_url: 'video',
  file: 'file',
  input_file: 'file',
  document: 'file',
};

/** A message's content as text, with its parts a line apart. Null where there is none. */
export function contentText(content: unknown, log: ImportLog): string | null {
  if (content == null) return null;
  if (!Array.isArray(content)) return partText(content, log);
  if (content.length === 0) return null;
  return content.map((part) => partText(part, log)).join('\n');
}

/** Whether the value is a content part, as opposed to data that a tool returned. */
export function isPart(value: unknown): boolean {
  if (!isFields(value) || typeof value.type !== 'string') return false;
  if (value.type.endsWith('text')) return typeof value.text === 'string';
  return (
    Object.hasOwn(MEDIA, value.type) &&
    ['source', 'data', 'image_url', value.type].some((key) => key in value)
  );
}

function partText(part: unknown, log: ImportLog): string {
  if (!isFields(part)) return scalarText(part) ?? JSON.stringify(part);
  const type = scalarText(part.type) ?? 'text';
  const text = scalarText(type === 'refusal' ? part.refusal : part.text);
  if (text !== undefined && /text$|^refusal$/.test(type)) return text;
  if (
    type === 'text' &&
    part.text == null &&
    Object.keys(part).every((key) => key === 'type' || key === 'text')
  ) {
    log.count('Text parts without any text left out');
    return '';
  }
  const { source } = part;
  if (
    type === 'document' &&
    isFields(source) &&
    ['text', 'content'].includes(String(source.type))
  ) {
    return (
      contentText(
        [part.title, part.context, source.data ?? source.content].flat().filter(Boolean),
        log,
      ) ?? ''
    );
  }
  if (Object.hasOwn(MEDIA, type)) {
    log.count(`Attachments replaced by the text "[${MEDIA[type]}]"`);
    return `[${MEDIA[type]}]`;
  }
  // Ciphertext would add thousands of tokens that no model reads as text.
  const json = JSON.stringify(part, (key, value: unknown) => {
    if (!key.startsWith('encrypted_')) return value;
    log.count('Encrypted fields left out');
    return undefined;
  });
  log.count(`Blocks${part.type === undefined ? '' : ` of type ${type}`} kept as JSON text`);
  return json;
}

/** What a tool returned, as text: its parts where it is a list of them, and JSON where it is data. */
export function resultText(value: unknown, log: ImportLog): string {
  if (value == null) return '';
  const isText = (part: unknown): boolean =>
    isFields(part) && typeof part.text === 'string' && Object.keys(part).length === 1;
  const isInline = (part: unknown): boolean =>
    isFields(part) && Object.hasOwn(MEDIA, scalarText(part.type) ?? '') && 'base64' in part;
  const hasParts =
    Array.isArray(value) &&
    (value.some((part) => isPart(part) || isInline(part)) ||
      (value.length > 0 && value.every(isText)));
  return (hasParts ? contentText(value, log) : scalarText(value)) ?? JSON.stringify(value);
}
