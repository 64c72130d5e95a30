import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { messageMentions } from '../core/matching/mentions.ts';
import { countMessages } from '../core/tokens.ts';
import { checkDataset } from '../datasets/check/check.ts';
import { loadDataset } from '../datasets/load.ts';
import { project, ROOT } from './support/project.ts';

const long = await loadDataset('long-context');
const small = await loadDataset('small-window');

async function runSuite(name, args) {
  const { promptfoo, csv } = project();
  const { code, output } = await promptfoo([
    'eval',
    '--no-table',
    '-c',
    join(ROOT, 'suites', name),
    ...args,
  ]);
  expect(code, output).toBe(0);
  const rows = csv('runs/latest/results.csv');
  const column = (preset, name) =>
    rows.filter((row) => row.strategy === preset).map((row) => row[name]);
  return { column, output };
}

it.each([long, small])('$source passes the check, and is the same on every build', async (data) => {
  expect(checkDataset(data)).toEqual([]);
  expect(JSON.stringify(await loadDataset(data.source)) === JSON.stringify(data)).toBe(true);
});

describe('long-context', () => {
  it.each([50, 100, 200, 400, 800])('has %ik tokens, with each fact at its depth', (size) => {
    const { messages, probes } = long.sessions.find(({ id }) => id === `chat-${size}k`);
    const total = countMessages(messages);
    expect(Math.abs(total / (size * 1000) - 1)).toBeLessThan(0.02);
    expect(probes).toHaveLength(10);
    for (const { id, type, evidence, stale } of probes) {
      const [kind, depth] = id.split('-');
      const before = countMessages(messages.slice(0, evidence[0]));
      expect(Math.abs((100 * before) / total - depth), id).toBeLessThan(2);
      expect([type, stale.length]).toEqual(
        kind === 'ambiguous' ? ['entity', 5] : ['fact_recall', 0],
      );
    }
  });

  it('asks each wording once at each depth, with a new value', () => {
    const probes = long.sessions.flatMap((session) => session.probes);
    expect(new Set(probes.map(({ question }) => question)).size).toBe(10);
    expect(new Set(probes.map(({ id, question }) => id + question)).size).toBe(50);
    expect(new Set(probes.map((probe) => probe.expect[0][0])).size).toBe(50);
  });

  it('never puts a sibling in the message that holds the answer', () => {
    for (const { messages, probes } of long.sessions) {
      const mixed = probes.filter((probe) =>
        messageMentions(messages[probe.evidence[0]], probe.stale),
      );
      expect(mixed).toEqual([]);
    }
  });

  it('runs the sessions that a filter names, in four columns', async () => {
    const { column } = await runSuite('long-context.yaml', ['--filter-pattern', 'chat-50k']);
    expect(column('full_history', 'kept')).toEqual(Array(10).fill('1'));
    for (const preset of ['hybrid_32k', 'history_bm25', 'history_dense']) {
      expect(column(preset, 'fired'), preset).toEqual(Array(10).fill('1'));
      expect(Math.max(...column(preset, 'peak_context')), preset).toBeLessThan(32_000);
    }
  });
});

describe('small-window', () => {
  it('outgrows the window by chat, by one pasted message and by tool output', () => {
    const kinds = small.sessions.map(({ id }) => id.split('-')[0]);
    expect(kinds).toEqual(['chat', 'chat', 'document', 'document', 'tools', 'tools']);
    for (const [at, { id, messages }] of small.sessions.entries()) {
      const bulk = {
        chat: countMessages(messages.filter((message) => countMessages([message]) < 500)),
        document: Math.max(
          ...messages.map((one) => (one.role === 'user' ? countMessages([one]) : 0)),
        ),
        tools: countMessages(messages.filter(({ role }) => role === 'tool')),
      };
      expect(bulk[kinds[at]], id).toBeGreaterThan(40_000);
    }
  });

  it('overflows full history on a pasted document, but not retrieval over it', async () => {
    const { column, output } = await runSuite('small-window.yaml', [
      '--filter-pattern',
      'document-lease',
    ]);
    expect(column('full_history', 'status')).toEqual(Array(5).fill('overflow'));
    expect(output).toMatch(/^full_history +0% .* overflow/m);
    expect(column('document_retrieval', 'status')).toEqual(Array(5).fill('ok'));
    expect(column('hybrid', 'status')).toEqual(Array(5).fill('ok'));
  });
});
