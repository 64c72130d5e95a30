// Stand-ins for the agent around a context.
import { reader } from '../../models/reader/reader.ts';
import { loadPreset } from '../../strategies/load-preset.ts';
import { play } from './harness.ts';

export const throughJson = (value) => JSON.parse(JSON.stringify(value));

/** The offline reader as a context's summariser. It is not a language model. */
export const complete = async (messages, { maxTokens }) =>
  (await reader.complete({ messages, maxTokens, purpose: 'summary', scope: '' })).message.content;

/** The history before each call of a recorded conversation. */
export function callsOf(messages) {
  const opening = messages.findIndex(({ role }) => role !== 'system');
  return messages.flatMap(({ role }, index) =>
    role === 'assistant' && index > opening ? [messages.slice(0, index)] : [],
  );
}

/** Every request of the harness's replay, up to any that overflows. */
export async function measured(config, session, run) {
  const preset = await loadPreset(config);
  const requests = [];
  const watch = (messages) => {
    requests.push(throughJson(messages));
    return messages;
  };
  const steps = [...preset.steps, { name: 'watch', strategy: watch }];
  const { record } = await play({ ...preset, steps }, session, run);
  for (const step of steps) step.process?.close();
  if (record.status === 'overflow') return { ...record, requests: requests.with(-1, 'overflow') };
  if (record.status !== 'ok') throw new Error(record.fault);
  return { ...record, requests };
}

/** The same from an agent. `restore` gives each call a new context, and a history parsed from JSON. */
export async function sent(create, { messages, tools }, { restore }) {
  const requests = [];
  let context = create();
  for (const history of callsOf(messages)) {
    if (restore) context = create(throughJson(context.state));
    try {
      const prepared = await context.prepare(restore ? throughJson(history) : history, { tools });
      requests.push(throughJson(prepared.messages));
    } catch (error) {
      if (error.name !== 'BudgetError') throw error;
      return [...requests, 'overflow'];
    }
  }
  return requests;
}
