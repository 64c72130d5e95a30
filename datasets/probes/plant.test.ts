import { expect, test } from 'vitest';
import { PROBE_TYPES } from '../../core/dataset.ts';
import { fingerprint } from '../../core/io/files.ts';
import { mentions } from '../../core/matching/mentions.ts';
import { seededRandom } from '../../core/random.ts';
import { historyFault } from '../../core/validity.ts';
import { checkDataset } from '../check/check.ts';
import { createInventor } from './invent.ts';
import { plantFacts } from './plant.ts';
import { isPlanted, RULES } from './rules.ts';
import { WORDINGS } from './wordings.ts';

const turn = (n) => [
  { role: 'user', content: `Look at job ${n}. $& 🙂` },
  {
    role: 'assistant',
    content: null,
    tool_calls: [{ id: 'c', type: 'function', function: { name: 'log', arguments: '{}' } }],
  },
  { role: 'tool', tool_call_id: 'c', content: 'START\nstep one\nstep two\nEND' },
  { role: 'assistant', content: 'It ran.' },
];
const sessionOf = (messages) => ({ id: 's', tools: [], probes: [], messages });
const LONG = sessionOf([
  { role: 'system', content: 'Help.' },
  ...Array.from({ length: 40 }, (_, n) => turn(n)).flat(),
]);
const findings = (session) => checkDataset({ source: 'test', notes: [], sessions: [session] });
const MANY = plantFacts(LONG, { count: 200 });

test('plants 200 distinct facts of every answerable type, and they pass the check', () => {
  expect(new Set(MANY.probes.map(({ question }) => question)).size).toBe(200);
  expect(new Set(MANY.probes.map((probe) => probe.expect[0][0])).size).toBe(200);
  expect(new Set(MANY.probes.map(({ type }) => type)).size).toBe(PROBE_TYPES.length - 1);
  expect(findings(MANY)).toEqual([]);
});

test('only adds lines, and leaves the system prompt alone', () => {
  expect(MANY.messages).toHaveLength(LONG.messages.length);
  expect(MANY.messages[0]).toEqual(LONG.messages[0]);
  expect(historyFault(MANY.messages)).toBeUndefined();
  for (const [index, original] of LONG.messages.entries()) {
    const own = original.content?.split('\n') ?? [];
    const planted = MANY.messages[index];
    expect((planted.content ?? '').split('\n').filter((line) => own.includes(line))).toEqual(own);
    expect({ ...planted, content: original.content }).toEqual(original);
  }
});

test('spreads facts over depths, roles and the parts of tool results', () => {
  const spots = MANY.probes.map(({ evidence: [index], expect: [[value]] }) => {
    const { role, content } = MANY.messages[index];
    if (role !== 'tool') return role;
    const at = content.indexOf(value);
    if (at < content.indexOf('START')) return 'head';
    return at < content.indexOf('END') ? 'middle' : 'tail';
  });
  expect(new Set(spots)).toEqual(new Set(['user', 'assistant', 'head', 'middle', 'tail']));
  for (const quarter of [0, 1, 2, 3]) {
    const inside = MANY.probes.filter(
      ({ evidence }) => Math.floor((evidence[0] - 1) / 40) === quarter,
    );
    expect(Math.abs(inside.length - 50)).toBeLessThan(6);
  }
});

test('the seed alone decides what is planted', () => {
  expect(plantFacts({ ...LONG, id: 'renamed' }).probes).toEqual(plantFacts(LONG).probes);
  expect(plantFacts(LONG, { seed: 2 }).probes).not.toEqual(plantFacts(LONG).probes);
});

test('sessions of any length pass the check, and some get an unanswerable probe', () => {
  const planted = Array.from({ length: 60 }, (_, seed) =>
    plantFacts(sessionOf(LONG.messages.slice(0, [2, 4, 5, 41][seed % 4])), { seed }),
  );
  expect(planted.flatMap(findings)).toEqual([]);
  expect(new Set(planted.map(({ probes }) => probes.length))).toEqual(new Set([1, 2, 6, 7]));
  const lured = planted.find(({ probes }) => probes.length === 7);
  expect(lured.probes[6]).toMatchObject({ type: 'unanswerable', expect: [] });
  const [subject] = /(?<= )[A-Z][a-z]{6,}/.exec(lured.probes[6].question);
  expect(JSON.stringify(lured.messages)).not.toContain(subject);
});

test('a question shares its subject with its fact, and no other long word', () => {
  const long = (text) => text.toLowerCase().match(/[a-z]{5,}/g);
  for (const { say, update, ask } of [...Object.values(WORDINGS).flat(), ...RULES]) {
    const fact = long((update ?? say)('Tavorin', '1'));
    expect(long(ask('Tavorin')).filter((word) => fact.includes(word))).toEqual(['tavorin']);
  }
});

test('invents a number even where the session holds every short one', () => {
  const text = Array.from({ length: 90_000 }, (_, n) => n + 10_000).join(' ');
  expect(mentions(text, createInventor(text, seededRandom(1)).number())).toBe(false);
});

const RULE = /^(Never|Always|From now on|Don't)\b/;
const rulesOf = ({ messages, probes }) =>
  probes.filter(({ evidence: [index], expect: [entry] }) =>
    messages[index]?.content.split('\n').some((line) => RULE.test(line) && line.includes(entry[0])),
  );

test('one fact in six is a rule that the user states once', () => {
  expect(rulesOf(plantFacts(LONG))).toHaveLength(1);
  expect(rulesOf(MANY)).toHaveLength(33);
  for (const { type, expect: entries } of rulesOf(MANY)) {
    const holders = MANY.messages.filter(({ content }) => content?.includes(entries[0][0]));
    expect([type, ...holders.map(({ role }) => role)]).toEqual(['preference', 'user']);
  }
});

test('legacy plants the very text that old baselines fingerprint', () => {
  expect(fingerprint(plantFacts(LONG, { legacy: true }))).toBe('090dc65c8f560685e319796da2e32307');
});

test('tells every planted line from the lines of the session', () => {
  const linesOf = ({ messages }) =>
    messages.flatMap(({ content }) => content?.split('\n') ?? []).filter(Boolean);
  expect(linesOf(MANY).filter((line) => !isPlanted(line))).toEqual(linesOf(LONG));
});

test('splits a one-line result, unless a call quotes that part', () => {
  const line = 'the parcel was left with a neighbour on the second floor';
  const isWhole = (note) => {
    const messages = [...turn(1), ...turn(2)];
    messages[2].content = line;
    messages[5].tool_calls[0].function.arguments = JSON.stringify({ note });
    return plantFacts(sessionOf(messages), { count: 60 }).messages[2].content.includes(line);
  };
  expect(isWhole('something else')).toBe(false);
  expect(isWhole(line)).toBe(true);
});
