import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { countMessages, countText } from '../core/tokens.ts';
import { callsOf, complete, measured, sent, throughJson } from '../test/support/agent.ts';
import { filler, smallSession, toolTurns } from '../test/support/conversations.ts';
import { project } from '../test/support/project.ts';
import { assistant, call, result, system, user } from '../test/support/vendor-fixtures.ts';
import { BudgetError, createContext } from './index.ts';

const long = () => [...smallSession().messages, user('Which port does the staging gateway use?')];
const IMAGE = { type: 'image_url', image_url: { url: 'data:image/png;base64,AAAA' } };
const text = (given) => ({ type: 'text', text: given });

/** Prepares every call of the history, and then the history itself. */
async function walk(context, history) {
  for (const earlier of callsOf(history)) await context.prepare(earlier);
  return context.prepare(history);
}

describe('what it does not understand', () => {
  const signed = {
    ...call('a', 'write', JSON.stringify({ text: filler(200) })),
    extra_content: { google: 'sig' },
  };
  const history = () => [
    { role: 'developer', content: 'Be exact.', name: 'ops' },
    { role: 'user', content: [IMAGE] },
    { role: 'assistant', content: '', refusal: 'No.' },
    { role: 'user', content: [text('Look.'), { type: 'file', file: { file_id: 'f1' } }] },
    { role: 'assistant', content: null, reasoning_content: 'Hm.', tool_calls: [signed] },
    { role: 'tool', tool_call_id: 'a', content: [IMAGE, text(filler(2000))], trace: 7 },
    assistant('Seen.'),
    user('Next.'),
  ];

  it('stays in the very objects that were given', async () => {
    const given = history();
    const { messages } = await createContext('hybrid').prepare(given);
    expect(messages.map((message) => given.indexOf(message))).toEqual([...given.keys()]);
    expect(given).toEqual(history());
  });

  it('stays beside text that was shortened, also from a saved state', async () => {
    const first = createContext('observation_truncation');
    const { messages } = await first.prepare(history());
    expect(messages[5]).toEqual({
      ...history()[5],
      content: [IMAGE, text(expect.stringContaining('characters cut'))],
    });
    const second = createContext('observation_truncation', { state: throughJson(first.state) });
    expect(JSON.stringify((await second.prepare(history())).messages)).toBe(
      JSON.stringify(messages),
    );
  });

  it('takes room, and leaves with a result that is cleared', async () => {
    const context = createContext([{ clear_tool_outputs: { trigger: 7000, keep: 0 } }]);
    const { messages, report } = await context.prepare(history());
    expect(messages[5].content).toEqual([text('[Tool output cleared to save space.]')]);
    expect(report.tokens).toBeGreaterThan(3200);
  });

  it('stays on a call whose arguments were moved out', async () => {
    const given = [...history().toSpliced(1, 3, user('Go.')), ...toolTurns(2), user('Now?')];
    const { messages } = await createContext('hybrid', { window: 4000 }).prepare(given);
    expect(messages.find(({ reasoning_content }) => reasoning_content).tool_calls).toEqual([
      { ...signed, function: { name: 'write', arguments: expect.stringContaining('Moved out') } },
    ]);
  });
});

describe.each([
  ['in memory', (context) => context],
  ['from JSON', (context, create) => create(throughJson(context.state))],
])('a history that changes, %s', (_, carry) => {
  const create = (state) => createContext('hybrid', { window: 4000, state });
  const after = async (change) => {
    const history = long();
    const context = create();
    const before = await walk(context, history);
    change(history);
    return { before, history, ...(await carry(context, create).prepare(history)) };
  };

  it('keeps nothing of a message that was edited in place', async () => {
    const { before, history, messages, report } = await after((given) => {
      given[1].content = 'The staging gateway listens on port 2208.';
    });
    expect(JSON.stringify(before.messages)).toContain('9431');
    expect(JSON.stringify(messages)).not.toContain('9431');
    expect(messages).toEqual((await create().prepare(history)).messages);
    expect(report).toMatchObject({ restarted: 'edited', cacheBrokenAt: 0 });
  });

  it("notices a change in a call's arguments", async () => {
    const { report } = await after((given) => {
      given[2].tool_calls[0].function.arguments = '{"other":1}';
    });
    expect(report.restarted).toBe('edited');
  });

  it('goes back with a history that was rewound', async () => {
    const { history, messages, report } = await after((given) => given.splice(4));
    expect([messages, report.restarted]).toEqual([history, 'rewound']);
  });

  it('takes a new system prompt without starting again', async () => {
    const { before, messages, report } = await after((given) =>
      given.splice(0, 1, system('It is noon.')),
    );
    expect(messages.slice(0, 5)).toEqual([system('It is noon.'), ...before.messages.slice(1, 5)]);
    expect(report).toMatchObject({ restarted: null, cacheBrokenAt: 0 });
  });

  it('remembers an edit through a call that fails', async () => {
    let context = create();
    await walk(context, long());
    const edited = long().with(1, user('Never mind.'));
    await expect(context.prepare(edited.with(0, system(filler(5000))))).rejects.toThrow(
      BudgetError,
    );
    context = carry(context, create);
    expect((await context.prepare(edited)).report).toMatchObject({
      restarted: 'edited',
      cacheBrokenAt: 0,
    });
  });

  it('sees the cache break at other tools, or at another image', async () => {
    const asked = (data) => [
      user('Hi.'),
      assistant('Yes?'),
      { role: 'user', content: [{ ...IMAGE, image_url: { url: data.repeat(99) } }] },
    ];
    let context = create();
    const breaks = [];
    for (const [data, tools] of [
      ['AA', []],
      ['AA', []],
      ['BB', []],
      ['BB', [{ name: 'new' }]],
    ]) {
      context = carry(context, create);
      breaks.push((await context.prepare(asked(data), { tools })).report.cacheBrokenAt);
    }
    expect(breaks).toEqual([null, null, 2, 0]);
  });

  it('gives a retry the same request', async () => {
    const { before, messages, report } = await after(() => {});
    expect([messages, report.cacheBrokenAt, report.dropped]).toEqual([before.messages, null, []]);
  });
});

describe('a saved state', () => {
  it.each(['hybrid', 'observation_truncation', 'stable_cap', 'offload'])(
    'spares %s from counting again',
    async (preset) => {
      const counted = [];
      const countTokens = (given) => counted.push(given) && countText(given);
      const options = { window: 30_000, countTokens };
      const history = [...toolTurns(24, { resultTokens: 1100 }), user('So?')];
      const context = createContext(preset, options);
      await walk(context, history);
      counted.length = 0;
      const next = [...history, assistant(null, call('z')), result('z', 'Fine.')];
      await createContext(preset, { ...options, state: throughJson(context.state) }).prepare(next);
      expect(counted.join('').length).toBeLessThan(400);
    },
  );

  it('refers to the history, and is far smaller', async () => {
    const history = [...toolTurns(60, { resultTokens: 1000 }), user('So?')];
    const context = createContext('hybrid', { window: 8000 });
    await walk(context, history);
    expect(context.state).toStrictEqual(throughJson(context.state));
    expect(JSON.stringify(context.state).length).toBeLessThan(JSON.stringify(history).length / 5);
  });

  it('of other settings is set aside, and the report says so', async () => {
    const first = createContext([{ stable_cap: { tokens: 50 } }]);
    await first.prepare(long());
    const { messages, report } = await createContext('stable_cap', { state: first.state }).prepare(
      long(),
    );
    expect([messages, report.restarted]).toEqual([long(), 'other_preset']);
  });

  it("answers offload's tool before any call", async () => {
    const preset = [{ offload: { trigger: 3000 } }];
    const first = createContext(preset);
    await walk(first, long());
    const second = createContext(preset, { state: throughJson(first.state) });
    expect(await second.runTool('read_chunk', '{"id":"1/raw"}')).toContain('port 9431');
    expect(await second.runTool('mine', {})).toBeUndefined();
  });
});

describe('a limit', () => {
  it('leaves room for the reply', async () => {
    const { messages } = await createContext('hybrid', { window: 12_000, reserve: 9000 }).prepare(
      long(),
    );
    expect(countMessages(long())).toBeLessThan(12_000);
    expect(countMessages(messages)).toBeLessThanOrEqual(3000);
  });

  it('that is only assumed gets a warning, and a counter that gives no number an error', async () => {
    const prepare = (options) => createContext('hybrid', options).prepare(long());
    expect((await prepare({ model: 'nobody-1' })).report.warnings).toEqual([
      expect.stringMatching(/window of nobody-1 is unknown/),
    ]);
    await expect(prepare({ countTokens: async () => 1 })).rejects.toThrow('did not give a count');
  });

  it("is in the model's own tokens", async () => {
    const fits = (model) =>
      createContext('full_history', { window: 12_000, model }).prepare(long());
    await fits('gpt-6-luna');
    await expect(fits('claude-sonnet-5-5')).rejects.toThrow(
      /window is 12,000.*such as working_set/,
    );
  });

  it('that cannot be met is an error with its parts, and an overflow in the harness', async () => {
    const messages = [system(filler(1500)), user('Hello.'), assistant('Hi.')];
    const strategies = [{ hybrid: { budget: 1000 } }];
    const error = await createContext(strategies)
      .prepare(messages.slice(0, 2))
      .catch((thrown) => thrown);
    expect(error).toBeInstanceOf(BudgetError);
    expect(error).toMatchObject({
      limit: 1000,
      breakdown: { tools: 0, system: countMessages([messages[0]]), earlier: 0, latest: 6 },
      message: expect.stringMatching(/budget is 1,000: system prompt 1,6\d\d.*Shorten them/),
    });
    expect(await measured({ strategies }, { messages })).toMatchObject({
      status: 'overflow',
      fault: `call 1: ${error.message}`,
    });
  });
});

describe.each([
  ['rejects', () => Promise.reject(new Error('503'))],
  ['is empty', async () => ' '],
])('a summary that %s', (_, fail) => {
  it('leaves the history as it was, warns, and is tried again', async () => {
    const model = { write: fail, complete: (...request) => model.write(...request) };
    const context = createContext('compaction', { model });
    const failed = await context.prepare(long());
    expect(failed.messages).toEqual(long());
    expect(failed.report.warnings).toEqual([
      expect.stringMatching(/compaction was skipped.*summary failed/),
    ]);
    model.write = complete;
    expect((await context.prepare(long())).messages[1].content).toMatch(/^Summary/);
  });

  it('is named where the history then does not fit', async () => {
    const context = createContext('compaction', { window: 9000, model: { complete: fail } });
    await expect(context.prepare(long())).rejects.toThrow(/window is 9,000.*summary failed/);
  });
});

describe('the report', () => {
  it('names what each call dropped or shortened, and where the cache broke', async () => {
    const reports = [];
    const preset = [{ clear_tool_outputs: { trigger: 1, keep: 1 } }, { turn_window: { turns: 2 } }];
    const context = createContext(preset, { onReport: (report) => reports.push(report) });
    await walk(context, [system('Hi.'), ...toolTurns(2), user('More.')]);
    expect(reports.map((one) => [one.dropped, one.shortened, one.cacheBrokenAt])).toEqual([
      [[], [], null],
      [[], [], null],
      [[], [], null],
      [[], [3], 3],
      [[1, 2, 3, 4], [], 1],
    ]);
  });

  it('counts what was brought back', async () => {
    const history = [
      user('The plum crate is in bay 12.'),
      assistant('OK.'),
      ...toolTurns(4),
      user('Where is the plum crate?'),
    ];
    const { report } = await walk(
      createContext([{ history_retrieval: { turns: 1, matches: 1 } }]),
      history,
    );
    expect(report.broughtBackTokens).toBe(countMessages(history.slice(0, 2)));
  });
});

describe("the user's own function", () => {
  it('keeps maps in its state, and images in its clones', async () => {
    const everyOther = (messages, { state }) => {
      state.seen ??= new Map();
      state.seen.set(messages.length, new Set([state.seen.size]));
      return structuredClone(messages.slice(state.seen.size % 2 ? 0 : -1));
    };
    const messages = [1, 2, 3].flatMap((id) => [
      { role: 'user', content: [{ ...IMAGE, id }] },
      assistant('Seen.'),
    ]);
    const create = (state) => createContext(everyOther, { state });
    expect(await sent(create, { messages }, { restore: true })).toEqual([
      messages.slice(0, 1),
      messages.slice(2, 3),
      messages.slice(0, 5),
    ]);
  });

  it.each([
    [(messages) => messages.filter(({ role }) => role !== 'tool'), /call "first" has no result/],
    [(messages) => Object.assign(messages[0], { content: 'Changed.' }) && messages, /read only/],
    [
      (messages) => Object.assign(messages[2].tool_calls[0].function, { name: 'x' }) && messages,
      /read only/,
    ],
    [() => 'text', /not return a list/],
  ])('is checked: %#', async (strategy, cause) => {
    await expect(createContext(strategy).prepare(long())).rejects.toThrow(cause);
  });
});

it('takes a preset file', async () => {
  const { dir } = project({
    'p.yaml': 'version: 1\nstrategies:\n  - sliding_window: { messages: 1 }',
  });
  const { messages } = await createContext(join(dir, 'p.yaml')).prepare(long());
  expect(messages).toEqual([long()[0], long().at(-1)]);
});

it('keeps apart calls that overlap', async () => {
  const context = createContext('compaction', { model: { complete } });
  const other = long().with(1, user('Another user altogether.'));
  const both = await Promise.all([long(), other].map((history) => context.prepare(history)));
  expect(both.map(({ messages }) => messages[1].content.includes('9431'))).toEqual([true, false]);
});

it.each([
  ['hybird', {}, /Did you mean "hybrid"/],
  ['compaction', {}, /compaction writes summaries.*\n.*complete/],
  ['anthropic_compaction', {}, /vendor's server/],
  ['langchain_trim', {}, /another library/],
  ['./mine.ts', {}, /Import it and pass the function/],
  [['sliding_window', 'stable_cap'], {}, /Put "stable_cap" first/],
  [[{ sliding_window: { messages: 0 } }], {}, /messages cannot be 0/],
  ['hybrid', { windw: 1 }, /Did you mean "window"/],
  ['hybrid', { window: '32k' }, /window cannot be "32k"/],
  ['hybrid', { model: 'claude-haiku-4-5', reserve: 300_000 }, /leaves nothing/],
  ['hybrid', { prices: 'nobody' }, /prices cannot be "nobody"/],
  ['hybrid', { state: '{}' }, /not a context's state/],
  ['hybrid', { state: { version: 2 } }, /newer release/],
])('refuses %j with %j', (preset, options, message) => {
  expect(() => createContext(preset, options)).toThrow(message);
});

it.each([
  ['text', /history: +this is not a list/],
  [[user('Hi.'), { role: 'model' }], /history\[1\]: +its role cannot be "model"/],
  [[user('Hi.'), result('x', 'Late.')], /history\[1\]: +tool result "x" does not follow/],
  [[{ role: 'assistant', content: [{ type: 'tool_use' }] }], /another API.*\n.*adapter/],
])('refuses the history %j', async (history, message) => {
  await expect(createContext('hybrid').prepare(history)).rejects.toThrow(message);
});
