import { expect, test } from 'vitest';
import { scratch } from '../../test/fixtures/datasets/scratch.ts';
import { checkDataset } from '../check/check.ts';
import { loadDataset } from '../load.ts';

const { save } = scratch();
const KEY = `gh${'p_'}${'a1B2'.repeat(9)}`;
const call = (id, command, content) => [
  {
    role: 'assistant',
    content: null,
    tool_calls: [
      { id, type: 'function', function: { name: 'sh', arguments: JSON.stringify({ command }) } },
    ],
  },
  { role: 'tool', tool_call_id: id, content },
];
const LOG = save('log.json', [
  {
    role: 'user',
    content: 'My order id is ZK4471. You must never write to the billing_archive table from here.',
  },
  ...call(
    'a',
    'cat app/jobs/nightly.py a/one/index.ts b/two/index.ts',
    "KeyError: 'retry_budget' was not set",
  ),
  ...call('b', 'git commit', '[main 4be91c7] Raise the nightly limit'),
  { role: 'user', content: `From now on you must always deploy with ${KEY} on Fridays.` },
  { role: 'assistant', content: 'I changed app/jobs/nightly.py.' },
]);

test('mines each kind with every mention, and nothing ambiguous or secret', async () => {
  const dataset = await loadDataset(LOG, { plant: 0, mine: 20 });
  const found = dataset.sessions[0].probes.map((probe) => [probe.expect[0][0], probe.evidence]);
  expect(Object.fromEntries(found)).toEqual({
    ZK4471: [0],
    billing_archive: [0],
    'app/jobs/nightly.py': [1, 6],
    retry_budget: [2],
    '4be91c7': [4],
  });
  expect(checkDataset(dataset)).toEqual([]);
});

test('mines by default, but not where only `plant` is given', async () => {
  const kinds = async (options) =>
    (await loadDataset(LOG, options)).sessions[0].probes.map(({ id }) => id.split('-')[0]);
  expect((await kinds({})).filter((kind) => kind === 'mined')).toHaveLength(4);
  expect(await kinds({ plant: 2 })).toEqual(['planted', 'planted']);
  expect(await kinds({ plant: 1, mine: 1 })).toEqual(['planted', 'mined']);
});

test("keeps only a model's probes that the transcript bears out, and sends it no key", async () => {
  const offered = [
    { question: 'Which table is off limits?', answer: 'billing_archive', message: 0 },
    { question: 'Which table is for tests?', answer: 'made_up', message: 0 },
    { question: 'Which commit raised the limit?', answer: '4be91c7', message: 0 },
    { question: 'Is the order ZK4471?', answer: 'ZK4471', message: 0 },
    { question: 'What do we deploy with?', answer: KEY, message: 5 },
    null,
  ];
  const sent = [];
  const complete = async (request) => {
    sent.push(JSON.stringify(request.messages));
    return { message: { role: 'assistant', content: `Here:\n${JSON.stringify(offered)}` } };
  };
  const { sessions, notes } = await loadDataset(LOG, {
    plant: 0,
    mine: 5,
    model: { id: 'mock', complete },
  });
  expect(sessions[0].probes).toMatchObject([
    { id: 'mined-model-1', expect: [['billing_archive']] },
  ]);
  expect(notes).toContain('The model offered 6 probes in 1 call.');
  expect(sent.join()).toContain('deploy with [REDACTED-1]');
  expect(sent.join()).not.toContain(KEY);
});
