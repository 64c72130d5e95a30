import { type Fields, isFields } from '../../values.ts';
import { fieldsOf, kindOf } from '../call-facts.ts';
import type { ImportLog } from '../importer.ts';
import { resultText } from './content.ts';
import { camelCased, listOf } from './json.ts';
import { mediaBlock, mediaPart, type Part, type Shape, textPart } from './shape.ts';

const OWN = /^(function_?(call|response)|(inline|file)_?data|thought(_?signature)?)$/i;
/** A response must be an object, so clients put a tool's text under one of these. Other keys are data. */
const WRAPPERS = ['result', 'output', 'content', 'response', 'return_value', 'text', 'value'];

/** The `contents` of Gemini and Vertex AI, alone or in the events of Google's ADK. */
export const gemini: Shape = {
  name: 'Gemini',
  wraps: (raw) => isEvent(raw) || (!('content' in raw) && hasOwnParts(raw)),
  unwrap: (raw) => {
    const given = isEvent(raw) ? eventOf(raw) : raw;
    return { ...given, role: given.role || 'user' };
  },
  // LangChain adds a `type` to some.
  owns: (part) =>
    part.thought === true ||
    ((part.type === undefined || OWN.test(kindOf(part.type))) &&
      Object.keys(part).some((key) => OWN.test(key) && part[key] != null)),
  readPart,
};

function hasOwnParts({ parts, role }: Fields): boolean {
  const isOwn = (part: unknown): boolean =>
    isFields(part)
      ? part.type === undefined && Object.keys(part).some((key) => key === 'text' || OWN.test(key))
      : typeof part === 'string' && role !== undefined;
  return listOf(parts).some(isOwn);
}

const isEvent = (raw: Fields): boolean => 'author' in raw && hasOwnParts(fieldsOf(raw.content));

function eventOf(raw: Fields): Fields {
  const { content, timestamp: at, usageMetadata: usage, modelVersion: model } = camelCased(raw);
  return { ...fieldsOf(content), at, usage, model };
}

function readPart(raw: Fields, log: ImportLog): Part[] {
  const { thought, thoughtSignature, ...part } = camelCased(raw);
  const hidden = (block: Fields): Part[] => [{ kind: 'thinking', vendor: 'gemini', block }];
  if (thought === true) return hidden({ ...part, thought, thoughtSignature });
  return [...(thoughtSignature ? hidden({ thoughtSignature }) : []), ...readData(part, log)];
}

function readData(part: Fields, log: ImportLog): Part[] {
  if (part.functionCall) {
    const { id, name, args } = fieldsOf(part.functionCall);
    return [{ kind: 'call', id, name, input: args }];
  }
  if (part.functionResponse) {
    const { id, name, response, parts } = fieldsOf(part.functionResponse);
    const blocks = listOf(parts).map((file) => mediaBlock(mimeTypeOf(camelCased(file))));
    const text = resultText(unwrapped(response), log);
    const all = blocks.length > 0 ? resultText([{ type: 'text', text }, ...blocks], log) : text;
    return [{ kind: 'result', id, name, text: all }];
  }
  if (part.inlineData || part.fileData) return [mediaPart(mimeTypeOf(part))];
  if (part.text !== undefined) return part.text === '' ? [] : [textPart(part.text)];
  return Object.keys(part).length > 0 ? [{ kind: 'content', content: part }] : [];
}

const mimeTypeOf = (part: Fields): unknown => camelCased(part.inlineData ?? part.fileData).mimeType;

function unwrapped(response: unknown): unknown {
  const [only, ...others] = Object.entries(fieldsOf(response));
  return only && others.length === 0 && WRAPPERS.includes(only[0]) ? only[1] : response;
}
