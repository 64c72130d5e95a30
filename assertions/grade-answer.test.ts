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
])('%j', (text, probe, outcome) => {
  expect(gradeAnswer({ text }, probe)).toBe(outcome);
});
