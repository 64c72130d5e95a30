import { describe, expect, test } from 'vitest';
import type { Session } from '../../core/dataset.ts';
import type { Message, Usage } from '../../core/message.ts';
import { billedCalls } from '../money/calls.ts';
import { Advisor } from './advisor.ts';
import { asRecorded, compactAt } from './compact-at.ts';
import { stepsOf } from './steps.ts';

/** Dollars a million: input 1, reads 0.10, writes 1.25 or 2 for an hour, output 5. Nothing is cheaper. */
const HAIKU = 'claude-haiku-4-5';

interface Turn {
  input: number;
  read: number;
  minute?: number;
  long?: boolean;
  command?: string;
  result?: string;
}

function sessionOf(turns: Turn[], recorded: Partial<Session['recorded']> = {}, tool = 'Bash') {
  const messages = turns.flatMap((turn, index): Message[] => {
    const { input, read, minute = 0, long, command = 'ls', result = 'ok' } = turn;
    const cacheWrite = input - read;
    const cacheWriteLong = long ? cacheWrite : 0;
    const usage: Usage = { input, output: 0, cacheRead: read, cacheWrite, cacheWriteLong };
    const [id, at] = [`c${index}`, new Date(minute * 60_000).toISOString()];
    const call = { name: tool, arguments: JSON.stringify({ command }) };
    return [
      {
        role: 'assistant',
        content: null,
        usage,
        at,
        tool_calls: [{ id, type: 'function', function: call }],
      },
      { role: 'tool', tool_call_id: id, content: result },
    ];
  });
  messages.unshift({ role: 'user', content: 'Go.' });
  const session: Session = {
    id: 's',
    messages,
    probes: [],
    recorded: { model: HAIKU, compactions: 0, ...recorded },
  };
  return session;
}

function advise(sessions: Session[], client = 'Claude Code') {
  const advisor = new Advisor();
  for (const session of sessions) advisor.add(session, billedCalls(session), client);
  return advisor.result();
}

const about = (topic: string, sessions: Session[], client?: string) =>
  advise(sessions, client).advice.filter(({ change }) => change.includes(topic));
const near = (usd: number) => expect.closeTo(usd, 8);
/** Calls of these sizes, each of which reads all of the one before. */
const growing = (sizes: number[]): Turn[] =>
  sizes.map((input, index) => ({ input, read: sizes[index - 1] ?? 0 }));

describe('the cache', () => {
  const cold = (minutes: number[]) =>
    sessionOf(minutes.map((minute) => ({ input: 40_000, read: 0, minute })));
  const hourly = (minute: number, recorded = {}) =>
    sessionOf(
      [
        { input: 40_000, read: 0, long: true },
        { input: 44_000, read: 40_000, long: true, minute },
      ],
      recorded,
    );

  test('an hour pays where pauses are shorter than that', () => {
    // Three writes at $0.05, against one at $0.08 and two reads at $0.004.
    expect(about('cache', [cold([0, 10, 20])])).toMatchObject([
      {
        setting: 'CLAUDE_CODE_PROMPT_CACHE_TTL=1h',
        saving_usd: near(0.062),
        range_usd: [near(0.062 - 0.0152), near(0.062)],
      },
    ]);
    expect(about('cache', [cold([0, 70, 140])])).toEqual([]);
  });

  test('five minutes pay where nobody pauses', () => {
    expect(about('cache', [hourly(1)])).toMatchObject([
      { setting: 'CLAUDE_CODE_PROMPT_CACHE_TTL=5m', saving_usd: near(0.033) },
    ]);
    // The pause would cost $0.046.
    expect(about('cache', [hourly(10)])).toEqual([]);
  });

  test('a saving that rests on a pause just inside the limit is left out', () => {
    expect(about('cache', [hourly(4.5)])).toEqual([]);
  });

  test('sub-agents have their own setting, and an unknown client has none', () => {
    expect(about('cache', [hourly(1, { parent: 'p' }), cold([0, 10, 20])])).toMatchObject([
      { setting: 'CLAUDE_CODE_PROMPT_CACHE_TTL=1h' },
      { setting: 'CLAUDE_CODE_SUBAGENT_PROMPT_CACHE_TTL=5m' },
    ]);
    expect(about('cache', [hourly(1)], 'constructor')).toMatchObject([{ setting: null }]);
  });

  test('calls without times show no pause, and so no saving', () => {
    const session = hourly(1);
    for (const message of session.messages) message.at = undefined;
    expect(about('cache', [session])).toEqual([]);
  });
});

describe('the threshold', () => {
  const restart = { summary: 1000, context: 20_000, opening: 5000 };
  const replay = (session: Session, threshold: number) =>
    compactAt(threshold, stepsOf(session, billedCalls(session)), restart);

  test('a compaction costs its summary and a rewrite, and later calls carry less', () => {
    const replayed = replay(sessionOf(growing([10_000, 40_000, 60_000, 70_000])), 50_000);
    expect(replayed.contexts).toEqual([10_000, 40_000, 20_000, 30_000]);
    // It reads 40,000 tokens, sends 20,000 and writes 1,000.
    expect(replayed.summariesUsd).toBeCloseTo(0.004 + 0.02 + 0.005, 8);
    const [written, read] = [10 + 30 + 15 + 10, 10 + 5 + 20];
    expect(replayed.usd).toBeCloseTo(0.029 + (written * 1.25 + read * 0.1) / 1000, 8);
  });

  test('a threshold that is never reached gives the recorded bill, with its pauses and breaks', () => {
    const session = sessionOf([
      { input: 30_000, read: 8000 },
      { input: 40_000, read: 0, minute: 30 },
      { input: 50_000, read: 35_000, minute: 31 },
      { input: 45_000, read: 8000, minute: 32 },
    ]);
    const calls = billedCalls(session);
    const bill = ((22 + 40 + 15 + 37) * 1.25 + 51 * 0.1) / 1000;
    expect(asRecorded(session, calls, stepsOf(session, calls)).usd).toBeCloseTo(bill, 8);
    expect(replay(session, 100_000).usd).toBeCloseTo(bill, 8);
  });

  test('calls that start part-way through a session are compacted to what its start suggests', () => {
    const session = sessionOf(growing([10_000, 100_000, 101_000, 102_000]));
    const calls = billedCalls(session).slice(1);
    const steps = stepsOf(session, calls);
    const { contexts } = compactAt(50_000, steps, asRecorded(session, calls, steps).restart);
    // 10,000, and the usual 8,700 at this model's 1.16.
    expect(contexts.map(Math.round)).toEqual([100_000, 20_092, 21_092]);
  });

  test('a call is not served once its source is compacted away, and reading again is charged', () => {
    const sweepOf = (command: string) => {
      const turns = growing([10_000, 20_000, 40_000, 60_000, 61_000]);
      Object.assign(turns[0] as Turn, { result: 'order_12345' });
      Object.assign(turns[4] as Turn, { command });
      return advise([sessionOf(turns)]).sweeps[0];
    };
    const [needy, idle] = [sweepOf('show order_12345'), sweepOf('ls')];
    expect(needy).toMatchObject({
      needy_calls: 1,
      recorded_threshold: null,
      rows: [
        { threshold: 50_000, compactions: 1, served_calls: 0 },
        { threshold: 70_000, compactions: 0, served_calls: 1, cost_usd: near(0.08925) },
      ],
    });
    expect(needy?.rows[0]?.cost_usd).toBeGreaterThan(idle?.rows[0]?.cost_usd as number);
  });

  test("a long session is told to compact, no lower than the client's setting goes", () => {
    const long = sessionOf(growing(Array.from({ length: 160 }, (_, call) => 10_000 + call * 1000)));
    expect(about('Compact', [long])).toMatchObject([
      { change: 'Compact at 70,000 tokens', setting: 'CLAUDE_CODE_AUTO_COMPACT_WINDOW=103000' },
    ]);
    expect(about('Compact', [long], 'Codex')).toMatchObject([
      { setting: 'model_auto_compact_token_limit = 50000' },
    ]);
    expect(about('Compact', [sessionOf(growing([10_000, 60_000, 80_000]))])).toEqual([]);
  });
});

describe('a cap on output', () => {
  const dump = (tool: string, command = 'ls', recorded = {}) => {
    const turns = growing([5000, ...Array(11).fill(25_000)]);
    // With the call's 16 characters, four to a token.
    Object.assign(turns[0] as Turn, { result: 'order_12345 '.padEnd(79_984, '.') });
    Object.assign(turns[5] as Turn, { command });
    return sessionOf(turns, recorded, tool);
  };

  test('saves the write of what is cut, and each later read', () => {
    const saved = (18_996 * (1.25 + 10 * 0.1)) / 1e6;
    expect(about('Cap', [dump('Bash')])).toMatchObject([
      {
        setting: 'BASH_MAX_OUTPUT_LENGTH=4000',
        saving_usd: near(saved),
        range_usd: [near((saved - 0.0025) / 2), near(saved)],
      },
    ]);
  });

  test('only puts off a compaction that came anyway', () => {
    const edits = [{ kind: 'compaction', before: 21 }];
    expect(about('Cap', [dump('Bash', 'ls', { edits })])).toMatchObject([
      { saving_usd: near((18_996 * 1.25) / 1e6) },
    ]);
  });

  test('saves nothing on a result that is quoted, or that the setting does not reach', () => {
    expect(about('Cap', [dump('Bash', 'show order_12345')])).toEqual([]);
    expect(about('Cap', [dump('Read')])).toEqual([]);
  });
});

test('a smaller model is priced in its own tokens, and quality is not claimed', () => {
  const session = sessionOf(growing([116_000]), { model: 'claude-opus-4-6' });
  const [opus, sonnet] = [0.116 * 6.25, 0.155 * 2.5];
  expect(about('Try', [session])).toMatchObject([
    {
      setting: 'claude --model claude-sonnet-5-5',
      saving_usd: near(opus - sonnet),
      range_usd: [near(opus - 1.25 * sonnet), near(opus - 0.9 * sonnet)],
      caveat: expect.stringContaining('Quality is not measured'),
    },
  ]);
});

test('a model without a price gets no advice', () => {
  const session = sessionOf(growing([10_000, 90_000]), { model: 'home-made' });
  expect(advise([session])).toEqual({ advice: [], sweeps: [] });
});
