import { type Fields, isFields } from '../../../values.ts';
import { fieldsOf, kindOf } from '../../call-facts.ts';
import type { Importer } from '../../importer.ts';
import { isHeader, Rollout } from './rollout.ts';
import { slim } from './slim.ts';

/** Codex CLI rollouts: `{timestamp, type, payload}` lines, or the bare items of older versions. */
export const codex: Importer = {
  name: 'Codex',
  detect: (value) => isOneObject(value) || [value].flat().some(isOwnLine),
  read(value, log) {
    const lines = isOneObject(value) ? [value.session, ...value.items] : [value].flat();
    return [new Rollout(log).read(lines)];
  },
  slim,
};

function isOneObject(value: unknown): value is { session: Fields; items: unknown[] } {
  return isFields(value) && isHeader(value.session) && Array.isArray(value.items);
}

function isOwnLine(line: unknown): boolean {
  const { type, payload, record_type } = fieldsOf(line);
  if (record_type === 'state' || isHeader(line)) return true;
  return isFields(payload) && ['session_meta', 'response_item'].includes(kindOf(type));
}
