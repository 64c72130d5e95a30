import { expect, test } from 'vitest';
import { billOf, importer, outline } from '../../../../test/fixtures/datasets/client-logs.ts';

const read = importer();
const user = (message, more) => ({ source: 'user', message, ...more });
const agent = (message, prompt_tokens, more) => ({
  source: 'agent',
  message,
  metrics: { prompt_tokens, completion_tokens: 5 },
  ...more,
});
const calls = (...ids) => ({
  tool_calls: ids.map((id) => ({ tool_call_id: id, function_name: id, arguments: { n: 1 } })),
});
const seen = (...results) => ({ observation: { results } });
const trajectory = (steps, more) => ({
  schema_version: 'ATIF-v1.7',
  session_id: 'run',
  agent: { name: 'a', model_name: 'm' },
  steps,
  ...more,
});
const readOne = (steps, more) => read({ 'trajectory.json': trajectory(steps, more) });

test('steps become messages, and every observation is kept', async () => {
  const tool = { type: 'function', function: { name: 'a', parameters: { type: 'object' } } };
  const session = await readOne(
    [
      { source: 'system', message: 'Be brief.' },
      user([
        { type: 'text', text: 'Look.' },
        { type: 'image', source: { media_type: 'image/png', path: 'a.png' } },
      ]),
      agent('', 100, {
        ...calls('a', 'b'),
        ...seen(
          { source_call_id: 'a', content: 'one' },
          { source_call_id: 'a', content: 'two' },
          { content: 'screen' },
          { content: 'notice' },
        ),
      }),
      agent('ls', 200, { model_name: 'n', ...seen({ content: 'a.py' }) }),
      7,
    ],
    { agent: { model_name: 'm', tool_definitions: [tool] } },
  );
  expect(outline(session.messages)).toEqual([
    'system|Be brief.',
    'user|Look.\n[image]',
    'assistant|a|b',
    'tool|one\ntwo',
    'tool|screen',
    'user|notice',
    'assistant|ls|bash',
    'tool|a.py',
  ]);
  expect(session.messages.flatMap(({ model }) => model ?? [])).toEqual(['m', 'n']);
  expect(session).toMatchObject({ id: 'run', tools: [tool] });
  expect(session.notes).toContain('Damaged records skipped: 1.');
});

test.each([
  [
    100,
    { cache_creation_input_tokens: 30, cache_creation: { ephemeral_1h_input_tokens: 20 } },
    { input: 100, cacheWrite: 30, cacheWriteLong: 20 },
  ],
  [100, { cache_write_input_tokens: 30 }, { input: 100, cacheWrite: 30 }],
  [70, { cache_write_tokens: 30 }, { input: 100, cacheWrite: 30 }],
])('a prompt of %i with the cache writes %j', async (prompt_tokens, extra, expected) => {
  const metrics = { prompt_tokens, completion_tokens: 5, cached_tokens: 60, extra };
  const { messages } = await readOne([agent('Hi.', 0, { metrics })]);
  expect(messages[0].usage).toEqual({ output: 5, cacheRead: 60, ...expected });
});

test('a boundary is an edit with its summary, and a sum of calls is no prompt size', async () => {
  const session = await readOne(
    [
      { source: 'system', message: 'Be brief.' },
      user('Go.'),
      agent('Done.', 100),
      {
        source: 'system',
        message: 'Compacted.',
        ...seen({ content: 'We went.' }),
        extra: { context_management: { type: 'compaction', boundary: 'replace' } },
      },
      agent('Again.', 900, { llm_call_count: 3 }),
    ],
    { final_metrics: { total_prompt_tokens: 1500 } },
  );
  expect(session.messages).toHaveLength(4);
  const sent = [[0, 0], { role: 'user', content: 'We went.' }];
  expect(session.recorded.edits).toEqual([
    { kind: 'compaction', before: 3, summary: 'We went.', sent },
  ]);
  expect(billOf(session)).toEqual([100, 'server 900']);
  expect(session.notes).toContain('totals count more than their steps');
});

test('sub-agents follow their parent, at any depth', async () => {
  const child = (trajectory_id, more) =>
    trajectory([user('Search.'), agent('Found.', 50)], { trajectory_id, ...more });
  const { sessions } = await readOne([user('Go.'), agent('Done.', 100)], {
    subagent_trajectories: [child('x', { subagent_trajectories: [child('y')] }), child('y')],
  });
  expect(sessions.map(({ id, recorded }) => [id, recorded.parent])).toEqual([
    ['run', undefined],
    ['run-x', 'run'],
    ['run-x-y', 'run-x'],
    ['run-y', 'run'],
  ]);
});

test.each([{ session_id: 'run-cont-1' }, { agent: { extra: { continuation_index: 1 } } }])(
  'a continuation (%j) is linked to its first part, and bills no copied step',
  async (marks) => {
    const copied = { is_copied_context: true };
    const summarised = { source: 'system', message: 'Performed context summarization.' };
    const { sessions } = await read({
      'a.json': trajectory([user('Go.'), agent('Half.', 100), summarised], {
        continued_trajectory_ref: 'b.json',
      }),
      'b.json': trajectory(
        [user('Go.', copied), agent('Half.', 100, copied), agent('Done.', 60)],
        marks,
      ),
      'c.json': trajectory([user('Sum up.'), agent('Half.', 110)], {
        session_id: 'summary',
        agent: { extra: { parent_session_id: 'run' } },
      }),
    });
    expect(sessions.map(billOf)).toEqual([[100], [60], [110]]);
    expect(sessions.map(({ recorded }) => recorded)).toMatchObject([
      { compactions: 1 },
      { forkOf: 'run', partial: true },
      { parent: 'run' },
    ]);
  },
);
