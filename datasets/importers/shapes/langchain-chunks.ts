import { type Fields, isFields } from '../../values.ts';
import { fieldsOf } from '../call-facts.ts';
import { listOf } from './json.ts';

/** Each chunk repeats these, where it continues all other text. */
const REPEATED = ['id', 'type', 'name', 'index', 'model', 'model_name', 'model_provider'];

/** Two streamed chunks of one reply as one. Its calls are left to be read from `tool_call_chunks`. */
export function addChunks(first: Fields, next: Fields): Fields {
  const sum = fieldsOf(add(first, next));
  const hasPieces = listOf(sum.tool_call_chunks).length > 0;
  return hasPieces ? { ...sum, tool_calls: [], invalid_tool_calls: [] } : sum;
}

function add(first: unknown, next: unknown, key = ''): unknown {
  if (first == null || first === '') return next ?? first;
  if (next == null || next === '' || REPEATED.includes(key)) return first;
  if (typeof first === 'string' && typeof next === 'string') return first + next;
  if (typeof first === 'number' && typeof next === 'number') return first + next;
  if (Array.isArray(first) || Array.isArray(next)) return addLists([first].flat(), [next].flat());
  if (!isFields(first) || !isFields(next)) return next;
  const keys = Object.keys({ ...first, ...next });
  return Object.fromEntries(keys.map((name) => [name, add(first[name], next[name], name)]));
}

/** Blocks and calls continue the one that has their `index`. */
function addLists(first: readonly unknown[], next: readonly unknown[]): unknown[] {
  const all = [...first];
  for (const item of next) {
    const { index } = fieldsOf(item);
    const at = index == null ? -1 : all.findIndex((other) => fieldsOf(other).index === index);
    if (at < 0) all.push(item);
    else all[at] = add(all[at], item);
  }
  return all;
}
