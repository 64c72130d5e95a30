import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { createContext } from '../../../runtime/index.ts';
import { callsOf, complete } from '../../../test/support/agent.ts';
import { filler, toolTurns } from '../../../test/support/conversations.ts';
import { assistant, call, result, system, user } from '../../../test/support/vendor-fixtures.ts';
import { withUniqueIds } from '../../unique-ids.ts';
import { createLog } from '../importer.ts';
import { recordedOf } from '../recorded.ts';
import { repairHistory } from '../repair.ts';
import { joinCalls } from './join.ts';

const PROMPT = system('You run the night shift at a parcel depot.');
const bare = (messages) =>
  messages.map(({ usage: _usage, at: _at, model: _model, ...rest }) => rest);
const made = (request, reply, more = {}) => ({
  request,
  reply: [reply ?? []].flat(),
  tools: [],
  usage: { input: 100, output: 1 },
  ...more,
});
const logOf = (messages, more) =>
  callsOf(messages).map((request) => made(request, messages[request.length], more));
const story = (turns, from = 0) => [PROMPT, ...toolTurns(turns, { resultTokens: 150, from })];
const kinds = (items) => items?.map(({ kind }) => kind);

function join(calls) {
  const log = createLog(() => 'log');
  const { sessions } = withUniqueIds(
    joinCalls(calls, log).map((conversation, index) => {
      const repaired = repairHistory(conversation.entries, log);
      const messages = repaired.map(({ message }) => message);
      return { id: `s${index}`, messages, recorded: recordedOf(conversation, repaired) };
    }),
  );
  const billed = sessions.flatMap(({ messages, recorded }) =>
    [...messages, ...(recorded.otherCalls ?? [])].filter(({ usage }) => usage),
  );
  expect(billed).toHaveLength(calls.filter(({ usage }) => usage).length);
  return sessions;
}

/** Each request again, from the whole history and the record of the client's edits. */
function requestsOf({ messages, recorded }) {
  return callsOf(messages).map(({ length }) => {
    const { before = 0, sent = [] } =
      recorded.edits?.findLast((edit) => edit.before <= length) ?? {};
    const kept = sent.flatMap((item) =>
      Array.isArray(item) ? messages.slice(item[0], item[1] + 1) : item,
    );
    return bare([...kept, ...messages.slice(before, length)]);
  });
}

it('parts conversations that are interleaved, open alike, and may log no replies', () => {
  const opening = [PROMPT, user('Hi.'), assistant('Hello.')];
  const stories = [0, 10, 20].map((from) => [...opening, ...story(2, from).slice(1)]);
  const property = fc.property(
    fc.array(fc.nat(), { minLength: 15 }),
    fc.boolean(),
    (picks, hasReplies) => {
      let queues = stories.map((messages) => logOf(messages, hasReplies ? {} : { reply: [] }));
      const calls = [];
      for (; queues.length > 0; queues = queues.filter(({ length }) => length > 0))
        calls.push(queues[picks[calls.length] % queues.length].shift());
      const found = join(calls).map(({ messages }) => bare(messages));
      expect(found).toHaveLength(3);
      expect(found).toEqual(
        expect.arrayContaining(
          stories.map((messages) => (hasReplies ? messages : messages.slice(0, -1))),
        ),
      );
    },
  );
  fc.assert(property, { seed: 12, numRuns: 40 });
});

describe.each([true, false])(
  'an agent that edits its context, with replies logged: %s',
  (hasReplies) => {
    it.each([
      [{ sliding_window: { messages: 5 } }, 'trim'],
      [{ clear_tool_outputs: { trigger: 1, keep: 0 } }, 'clearing'],
      [{ compaction: { trigger: 700, keep: 4 } }, 'compaction'],
      [{ selective_deletion: { keep: 3 } }, 'trim'],
    ])('gives its whole history back, and what it sent: %j', async (strategy, kind) => {
      const messages = story(10);
      const context = createContext([strategy], { model: { complete } });
      const calls = [];
      for (const history of callsOf(messages))
        calls.push(
          made(
            (await context.prepare(history)).messages,
            hasReplies ? messages[history.length] : [],
          ),
        );
      const [session, ...rest] = join(calls);
      expect([bare(session.messages), rest]).toEqual([
        hasReplies ? messages : messages.slice(0, -1),
        [],
      ]);
      expect(requestsOf(session)).toEqual(
        calls.slice(0, hasReplies ? undefined : -1).map(({ request }) => request),
      );
      expect(kinds(session.recorded.edits)).toContain(kind);
    });
  },
);

it.each([
  ['goes on from the conversation', (messages) => [...messages, user('Write your notes.')]],
  ['is shown a transcript', (messages) => [system('Take notes.'), user(JSON.stringify(messages))]],
])('follows a summary that keeps nothing, whose writer %s', (_, ask) => {
  const [before, notes] = [story(2), `Both parts were fine. ${filler(30)}`];
  const after = [user('Now the belt.'), assistant('The belt is fine too.')];
  const [session, ...rest] = join([
    ...logOf(before),
    made(ask(before), assistant(notes)),
    made([PROMPT, user(`So far: ${notes}`), after[0]], after[1]),
  ]);
  expect([bare(session.messages), rest]).toEqual([[...before, ...after], []]);
  expect(session.recorded).toMatchObject({
    compactions: 1,
    edits: [
      {
        kind: 'compaction',
        before: 9,
        summary: notes.trim(),
        sent: [[0, 0], user(`So far: ${notes}`)],
      },
    ],
    otherCalls: [{ kind: 'compaction', before: 9 }],
  });
});

it.each([{}, { trace: 't' }])(
  'keeps a guard and a title out of the history, with ids %j',
  (ids) => {
    const messages = story(1).with(1, user('Look at the first part of the belt.'));
    const [session, ...rest] = join([
      made([system('Is this safe? Say yes or no.'), messages[1]], assistant('Yes.'), ids),
      ...logOf(messages, ids),
      made(
        [system('Name this chat.'), ...messages.slice(1), user('Title?')],
        assistant('Belts'),
        ids,
      ),
    ]);
    expect([bare(session.messages), rest]).toEqual([messages, []]);
    expect(kinds(session.recorded.otherCalls)).toEqual(['side', 'side']);
  },
);

it('makes each sub-agent a session, with its parent', () => {
  const helper = (from) => story(1, from).with(0, system('Search quickly and report back.'));
  const [first, ...rest] = logOf(story(1), { trace: 't' });
  const sessions = join([
    first,
    ...[5, 6].flatMap((from) => logOf(helper(from), { trace: 't' })),
    ...rest,
  ]);
  expect(sessions.map(({ messages, recorded }) => [bare(messages), recorded.parent])).toEqual([
    [story(1), undefined],
    [helper(5), 's0'],
    [helper(6), 's0'],
  ]);
});

it('takes a plan that one agent hands to another for no summary', () => {
  const [plan, task] = [`The plan: ${filler(20, 1)}`, `The task: ${filler(20, 2)}`];
  const manager = [
    PROMPT,
    user(`Follow this. ${plan}`),
    assistant(task),
    user('Report: fine.'),
    assistant('Done.'),
  ];
  const [first, second] = logOf(manager);
  const sessions = join([
    made([user('Plan the shift.')], assistant(plan)),
    first,
    made([user(`Plan this. ${task}`)], assistant('Look.')),
    second,
  ]);
  expect(sessions.map(({ recorded }) => recorded.compactions)).toEqual(sessions.map(() => 0));
  expect(sessions.map(({ messages }) => bare(messages))).toContainEqual(manager);
});

it('follows a hand-over, and a prompt that tells the time', () => {
  const prompts = [
    'It is 9:00. You sort parcels.',
    'It is 9:01. You sort parcels.',
    'Refunds are your job.',
  ];
  const messages = story(2).slice(0, -1).toSpliced(4, 2);
  const calls = logOf([...messages, assistant('Refunded.')]).map((one, index) => ({
    ...one,
    request: one.request.with(0, system(prompts[index])),
  }));
  const [session, ...rest] = join(calls);
  expect([requestsOf(session), rest]).toEqual([calls.map(({ request }) => request), []]);
  expect([session.recorded.compactions, kinds(session.recorded.edits)]).toEqual([
    0,
    ['prompt', 'prompt'],
  ]);
});

it('bills a retry and a branch that was edited away, and keeps neither', () => {
  const messages = story(2);
  const calls = logOf(messages, { thread: 'a' });
  const failed = { ...calls[0], reply: [] };
  const branch = logOf(
    [...messages.slice(0, 5), user('Use the amber lane.'), assistant('Amber it is.')],
    { thread: 'a' },
  );
  const [session, ...rest] = join([failed, ...calls.toSpliced(2, 0, branch.at(-1))]);
  expect([bare(session.messages), rest]).toEqual([messages, []]);
  expect(kinds(session.recorded.otherCalls)).toEqual(['abandoned', 'abandoned']);
});

it('takes the history from the server, and orders calls by their times', () => {
  const messages = story(1);
  const [session] = join([
    made([messages[3]], messages[4], { previous: 'r1', at: '2026-01-01T00:00:09Z' }),
    made(messages.slice(0, 2), messages[2], { id: 'r1', at: '2026-01-01T00:00:01Z' }),
  ]);
  expect(bare(session.messages)).toEqual(messages);
  expect(
    join([made([user('And?')], assistant('No.'), { previous: 'gone' })])[0].recorded.partial,
  ).toBe(true);
});

it('joins a reply that was logged without ids to its results', () => {
  const asked = [PROMPT, user('Weigh it.')];
  const reply = (id, json) => assistant(null, call(id, 'weigh', json));
  const [{ messages }] = join([
    made(asked, reply('', '{"b":1, "a":2}')),
    made([...asked, reply('w1', '{"a":2,"b":1}'), result('w1', '4 kg')], assistant('4 kg.')),
  ]);
  expect(bare(messages).slice(2, 4)).toEqual([reply('w1', '{"b":1, "a":2}'), result('w1', '4 kg')]);
});

it('never joins two threads, or strangers who say the same short thing', () => {
  const [first, second] = logOf(story(1));
  expect(
    join([
      { ...first, thread: 'a' },
      { ...second, thread: 'b' },
    ]),
  ).toHaveLength(2);
  const thanks = [user('Thanks.'), assistant('You are welcome.')];
  expect(
    join([
      made([PROMPT, user('One.'), assistant('1.'), thanks[0]], thanks[1]),
      made([PROMPT, user('Two.'), assistant('2.'), ...thanks, user('More.')], assistant('3.')),
    ]),
  ).toHaveLength(2);
});
