import { type Fields, isFields } from '../../values.ts';
import { fieldsOf } from '../call-facts.ts';
import type { ImportLog } from '../importer.ts';
import { contentText } from './content.ts';
import { listOf } from './json.ts';
import { mediaBlock, type Part, type Shape, signedThinking, skipPart } from './shape.ts';

const MEDIA = ['image', 'video', 'audio', 'document'];
const OWN = 'toolUse toolResult reasoningContent cachePoint guardContent citationsContent'.split(
  ' ',
);

/** Amazon Bedrock's Converse API, whose blocks are named by their one key. */
export const bedrock: Shape = {
  name: 'Bedrock Converse',
  owns: (part) => part.type === undefined && [...OWN, ...MEDIA].some((key) => isFields(part[key])),
  readPart,
};

function readPart(part: Fields, log: ImportLog): Part[] {
  if (part.toolUse) {
    const { toolUseId: id, name, input } = fieldsOf(part.toolUse);
    return [{ kind: 'call', id, name, input }];
  }
  if (part.toolResult) {
    const { toolUseId: id, content, status } = fieldsOf(part.toolResult);
    const text = contentText([content ?? []].flat().flatMap(blocksOf), log) ?? '';
    return [{ kind: 'result', id, text, failed: status === 'error' }];
  }
  if (part.reasoningContent) {
    const { text, signature } = fieldsOf(fieldsOf(part.reasoningContent).reasoningText);
    return [
      signature
        ? signedThinking(text, signature)
        : { kind: 'thinking', vendor: 'bedrock', block: part },
    ];
  }
  if (part.cachePoint) return skipPart(log);
  return blocksOf(part).map((content) => ({ kind: 'content', content }));
}

function blocksOf(raw: unknown): unknown[] {
  const part = fieldsOf(raw);
  if ('json' in part) return [JSON.stringify(part.json)];
  if (part.citationsContent) return listOf(fieldsOf(part.citationsContent).content);
  if (part.guardContent) return [fieldsOf(part.guardContent).text ?? mediaBlock('image')];
  const { text, content } = fieldsOf(fieldsOf(part.document).source);
  if (text ?? content) return [text ?? content].flat();
  const media = MEDIA.find((key) => isFields(part[key]));
  return [media ? mediaBlock(media) : raw];
}
