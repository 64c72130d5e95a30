import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { InputError } from '../../../core/errors.ts';
import { historyFault } from '../../../core/validity.ts';
import {
  aiSdk,
  CALLS,
  CHAT,
  CONTAINERS,
  genAi,
  genAiUsage,
  inference,
  observation,
  ROLLOUT,
  run,
  span,
  TAU2,
  TOOLS,
} from '../../../test/fixtures/datasets/containers.ts';
import { noteText } from '../../notes.ts';
import { importTranscript } from '../index.ts';

function read(content) {
  const value = JSON.parse(JSON.stringify(content));
  const { sessions, notes } = importTranscript({
    path: 'log.json',
    value,
    placeOf: () => 'log.json',
  });
  const chats = sessions.map(({ messages }) =>
    messages.map(({ at, usage, model, ...message }) => message),
  );
  const bill = sessions.flatMap(({ messages, recorded }) =>
    [...messages, ...(recorded?.otherCalls ?? [])].flatMap(({ usage }) => usage ?? []),
  );
  return { sessions, chats, bill, notes: notes.map(noteText).join('\n') };
}
const BILL = CALLS.map(({ usage }) => usage);
const [FIRST, SECOND] = CALLS;
const within = (id) => ({ parent_span_id: id });

test.each(Object.entries(CONTAINERS))('reads %s', (_, content) => {
  const { sessions, chats, bill } = read(content);
  expect(chats).toEqual([CHAT]);
  expect(bill).toEqual(BILL);
  expect(sessions[0].tools).toEqual(TOOLS);
  expect(sessions[0].messages.at(-1)).toMatchObject({ model: 'm', at: CALLS[2].at });
});

describe('spans', () => {
  test.each([
    ['nested', (call) => within(call.id)],
    ['side by side', () => ({})],
  ])('bills once what two tracers record, %s', (_, place) => {
    const { chats, bill } = read(
      CALLS.flatMap((call) => {
        const id = { 'gen_ai.response.id': call.response.id };
        return [
          span(call, { ...inference(call), ...id }),
          span(call, { ...genAiUsage(call), ...id }, { span_id: `in-${call.id}`, ...place(call) }),
        ];
      }),
    );
    expect([chats, bill]).toEqual([[CHAT], BILL]);
  });

  test('does not bill the span around a loop', () => {
    const outer = { ...aiSdk(SECOND), 'ai.operationId': 'ai.generateText' };
    const steps = CALLS.map((call) => span(call, aiSdk(call), within('loop')));
    expect(read([span(FIRST, outer, { span_id: 'loop' }), ...steps]).bill).toEqual(BILL);
  });

  test('bills a call that a tool makes within another, whatever their counts', () => {
    const other = { ...FIRST, id: 'inner', sent: [{ role: 'system', content: 'Count.' }, CHAT[5]] };
    const { bill } = read([
      span(FIRST, genAi(FIRST)),
      span({ id: 'tool' }, { 'gen_ai.operation.name': 'execute_tool' }, within(FIRST.id)),
      span(other, genAi(other), within('tool')),
    ]);
    expect(bill).toEqual([FIRST.usage, FIRST.usage]);
  });

  test('rebuilds a missing request from the tool that ran before it', () => {
    const tool = {
      'ai.operationId': 'ai.toolCall',
      'ai.toolCall.id': 'k1',
      'ai.toolCall.name': 'stock',
      'ai.toolCall.result': 'bin 42',
    };
    const { chats } = read([
      span({ ...FIRST, id: 'loop' }, { 'ai.operationId': 'ai.generateText' }),
      span(FIRST, aiSdk(FIRST), within('loop')),
      span({ ...FIRST, id: 'tool' }, tool, within('loop')),
      span(SECOND, { ...aiSdk(SECOND), 'ai.prompt.messages': undefined }, within('loop')),
    ]);
    expect(chats).toEqual([CHAT.slice(0, 5)]);
  });

  test('says how to turn on content capture', () => {
    expect(() => read([span(FIRST, genAiUsage(FIRST))])).toThrow(/CAPTURE_MESSAGE_CONTENT/);
  });

  test('keeps the bill of a call whose messages are cut off', () => {
    const cut = { ...genAi(SECOND), 'gen_ai.input.messages': '[{"role":"user","parts":[{"ty' };
    const spans = CALLS.map((call) => span(call, call === SECOND ? cut : genAi(call)));
    const { chats, bill, notes } = read(spans);
    expect(chats).toEqual([CHAT]);
    expect(bill).toEqual([BILL[0], BILL[2], BILL[1]]);
    expect(notes).toMatch(/kept only in the bill: 1/);
    expect(() => read([spans[1]])).toThrow(/LENGTH_LIMIT/);
  });

  test('pairs a call that is logged under the id of its item', () => {
    const attributes = genAi(SECOND);
    attributes['gen_ai.input.messages'] = attributes['gen_ai.input.messages'].replace('k1', 'fc_1');
    expect(read([span(SECOND, attributes)]).chats).toEqual([CHAT.slice(0, 5)]);
  });

  test("adds Anthropic's cache to the input that the AI SDK gives without it", () => {
    const usage = { input_tokens: 200, output_tokens: 10, cache_creation_input_tokens: 50 };
    const metadata = { 'ai.response.providerMetadata': JSON.stringify({ anthropic: { usage } }) };
    const { bill } = read([span(FIRST, { ...aiSdk(FIRST), ...metadata })]);
    expect(bill).toEqual([{ input: 250, output: 10, cacheWrite: 50 }]);
  });
});

describe('Langfuse', () => {
  test.each([
    [{ input: 10, cache_read_input_tokens: 80, cache_creation_input_tokens: 10, output: 5 }],
    [{ input: 10, input_cache_read: 80, input_cache_creation: 10, output: 5, total: 105 }],
    [{ input: 100, input_cache_read: 80, input_cache_creation: 10, output: 5, total: 105 }],
    [{ input: 10, input_cache_read: 80, input_cache_creation: 10, input_priority: 20, output: 5 }],
  ])('counts each token of %j once', (usageDetails) => {
    const { bill } = read([{ ...observation(FIRST), usageDetails }]);
    expect(bill).toEqual([{ input: 100, output: 5, cacheRead: 80, cacheWrite: 10 }]);
  });

  test("reads a result whose role is the tool's name", () => {
    const input = [...CHAT.slice(0, 3), { role: 'stock', content: 'bin 42' }];
    expect(read([{ ...observation(SECOND), input }]).chats).toEqual([CHAT.slice(0, 5)]);
  });

  test('keeps a structured reply as its text', () => {
    const output = '{"bin": 42}';
    expect(read([{ ...observation(FIRST), output }]).chats[0].at(-1).content).toBe(output);
  });
});

test("keeps LangSmith's threads apart, and takes no project for a thread", () => {
  const runs = (threadOf) =>
    CALLS.map((call) => ({
      ...run(call),
      trace_id: call.id,
      session_id: call.id,
      extra: { metadata: { thread_id: threadOf(call) } },
    }));
  expect(read(runs(() => undefined)).chats).toEqual([CHAT]);
  expect(read(runs(({ id }) => id)).chats).toHaveLength(3);
});

describe('request logs', () => {
  const pair = ({ request, response }) => ({ request, response });

  test('joins bare bodies that go on from each other', () => {
    expect(read(CALLS.map(({ request }) => request)).chats).toEqual([CHAT.slice(0, 6)]);
  });

  const prompt = (content) => [{ role: 'user', content }];
  test.each([
    ['conversations that grow', [3, 5, 7].map((end) => CHAT.slice(0, end))],
    ['one prompt twice', [prompt('a'), prompt('a')]],
    ['prompts of which one opens another', [...[...'abc'].map(prompt), FIRST.sent, SECOND.sent]],
  ])('leaves a data set of %s as it is', (_, chats) => {
    const { sessions } = read(
      chats.map((messages, at) => ({ id: `c${at}`, messages, response: 'x' })),
    );
    expect(sessions.map(({ id }) => id)).toEqual(chats.map((_, at) => `c${at}`));
  });

  test('counts once an image that every request repeats', () => {
    const image = { role: 'user', content: [{ type: 'image_url', image_url: { url: 'a.png' } }] };
    const { notes } = read(
      CALLS.map((call) => pair({ ...call, request: { messages: call.sent.with(1, image) } })),
    );
    expect(notes).toMatch(/\[image\]": 1\./);
  });

  const chunk = { choices: [{ delta: { content: 'Let' } }] };
  test.each([[`data: ${JSON.stringify(chunk)}`], [[chunk, chunk]]])(
    'never takes the stream %j for a reply, and keeps its usage',
    (response) => {
      const streamed = {
        request: FIRST.request,
        response,
        usage: FIRST.response.usage,
      };
      const { chats, bill } = read([streamed, ...CALLS.slice(1).map(pair)]);
      expect([chats, bill]).toEqual([[CHAT], BILL]);
    },
  );

  test('takes the usage of a stream from its chunks', () => {
    const response = [
      { message: { usage: { input_tokens: 9, cache_read_input_tokens: 90, output_tokens: 1 } } },
      { usage: { input_tokens: null, output_tokens: 7 } },
    ]
      .map((data) => `event: e\ndata: ${JSON.stringify(data)}\n\n`)
      .join('');
    const { bill } = read([{ request: FIRST.request, response }, ...CALLS.slice(1).map(pair)]);
    expect(bill[0]).toEqual({ input: 99, cacheRead: 90, output: 7 });
  });

  test.each([
    ['usage', ({ usage }) => ({ usage })],
    ['response', (response) => ({ response })],
  ])('joins lines that end with their reply, and have its %s', (_, beside) => {
    const { chats, bill } = read(
      CALLS.map(({ sent, response }) => ({
        messages: CHAT.slice(0, sent.length + 1),
        ...beside(response),
      })),
    );
    expect([chats, bill]).toEqual([[CHAT], BILL]);
  });

  test('leaves whole conversations apart, though they name a model and one opens another', () => {
    const chats = [...'abc'].map((text) => [...prompt(text), { role: 'assistant', content: 'x' }]);
    chats.push([...chats[0], ...chats[1]]);
    expect(read(chats.map((messages) => ({ model: 'm', messages }))).chats).toEqual(chats);
  });

  test('reads a line once, however often the log has it', () => {
    const lines = CALLS.map(({ request, response }) => ({
      request,
      response: { ...response, id: 'same' },
    }));
    const { chats, bill } = read([...lines, ...lines]);
    expect([chats, bill]).toEqual([[CHAT], BILL]);
  });

  test('follows a conversation that the server stores', () => {
    const line = (input, conversation) => ({
      request: { model: 'm', input, conversation },
      response: { object: 'response', output: [{ role: 'assistant', content: `${input}!` }] },
    });
    const { chats } = read([line('a', 'c1'), line('b', 'c2'), line('c', { id: 'c1' })]);
    expect(chats.map((chat) => chat.map(({ content }) => content).join(' '))).toEqual([
      'a a! c c!',
      'b b!',
    ]);
  });

  test("does not bill what a gateway's cache answered", () => {
    const { bill } = read(CALLS.map((call) => ({ ...pair(call), cache_hit: call === FIRST })));
    expect(bill).toEqual(BILL.slice(1));
  });
});

test("bills a rollout's summed usage, but on none of its replies", () => {
  const { sessions, chats, bill } = read([ROLLOUT]);
  expect([chats, bill]).toEqual([[CHAT.slice(0, 5)], [{ input: 600, output: 21 }]]);
  expect(sessions[0].messages.some(({ usage }) => usage)).toBe(false);
});

test("leaves out the bill and the tools of tau2-bench's simulated user", () => {
  const { chats, bill } = read(TAU2);
  expect([chats, bill]).toEqual([[CHAT.slice(0, 6)], [{ input: 200, output: 10 }]]);
});

/** Every field and item of a value, as its holder and its key. */
const slotsOf = (value) =>
  typeof value === 'object' && value
    ? Object.keys(value).flatMap((key) => [[value, key], ...slotsOf(value[key])])
    : [];
const DAMAGE = [undefined, null, '', 's0', 't', -1, 1e300, true, [], {}, [null], [[]], { role: 1 }];

test.each(Object.entries({ ...CONTAINERS, ROLLOUT, TAU2 }))(
  'gives valid sessions or a clear error for damaged %s',
  (_, content) => {
    const edit = fc.tuple(fc.nat(), fc.nat(DAMAGE.length + 3));
    const property = fc.property(fc.array(edit, { minLength: 1, maxLength: 5 }), (edits) => {
      const value = JSON.parse(JSON.stringify(content));
      const slots = slotsOf(value);
      for (const [place, kind] of edits) {
        const [holder, key] = slots[place % slots.length];
        const old = String(JSON.stringify(holder[key]));
        const others = [old, old.slice(1, 40), [holder[key]], { value: holder[key] }];
        holder[key] = structuredClone([...DAMAGE, ...others][kind]);
      }
      try {
        for (const { messages } of read(value).sessions) expect(historyFault(messages)).toBeFalsy();
      } catch (error) {
        if (!(error instanceof InputError)) throw error;
      }
    });
    fc.assert(property, { seed: 12, numRuns: 100 });
  },
);
