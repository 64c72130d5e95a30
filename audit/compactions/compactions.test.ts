import { expect, test } from 'vitest';
import type { Session } from '../../core/dataset.ts';
import type { Message } from '../../core/message.ts';
import type { ClientEdit, Recorded } from '../../core/records/recorded.ts';
import { billedCalls } from '../money/calls.ts';
import { compactionsOf } from './compactions.ts';

const FILE = 'export const limits = readLimits(settings);'.padEnd(3300, ';');
const SUMMARY = 'The order is order_111. Never push to main.'.padEnd(4300);

function step(command: string, result: string, input: number, cacheRead: number): Message[] {
  const [id, usage] = [`c${input}`, { input, cacheRead, cacheWrite: input - cacheRead, output: 0 }];
  const call = { name: 'run', arguments: JSON.stringify({ command }) };
  const at = '2026-01-01T10:00:00Z';
  return [
    {
      role: 'assistant',
      content: null,
      at,
      usage,
      tool_calls: [{ id, type: 'function', function: call }],
    },
    { role: 'tool', tool_call_id: id, content: result },
  ];
}

/** On Haiku 4.5, in dollars a million: input 1, reads 0.10, writes 1.25, output 5. */
function compacted(edit: Partial<ClientEdit> = {}, recorded: Partial<Recorded> = {}) {
  const session: Session = {
    id: 's',
    probes: [],
    messages: [
      { role: 'system', content: 'You work for tenant_777.' },
      { role: 'user', content: 'Never push to main. Always answer in French.' },
      ...step('list', 'order_111 order_222 order_333 tenant_777', 10_000, 0),
      ...step('read', FILE, 100_000, 10_000),
      ...step('read', FILE, 20_000, 8000),
      ...step('ship order_111 order_222 order_999 tenant_777', 'ok', 22_000, 20_000),
    ],
    recorded: {
      model: 'claude-haiku-4-5',
      compactions: 1,
      edits: [{ kind: 'compaction', before: 6, summary: SUMMARY, ...edit }],
      ...recorded,
    },
  };
  return compactionsOf(session, billedCalls(session))[0];
}

const near = (usd: number) => expect.closeTo(usd, 8);
const [REWRITE, SUMMARY_OUTPUT] = [0.012 * 1.25, 0.00116 * 5];

test('gives the sizes, the cost, what was kept and what was read again', () => {
  expect(compacted()).toEqual({
    after_call: 2,
    summary_tokens: 1160,
    tokens_before: 100_000,
    tokens_after: 20_000,
    cost_usd: near(REWRITE + 0.01 + SUMMARY_OUTPUT),
    cost_is_estimate: true,
    values: { of: 2, kept: 1 },
    instructions: { of: 2, kept: 1 },
    read_again: { calls: 1, tokens: 1160, cost_usd: near(0.00116 * 1.25 + 0.002) },
    lost: ['Always answer in French.', 'order_222'],
  });
});

test('messages that the client kept count as kept', () => {
  expect(compacted({ sent: [[1, 3]] })).toMatchObject({
    values: { of: 2, kept: 2 },
    instructions: { of: 2, kept: 2 },
  });
});

test('a summary asked for after the cache expired pays for the whole context', () => {
  expect(compacted({ at: '2026-01-01T10:30:00Z' })?.cost_usd).toEqual(
    near(REWRITE + 0.1 + SUMMARY_OUTPUT),
  );
});

test("the summary's own call is used where the log has it", () => {
  const usage = { input: 50_000, output: 2000 };
  expect(compacted({}, { otherCalls: [{ kind: 'compaction', before: 6, usage }] })).toMatchObject({
    cost_usd: near(REWRITE + 0.05 + 0.01),
    cost_is_estimate: false,
  });
});

test('what cannot be known is null, not zero', () => {
  expect(compacted({ summary: undefined })).toMatchObject({
    summary_tokens: null,
    cost_usd: null,
    values: null,
    instructions: null,
  });
  expect(compacted({}, { model: 'home-made' })).toMatchObject({
    cost_usd: null,
    read_again: { cost_usd: null },
  });
  expect(compacted({ before: 10 })).toMatchObject({ after_call: 4, tokens_after: null });
});
