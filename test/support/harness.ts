// Runs one preset on one session in this process, without promptfoo.
import { messageMentions } from '../../core/matching/mentions.ts';
import { O200K } from '../../core/tokens.ts';
import { reader } from '../../models/reader/reader.ts';
import { loadPresetOrControl } from '../../providers/controls/controls.ts';
import { runProbe } from '../../providers/replay/probe.ts';
import { replay } from '../../providers/replay/replay.ts';

/** A scripted stand-in for a model. `reply` gives text, or fields of a reply, or throws. */
export function scripted(reply) {
  const requests = [];
  const complete = async (request) => {
    requests.push(request);
    const given = await reply(request);
    const base = { stop: 'done', usage: { input: 10, output: 1 }, latencyMs: 5, spentUsd: 0.01 };
    return {
      ...base,
      message: { role: 'assistant', content: given },
      ...(typeof given === 'object' && given),
    };
  };
  return { id: 'scripted', requests, complete };
}

export function sessionOf({
  id = 's',
  tools = [],
  messages,
  probes = [],
  corpus = undefined,
  recorded = undefined,
}) {
  const filled = probes.map(({ expect = [], ...probe }) => {
    const entries = expect.map((entry) => [entry].flat());
    const evidence = messages.flatMap((message, index) =>
      entries.some((entry) => messageMentions(message, entry)) ? [index] : [],
    );
    return {
      type: 'fact_recall',
      stale: [],
      inferred: false,
      after: messages.length - 1,
      evidence,
      ...probe,
      expect: entries,
    };
  });
  return { id, tools, messages, probes: filled, corpus, recorded };
}

/** `preset` is a built-in name, a list of strategies as in a config, a strategy, or a loaded preset. */
export async function play(preset, given, run = {}) {
  const session = sessionOf(given);
  const config = Array.isArray(preset) ? { strategies: preset } : { preset };
  const trial = {
    run: { model: reader, mode: 'replay', window: 1_000_000, scale: O200K, ...run },
    preset:
      typeof preset === 'function'
        ? { name: 'mine', steps: [{ name: 'mine', strategy: preset }] }
        : preset.steps
          ? preset
          : await loadPresetOrControl(config),
    session,
    trial: 1,
  };
  const replayed = await replay(trial);
  const cells = {};
  for (const probe of session.probes) {
    const bundle = await runProbe(probe, { trial, replayed });
    cells[probe.id] = {
      ...bundle,
      sent: bundle.request.map(
        (item) => session.messages[item] ?? JSON.parse(JSON.stringify(item)),
      ),
    };
  }
  return { record: replayed.record, cells };
}
