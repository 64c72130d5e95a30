import { isFields } from '../../values.ts';
import { fieldsOf } from '../call-facts.ts';
import { readEach } from '../damage.ts';
import type { Conversation, Importer, ImportLog } from '../importer.ts';
import { readRequest, readResponse } from '../shapes/bodies.ts';
import { type Found, findRecords } from './fields.ts';

const ROLLOUTS = { isRecord: (record: object) => 'responses_create_params' in record, within: [] };

/** NeMo Gym: a record holds a task, and as one response all that the agent and its tools then did. */
export const rollouts: Importer = {
  name: 'NeMo Gym rollouts',
  detect: (value) => findRecords(value, ROLLOUTS).some(({ record }) => isFields(record.response)),
  read(value, log) {
    const onOther = (): void => log.count('Records without messages skipped');
    return readEach(findRecords(value, { ...ROLLOUTS, onOther }), readRollout, log);
  },
};

function readRollout({ record, path }: Found, log: ImportLog): Conversation {
  const at = [...path, 'responses_create_params'];
  const request = readRequest(record.responses_create_params, at, log);
  if (!request) throw log.refuse(at, 'this rollout has no `input`.', 'Collect the rollout again.');
  const response = readResponse(fieldsOf(record.response), [...path, 'response', 'output'], log);
  if (!response) log.count('Rollouts without a response kept as their task alone');
  const { entries: done = [], usage, model = request.model } = response ?? {};
  const entries = [...request.entries, ...done];
  const replies = done.map(({ message }) => message).filter(({ role }) => role === 'assistant');
  for (const reply of replies) if (model) reply.model = model;
  const conversation: Conversation = {
    tools: request.tools,
    entries,
    ...(model && { recorded: { model, compactions: 0 } }),
  };
  if (!usage) return conversation;
  if (replies[0] && replies.length === 1) replies[0].usage = usage;
  else {
    // On a reply, the sum would pass for the size of one prompt.
    log.count('Rollouts billed as one call, as their usage is the sum of all their calls');
    conversation.otherCalls = [{ kind: 'server', before: entries.length, model, usage }];
  }
  return conversation;
}
