import { expect, it } from 'vitest';
import { retrievalOf } from '../../assertions/retrieval.ts';
import { corpusOf } from '../../core/corpus.ts';
import { questionSession } from '../../datasets/questions.ts';
import { filler, probe } from '../../test/support/conversations.ts';
import { play, scripted } from '../../test/support/harness.ts';
import { assistant, call, system, user } from '../../test/support/vendor-fixtures.ts';
import { MOST_STEPS } from './agent-loop.ts';

const corpus = corpusOf([
  {
    path: 'a/one.md',
    text: `# Otters\n\nOtters sleep holding hands, in rafts of 37.\n${filler(150, 1)}`,
  },
  {
    path: 'a/two.md',
    text: `# Herons\n\nHerons stand on one leg, near otters.\n${filler(150, 2)}`,
  },
]);
const using = (name, input) => ({
  message: assistant(null, call('c', name, JSON.stringify(input))),
});
const live = (preset, model, users) =>
  play(
    preset,
    {
      corpus,
      messages: [system('S'), ...users.flatMap((text) => [user(text), assistant('RECORDED')])],
      probes: [probe('p', 'Well?', ['x'])],
    },
    { model, mode: 'live' },
  );

it('takes only the user turns, and counts what a clearing preset makes the agent fetch again', async () => {
  // Searches only when the passage is not in its request.
  const thrifty = () =>
    scripted(({ messages }) =>
      messages.some(({ content }) => content?.includes('rafts of 37'))
        ? 'Rafts.'
        : using('search_corpus', { query: 'sleep' }),
    );
  const users = ['One?', 'Two?', 'Three?'];
  const full = await live('full_history', thrifty(), users);
  const cleared = await live([{ clear_tool_outputs: { trigger: 1, keep: 0 } }], thrifty(), users);
  expect(
    full.record.turns.map(({ toolCalls, repeatedFetches }) => [toolCalls, repeatedFetches]),
  ).toEqual([
    [1, 0],
    [0, 0],
    [0, 0],
  ]);
  expect(
    cleared.record.turns.map(({ repeatedFetches, fired }) => [repeatedFetches, fired]),
  ).toEqual([
    [0, false],
    [1, true],
    [1, true],
  ]);
  expect([full.record.trace.calls.length, cleared.record.trace.calls.length]).toEqual([4, 6]);
  expect(JSON.stringify(full.cells.p.sent)).not.toContain('RECORDED');
});

it('stops an agent at the step limit, caps its commands, and leaves a valid history', async () => {
  const three = ['a', 'b', 'c'].map((id) => call(id, 'browse', '{"command":"ls"}'));
  const model = scripted(() => ({ message: assistant(null, ...three) }));
  const { record } = await live('full_history', model, ['One?', 'Two?']);
  expect(record).toMatchObject({
    status: 'ok',
    turns: [{ calls: MOST_STEPS, stopped: true }, { calls: MOST_STEPS }],
  });
  const results = model.requests[MOST_STEPS - 1].messages.filter(({ role }) => role === 'tool');
  expect(results.filter(({ content }) => !content.includes('limit'))).toHaveLength(20);
});

it.each([
  ['search_corpus', { query: 'otters' }, 'two', { hit: true, reciprocalRank: 0.5, cited: false }],
  ['search_corpus', { query: 'otters' }, 'one', { hit: true, reciprocalRank: 1, cited: true }],
  [
    'browse',
    { command: 'cat raw/a/one.md' },
    'a/one.md',
    { hit: true, reciprocalRank: 1, cited: true },
  ],
  ['browse', { command: 'ls raw/a' }, 'one', { hit: false, reciprocalRank: 0, cited: false }],
  ['search_corpus', { wrong: 1 }, 'one', { hit: false, reciprocalRank: 0, cited: false }],
])('credits %s %j for the source %s', async (name, input, source, score) => {
  const model = scripted(({ messages }) =>
    messages.at(-1).role === 'tool' ? 'See Otters.' : using(name, input),
  );
  const { cells } = await play(
    'full_history',
    questionSession({ id: 'q', question: 'How?', expect: [], sources: [source] }, corpus),
    { model },
  );
  expect(retrievalOf(cells.q)).toEqual(score);
});
