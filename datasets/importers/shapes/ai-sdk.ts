import { type Fields, isFields, scalarText } from '../../values.ts';
import { fieldsOf, kindOf } from '../call-facts.ts';
import type { ImportLog } from '../importer.ts';
import { contentText, resultText } from './content.ts';
import { listOf } from './json.ts';
import { mediaBlock, type Part, type Shape, signedThinking, skipPart, textPart } from './shape.ts';

const OWN = /^(tool-|data-|source(-url|-document)?$|dynamic-tool$|step-start$|steering-message$)/;
const REASONING = /^(redacted-)?reasoning(-file)?$/;
const STEP = { type: 'step-start' };
const DENIED = 'Tool call execution denied.';

/** Vercel's AI SDK from version 4 on: the messages that a model is sent, and those that a UI keeps. */
export const aiSdk: Shape = {
  name: 'AI SDK',
  wraps: (raw) =>
    raw.role === 'data' ||
    ['toolInvocations', 'experimental_attachments'].some((key) => listOf(raw[key]).length > 0) ||
    listOf(raw.parts).some(isToolPart),
  unwrap,
  owns: (part) => {
    const type = kindOf(part.type);
    if (type === 'reasoning') return 'text' in part || 'details' in part;
    return OWN.test(type) || REASONING.test(type) || (type === 'file' && 'mediaType' in part);
  },
  readPart,
};

/** A UI message keeps a call and its result in one part. */
function isToolPart(part: unknown): boolean {
  if (!isFields(part) || !/^(tool-|dynamic-tool$)/.test(kindOf(part.type))) return false;
  return 'state' in part || 'toolInvocation' in part;
}

function unwrap(raw: Fields, log: ImportLog): Fields | undefined {
  if (raw.role === 'data') return void skipPart(log);
  const { toolInvocations, experimental_attachments, content, reasoning, ...head } = raw;
  const calls = listOf(toolInvocations).map((call) => ({
    type: 'tool-invocation',
    toolInvocation: call,
  }));
  const files = listOf(experimental_attachments).map((file) =>
    mediaBlock(fieldsOf(file).contentType),
  );
  const text = content
    ? [content].flat().map((text) => (isFields(text) ? text : { type: 'text', text }))
    : [];
  const thought = reasoning ? [{ type: 'reasoning', text: reasoning }] : [];
  const given = listOf(raw.parts);
  // Version 4 repeats the parts in `content` and `toolInvocations`.
  const parts =
    given.length === 0
      ? [...thought, ...calls]
      : given.some(isToolPart)
        ? given
        : [...calls, ...given];
  const hasText = parts.some((part) => fieldsOf(part).type === 'text');
  return { ...head, parts: [...withSteps(hasText ? parts : [...parts, ...text]), ...files] };
}

/** Before steps were marked, one ended where the calls' `step` changed, or text followed a result. */
function withSteps(parts: readonly unknown[]): readonly unknown[] {
  if (parts.some((part) => fieldsOf(part).type === STEP.type)) return parts;
  let last: Fields | undefined;
  return parts.flatMap((part) => {
    const { type, toolInvocation = part } = fieldsOf(part);
    const call = isToolPart(part) ? fieldsOf(toolInvocation) : undefined;
    if (!call && type !== 'text' && type !== 'reasoning') return [part];
    const ends = last && (call ? call.step !== last.step : !last.providerExecuted);
    last = call;
    return ends ? [STEP, part] : [part];
  });
}

function readPart(part: Fields, log: ImportLog): Part[] {
  const type = kindOf(part.type);
  const { toolCallId: id, toolName: name } = part;
  if (isToolPart(part)) return readToolPart(part, log);
  if (REASONING.test(type)) return [readReasoning(part)];
  switch (type) {
    case 'step-start':
      return [{ kind: 'step', role: 'assistant' }];
    case 'steering-message':
      return [
        { kind: 'step', role: 'user' },
        textPart(contentText(listOf(part.parts).map(asBlock), log) ?? ''),
        { kind: 'step', role: 'assistant' },
      ];
    case 'file':
      return [{ kind: 'content', content: asBlock(part) }];
    case 'tool-call':
      return [{ kind: 'call', id, name, input: part.input ?? part.args }];
    case 'tool-result':
      return [{ kind: 'result', id, name, ...readOutput(part, log) }];
    case 'tool-error':
      return [{ kind: 'result', id, name, text: resultText(part.error, log), failed: true }];
    default:
      if (type.startsWith('tool-') && !type.startsWith('tool-approval-')) {
        return 'toolCallId' in part
          ? readToolPart(part, log)
          : [{ kind: 'content', content: part }];
      }
      return skipPart(log);
  }
}

function readReasoning(part: Fields): Part {
  const { signature } = fieldsOf(fieldsOf(part.providerOptions ?? part.providerMetadata).anthropic);
  const [detail] = listOf(part.details).map(fieldsOf);
  const signed = signature ?? part.signature ?? detail?.signature;
  return signed
    ? signedThinking(part.text ?? part.reasoning, signed)
    : { kind: 'thinking', vendor: 'ai-sdk', block: part };
}

function readToolPart(part: Fields, log: ImportLog): Part[] {
  const given = fieldsOf(part.toolInvocation ?? part);
  const { toolCallId: id, state } = given;
  if (state === 'input-streaming' || state === 'partial-call') {
    log.count('Tool calls that were cut off skipped');
    return [];
  }
  const name = given.toolName ?? scalarText(part.type)?.replace(/^(dynamic-tool$|tool-)/, '');
  const call: Part = { kind: 'call', id, name, input: given.input ?? given.args ?? given.rawInput };
  const answered = (value: unknown, failed = false): Part[] => [
    call,
    { kind: 'result', id, text: resultText(value, log), failed },
  ];
  const approval = fieldsOf(given.approval);
  if (state === 'output-error') return answered(given.errorText, true);
  if (state === 'output-denied' || approval.approved === false) {
    return answered(approval.reason ?? DENIED, true);
  }
  const done = state === 'output-available' || 'result' in given || 'output' in given;
  return done ? answered(given.output ?? given.result) : [call];
}

function readOutput(part: Fields, log: ImportLog): { text: string; failed?: boolean } {
  const output = part.output ?? part.result;
  const { type, value, reason } = fieldsOf(output);
  switch (type) {
    case 'text':
    case 'error-text':
    case 'json':
    case 'error-json':
      if (value === undefined) break;
      return { text: scalarText(value) ?? JSON.stringify(value), failed: type.startsWith('error') };
    case 'execution-denied':
      return { text: scalarText(reason) ?? DENIED, failed: true };
    case 'content':
      if (Array.isArray(value)) return { text: contentText(value.map(asBlock), log) ?? '' };
  }
  return { text: resultText(output, log), failed: part.isError === true };
}

function asBlock(part: unknown): unknown {
  const { type, mediaType } = fieldsOf(part);
  return /^(media$|file|image)/.test(kindOf(type)) ? mediaBlock(mediaType ?? type) : part;
}
