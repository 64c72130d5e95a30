import { expect, it } from 'vitest';
import { served } from '../assertions/served.ts';
import { sessionOf } from '../test/support/harness.ts';
import { assistant, call, user } from '../test/support/vendor-fixtures.ts';
import { testCases } from './test-cases.ts';

const chat = [user('Order AB1234.'), assistant('Noted.'), user('Refund it.')];
const reuse = [...chat, assistant(null, call('c', 'refund', '{"id":"AB1234"}'))];
const probes = [{ id: 'needs', question: 'Which order?' }];

it.each([
  ['own, with needs', { messages: reuse, probes }, {}, ['s · needs', 's / needs (fact_recall)']],
  ['own, with neither needs nor probes', { messages: chat }, {}, ['s · needs']],
  ['own, with probes alone', { messages: chat, probes }, {}, ['s / needs (fact_recall)']],
  ['bundled', { messages: reuse, probes }, { own: new Set() }, ['s / needs (fact_recall)']],
  [
    'not replayed',
    { messages: reuse, probes },
    { run: { mode: 'once' } },
    ['s / needs (fact_recall)'],
  ],
])('lists the rows of a session that is %s', (_, given, more, rows) => {
  const sessions = new Map([['s', sessionOf(given)]]);
  const plan = { sessions, own: new Set('s'), run: { mode: 'replay' }, settings: {}, ...more };
  expect(testCases(plan).map(({ description }) => description)).toEqual(rows);
});

it.each([
  ['ok', 0, 0, { pass: true, score: 1, reason: expect.stringContaining('no needs') }],
  ['ok', 3, 4, { pass: false, score: 0, namedScores: { served: 0.75 } }],
  ['overflow', 4, 4, { pass: false, score: 0, reason: expect.stringContaining('Overflow') }],
  ['invalid', 4, 4, { pass: false, score: 0 }],
])(
  'grades a replay that is %s, with %i of %i calls served',
  (status, calls_served, calls_with_needs, verdict) => {
    expect(served({ status, calls_served, calls_with_needs })).toMatchObject(verdict);
  },
);
