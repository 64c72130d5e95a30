import { type Fields, isFields } from '../../../values.ts';

const objectsIn = (value: unknown): Fields[] =>
  Array.isArray(value) ? value.filter(isFields) : [];

/** Lets go of images, and of tool output as it was drawn. Any other format's record is left as it is. */
export function slim(line: unknown): unknown {
  if (!isFields(line)) return line;
  for (const record of isFields(line.$set) ? objectsIn(line.$set.messages) : [line]) {
    const isOwn = record.type === 'gemini' || record.type === 'user' || record.type === 'info';
    if (!isOwn || !('id' in record) || 'role' in record) continue;
    dropData(record.content);
    for (const call of objectsIn(record.toolCalls)) {
      call.resultDisplay &&= null;
      dropData(call.result);
    }
  }
  return line;
}

function dropData(parts: unknown): void {
  for (const { inlineData, functionResponse } of objectsIn(parts)) {
    if (isFields(inlineData)) inlineData.data = '';
    if (isFields(functionResponse)) dropData(functionResponse.parts);
  }
}
