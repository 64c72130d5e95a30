import type { ToolCall } from '../../../core/message.ts';
import { type Fields, isFields } from '../../values.ts';
import { kindOf } from '../call-facts.ts';
import type { ImportLog } from '../importer.ts';
import { decoded } from './json.ts';
import type { Shape } from './shape.ts';

const SPEAKERS =
  /^(system|human|user|gpt|chatgpt|assistant|model|bing|bard|function(_call)?|observation|tool)$/;
const THOUGHT = /^\s*<think>(.*?)<\/think>\n*/s;
/** How LLaMA-Factory joins the results of parallel calls in one observation. */
const BETWEEN_RESULTS = '\n</tool_response>\n<tool_response>\n';

/** ShareGPT's `{from, value}`, with the tool turns of LLaMA-Factory. */
export const shareGpt: Shape = {
  name: 'ShareGPT',
  wraps: (raw) => !('role' in raw) && 'value' in raw && SPEAKERS.test(kindOf(raw.from)),
  unwrap,
};

function unwrap(raw: Fields, log: ImportLog, open: readonly ToolCall[]): Fields {
  const { from, value, ...head } = raw;
  const speaker = kindOf(from);
  if (['system', 'human', 'user'].includes(speaker))
    return { ...head, role: speaker, content: value };
  if (['observation', 'tool', 'function'].includes(speaker)) {
    if (open.length === 0) {
      log.count('Observations without a call kept as user messages');
      return { ...head, role: 'user', content: value };
    }
    const each = typeof value === 'string' ? value.split(BETWEEN_RESULTS) : [];
    const results = each.length === open.length ? each : [value];
    const parts = results.map((response) => ({ type: 'tool_call_response', response }));
    return { ...head, role: 'tool', parts };
  }
  const [whole = '', thought] = (typeof value === 'string' && THOUGHT.exec(value)) || [];
  const said = typeof value === 'string' ? value.slice(whole.length) : value;
  const hidden = thought?.trim() ? [{ type: 'reasoning', content: thought }] : [];
  const calls = speaker === 'function_call' ? callsIn(said, log) : undefined;
  const content = [...hidden, ...(calls || said == null ? [] : [said])];
  return { ...head, role: 'assistant', content, tool_calls: calls ?? head.tool_calls };
}

function callsIn(value: unknown, log: ImportLog): unknown[] | undefined {
  const calls = [decoded(value)].flat();
  const isCall = (call: unknown): boolean => isFields(call) && kindOf(call.name) !== '';
  if (calls.length > 0 && calls.every(isCall)) return calls;
  log.count('Function calls that are not JSON with a name kept as text');
  return undefined;
}
