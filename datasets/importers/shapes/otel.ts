import type { Fields } from '../../values.ts';
import { fieldsOf, kindOf } from '../call-facts.ts';
import type { ImportLog } from '../importer.ts';
import { resultText } from './content.ts';
import { mediaPart, type Part, type Shape, textPart } from './shape.ts';

const CALL = /^((server_)?tool|function)_call$/;
const REASONING = /^(reasoning(_text)?|summary_text|thinking)$/;
const RESULT = /^(server_)?tool_call_response$/;
/** The last two are Pydantic AI's. */
const MEDIA = /^(blob|uri|binary|(image|audio|video|document)-url)$/;

/** OpenTelemetry's GenAI messages: a `role` and `parts`, whose text is in `content`. */
export const otel: Shape = {
  name: 'OpenTelemetry GenAI',
  owns: (part) => {
    const type = kindOf(part.type);
    if (type === 'text') return 'content' in part && part.text == null;
    if (type === 'thinking') return 'content' in part;
    if (type === 'file') return 'modality' in part;
    return [REASONING, CALL, RESULT, MEDIA].some((kind) => kind.test(type));
  },
  readPart,
};

function readPart(part: Fields, log: ImportLog): Part[] {
  const type = kindOf(part.type);
  const id = part.call_id ?? part.id;
  if (type === 'text') return [textPart(resultText(part.content, log))];
  if (CALL.test(type)) {
    const call = fieldsOf(part.function ?? part);
    const input = call.arguments ?? call.args ?? call.input ?? part.server_tool_call;
    return [{ kind: 'call', id, name: call.name, input }];
  }
  if (RESULT.test(type)) {
    const value = part.response ?? part.result ?? part.server_tool_call_response ?? part.content;
    return [{ kind: 'result', id, name: part.name, text: resultText(value, log) }];
  }
  if (REASONING.test(type)) return [{ kind: 'thinking', vendor: 'otel', block: part }];
  return [mediaPart(part.modality ?? part.mime_type ?? part.media_type ?? type)];
}
