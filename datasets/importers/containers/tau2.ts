import { callIds } from '../../origins.ts';
import { type Fields, isFields } from '../../values.ts';
import { fieldsOf } from '../call-facts.ts';
import { readEach } from '../damage.ts';
import type { Conversation, Importer, ImportLog } from '../importer.ts';
import { readMessages } from '../shapes/index.ts';
import { listOf } from '../shapes/json.ts';
import { type Found, field, textField } from './fields.ts';

/** tau2-bench's results: simulations in which a second model plays the user. */
export const tau2: Importer = {
  name: 'tau2-bench results',
  detect: (value) =>
    listOf(field(value, 'simulations')).some((run) => isFields(run) && 'task_id' in run),
  read(value, log) {
    const found = listOf(field(value, 'simulations')).map((run, index) => ({
      record: fieldsOf(run),
      path: ['simulations', index],
    }));
    return readEach(found, (one) => readSimulation(one, field(value, 'info'), log), log);
  },
};

function readSimulation({ record, path }: Found, info: unknown, log: ImportLog): Conversation {
  const given = listOf(record.messages).flatMap((raw) => field(raw, 'toolMessages') ?? [raw]);
  const seen = given.map(fieldsOf).flatMap((message) => agentsView(message, log));
  const entries = readMessages(seen, [...path, 'messages'], log);
  const id = textField(record, 'id');
  for (const { message, source } of entries) {
    if (message.usage && id && message.at)
      callIds.set(message.usage, `tau2 ${id} ${source} ${message.at}`);
  }
  const policy = textField(record, 'policy') ?? textField(field(info, 'environmentInfo'), 'policy');
  if (policy) {
    log.count("Policies taken as the system prompt, which lacks the agent's few lines around it");
    entries.unshift({ message: { role: 'system', content: policy }, source: null });
  }
  const model =
    entries.find(({ message }) => message.model)?.message.model ??
    textField(field(info, 'agentInfo'), 'llm');
  return { id, tools: [], entries, ...(model && { recorded: { model, compactions: 0 } }) };
}

/** A message as the agent saw it, and with only the agent's own usage. */
function agentsView(message: Fields, log: ImportLog): Fields[] {
  const { role, content, tool_calls, timestamp, usage, raw_data } = message;
  if (role === 'assistant') {
    const model = field(raw_data, 'model');
    return [
      { role, content, tool_calls, timestamp, model, usage: field(raw_data, 'usage') ?? usage },
    ];
  }
  if (usage != null) log.count("Calls of the simulated user left out of the agent's bill");
  if (message.requestor === 'user' || listOf(tool_calls).length > 0) {
    log.count(
      "The simulated user's own tool calls and results, which the agent never saw, skipped",
    );
    return [];
  }
  return [{ role, content, timestamp, ...(role === 'tool' && { tool_call_id: message.id }) }];
}
