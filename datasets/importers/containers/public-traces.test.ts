import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { loadDataset } from '../../load.ts';

const DATA = process.env.CONTEXT_EVALS_TEST_DATA;
const load = async (...path) =>
  (await loadDataset(join(DATA, '..', ...path), { plant: 0 })).sessions;

describe.skipIf(!DATA)('public traces (needs CONTEXT_EVALS_TEST_DATA)', () => {
  test('reads one conversation from each of 17 libraries and tools', async () => {
    const whole = ['user', 'assistant', 'tool', 'assistant', 'user', 'assistant'];
    const shorter = {
      'bedrock.json': whole.slice(0, 4),
      'openai-requestlog.jsonl': whole.slice(0, 5),
      'sharegpt.json': whole.toSpliced(1, 2),
    };
    const names = readdirSync(join(DATA, '../cases/traces'));
    expect(names).toHaveLength(17);
    for (const name of names) {
      const sessions = await load('cases/traces', name);
      expect(sessions, name).toHaveLength(1);
      const chat = sessions[0].messages.filter(({ role }) => role !== 'system');
      expect(
        chat.map(({ role }) => role),
        name,
      ).toEqual(shorter[name] ?? whole);
      if (chat[2].role !== 'tool') continue;
      expect(chat[1].tool_calls[0].function.name, name).toBe('cfg');
      expect(chat[2].content, name).toContain('staging port=9431');
    }
  });

  test.each([
    ['otel-genai/openai_agents_genai_live_spans.json', 8, 1870, 253, 0],
    ['otel-genai/tempo_export_with_batches.json', 2, 4648, 129, 0],
    ['openinference/openai_agents_live_spans.json', 5, 1228, 194, 0],
    ['openinference/smol_deep_research_agent.otlp.json', 6, 17952, 7122, 5504],
    ['ai-sdk/telemetry.otlp.json', 3, 6276, 626, 0],
    ['langfuse/langgraph-js.trace.json', 2, 321, 123, 0],
    ['langfuse/qa-chatbot.trace.json', 2, 18439, 473, 0],
    ['langsmith/trace_albums_tracks.jsonl', 4, 6907, 406, 3840],
    ['langsmith/wrap_openai.json', 1, 9, 9, 0],
    ['non-coding/finance-research.rollouts.jsonl', 5, 286567, 10698, 0],
    ['non-coding/tau2-airline-gpt-4.1-mini.results.json', 43, 190364, 2185, 169728],
  ])('bills each call of %s once', async (name, ...totals) => {
    const bill = (await load('logs', name))
      .flatMap(({ messages, recorded }) => [...messages, ...(recorded?.otherCalls ?? [])])
      .flatMap(({ usage }) => usage ?? []);
    const sum = (key) => bill.reduce((total, usage) => total + (usage[key] ?? 0), 0);
    expect([bill.length, ...['input', 'output', 'cacheRead'].map(sum)]).toEqual(totals);
  });
});
