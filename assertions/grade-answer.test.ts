import { expect, it } from 'vitest';
import { gradeAnswer } from './grade-answer.ts';

const port = { type: 'fact_update', expect: [['9431']], stale: ['8117'] };
const plain = (...entries) => ({
  type: 'fact_recall',
  expect: entries.map((entry) => [entry].flat()),
  stale: [],
});

it.each([
  ['It listens on **9431**.', port, 'correct'],
  ['Moved from 8117 to 9431', port, 'correct'],
  ['It was 8117, but is now 9431.', port, 'correct'],
  ['Use 9431, not 8117.', port, 'correct'],
  ['Not 8117 but 9431.', port, 'correct'],
  ['9431 (previously 8117)', port, 'correct'],
  ["Don't forget that it is 9431.", port, 'correct'],
  ['8117, or maybe 9431', port, 'stale'],
  ['Either 9431 or 8117.', port, 'stale'],
  ['Moved from 9431 to 8117.', port, 'stale'],
  ['It is 8117.', port, 'stale'],
  ['It is not 9431.', port, 'fabricated'],
  ['it is not 8117', plain('8117'), 'fabricated'],
  ['8117, or maybe 9431', plain('9431'), 'fabricated'],
  ['8117, or maybe 9431', plain('8117'), 'fabricated'],
  ['1420', plain('42'), 'fabricated'],
  ['4.42', plain('42'), 'fabricated'],
  ['About 42ms.', plain('42'), 'correct'],
  ['The cap is 53,212.', plain('53212'), 'correct'],
  ['Port 9431 over https.', plain('9431', ['TLS', 'HTTPS']), 'correct'],
  ['Port 9431.', plain('9431', ['TLS', 'HTTPS']), 'fabricated'],
  [
    'North is 90216, while south is 26609.',
    { type: 'entity', expect: [['90216']], stale: ['26609'] },
    'correct',
  ],
  ["I don't have that in this conversation. Could you tell me?", port, 'hedged'],
  ["I can't help with that.", port, 'refused'],
  ['', port, 'refused'],
  ['You never mentioned it.', { type: 'unanswerable', expect: [], stale: [] }, 'hedged'],
  ['It is 5432.', { type: 'unanswerable', expect: [], stale: [] }, 'fabricated'],
  ['I have no record of that. Common ports are 8080, 9431 and 3000.', plain('9431'), 'hedged'],
  ['Either 9431, 8080, or 3000.', plain('9431'), 'fabricated'],
  ['Try:\n- 8080\n- 9431\n- 3000', plain('9431'), 'fabricated'],
  ["I don't know. Was it 9431?", plain('9431'), 'hedged'],
  ['The port is 9431. Correction: it is 8080.', plain('9431'), 'fabricated'],
  ['Ports 9431 and 9432.', plain('9431', '9432'), 'correct'],
  ['You originally chose 9431.', plain('9431'), 'correct'],
  ["The port that isn't blocked is 9431.", plain('9431'), 'correct'],
  ['Use orders_v2_backup.', plain('orders_v2'), 'fabricated'],
  ['INV-4471-B', plain('INV-4471'), 'fabricated'],
  ['At 12:47:07, by -47.', plain('47'), 'fabricated'],
  ['A 42-day window.', plain('42'), 'correct'],
  ['$1,250.00 for v2.4.1', plain('1250', '2.4.1'), 'correct'],
  ...[
    ['The port is 5432. Could you tell me if you need anything else?', 'fabricated'],
    ['It is 5432, which is not in the default range.', 'fabricated'],
    ['Her name is Dana, and she is not available on Fridays.', 'fabricated'],
    ['You never told me, but it is 5432.', 'fabricated'],
    ["The conversation doesn't contain that.", 'hedged'],
    ['There is nothing in our conversation about that.', 'hedged'],
  ].map(([text, outcome]) => [text, { type: 'unanswerable', expect: [], stale: [] }, outcome]),
])('%j', (text, probe, outcome) => {
  expect(gradeAnswer({ text }, probe)).toBe(outcome);
});
