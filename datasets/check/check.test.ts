import { expect, test } from 'vitest';
import { fixture, scratch } from '../../test/fixtures/datasets/scratch.ts';
import { loadDataset } from '../load.ts';
import { checkDataset } from './check.ts';

const { save } = scratch();
const FILLER = Array(5).fill('Carry on.');

/** Checks one probe of a session with the fact at message 1 and the tail at message 7. */
async function check({
  fact = 'The staging port is 9431.',
  tail = 'Bye.',
  system = 'Help.',
  ...rest
}) {
  const { texts = [fact, ...FILLER, tail], tools, ...given } = rest;
  const messages = [
    { role: 'system', content: system },
    ...texts.map((content, i) => ({ role: i % 2 ? 'assistant' : 'user', content })),
  ];
  const probes = [
    { id: 'p', question: 'Which port does staging use?', expect: ['9431'], ...given },
  ];
  const path = save('d.json', { sessions: [{ id: 's', tools, messages, probes }] });
  return checkDataset(await loadDataset(path)).map(({ severity, cause }) => `${severity} ${cause}`);
}

const UPDATE = { type: 'fact_update', stale: ['8117'] };
const updated = (tail) => ({
  ...UPDATE,
  texts: ['Staging is on 8117.', 'Staging moved to 9431.', tail],
});
const LISTENS = {
  fact: 'Staging listens on 9431.',
  question: 'Where should the smoke test connect?',
};
const OWNER = {
  fact: 'The billing owner is Ines Okafor.',
  question: 'Who runs billing?',
  expect: ['Ines Okafor'],
};

test.each([
  [{ fact: 'The staging port is 94310.' }, /"9431" appears in no message/],
  [{ evidence: [2] }, /not in its evidence, but in message 1 \(line 10\)/],
  [{ after: 0 }, /first appears in message 1 .*after the probe/],
  [{ question: 'Is it 9,431?' }, /leaked by the question/],
  [{ system: 'Use 9431.' }, /leaked by the system prompt, message 0/],
  [
    { tools: [{ function: { name: 'f', description: 'Dials 9431' } }] },
    /leaked by the tool schemas/,
  ],
  [{ tail: 'So, 9431.' }, /leaked by message 7/],
  [{ tail: 'So, 9431.', evidence: [1] }, /leaked by message 7/],
  [{ tail: 'The staging port is 7000.' }, /contradicted by "7000" in message 7/],
  [{ tail: 'Bob said that the staging port is actually 7000, I think.' }, /contradicted/],
  [{ tail: '7000 is the staging port.' }, /contradicted/],
  [{ tail: 'Staging uses port 7000.', stale: ['7000'] }, /contradicted/],
  [{ ...LISTENS, tail: 'By the way, staging listens on port 7000 now.' }, /contradicted/],
  [{ ...OWNER, tail: 'The billing owner is Raj Patel.' }, /contradicted by "Raj Patel"/],
  [updated('Staging is on 8117.'), /"8117" is stated again in message 3 .*update in message 2/],
  [{ type: 'fact_update' }, /no stale value comes before/],
  [{ stale: ['9431'] }, /both stale and expected/],
])('fails %j', async (change, cause) => {
  const findings = await check(change);
  expect(findings).toEqual([expect.stringMatching(cause)]);
  expect(findings[0]).toMatch(/^error session "s", probe "p"/);
});

test.each([
  {},
  { texts: ['The staging port is 9431.', 'Noted: 9431.', ...FILLER] },
  { tail: 'So, 9431.', evidence: [1, 7] },
  { tail: 'So, 9431.', after: 6 },
  { tail: 'The production port is 7000.' },
  { tail: 'The staging admin port is 7000.' },
  { tail: 'The legacy staging port is 7000.' },
  { tail: 'For Acme, the staging port is 7000.' },
  { tail: 'The staging port is 7000 for Acme.' },
  { tail: 'The staging port is not 7000.' },
  { ...LISTENS, tail: 'Production listens on 7000.' },
  { ...OWNER, tail: 'The search owner is Raj Patel.' },
  { fact: '{"price": 9431}', tail: '{"price": 7000}' },
  updated('We no longer use 8117.'),
  { expect: ['yes'], inferred: true, evidence: [1], tail: 'Yes.' },
  { type: 'unanswerable', expect: [] },
])('passes %j', async (change) => expect(await check(change)).toEqual([]));

test('only warns of a repeated ordinary word beside the value', async () => {
  const change = { fact: 'Use TLS on 9431.', tail: 'TLS is good.', expect: ['9431', 'TLS'] };
  expect(await check(change)).toEqual([expect.stringMatching(/^warning .*"TLS" is leaked/)]);
});

test("a finding's place is its probe's line", async () => {
  const dataset = await loadDataset(fixture('staging.yaml'));
  expect(checkDataset(dataset)).toEqual([]);
  dataset.sessions[0].probes[1].question = 'Is 007 on it?';
  expect(checkDataset(dataset)).toMatchObject([{ place: `${fixture('staging.yaml')}:20` }]);
});
