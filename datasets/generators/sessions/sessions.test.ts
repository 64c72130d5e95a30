import { describe, expect, it } from 'vitest';
import { PROBE_TYPES } from '../../../core/dataset.ts';
import { findMentions, mentions, messageMentions } from '../../../core/matching/mentions.ts';
import { textOf } from '../../../core/message.ts';
import { countMessages } from '../../../core/tokens.ts';
import { historyFault } from '../../../core/validity.ts';
import { checkDataset } from '../../check/check.ts';
import { buildSessions } from './index.ts';
import { buildSession } from './session.ts';
import { readStories } from './sources.ts';

const sessions = buildSessions();
const stories = readStories();
const probes = sessions.flatMap((session, at) =>
  session.probes.map((probe, position) => ({
    ...probe,
    session,
    name: `${session.id}/${probe.id}`,
    decoy: stories[at].probes[position].decoy,
  })),
);
const facts = probes
  .filter((probe) => probe.type !== 'unanswerable')
  .map((probe) => ({ ...probe, source: probe.session.messages[probe.evidence[0]] }));

const count = (items, test) => items.filter(test).length;
const namesOf = (items, test) => items.filter(test).map(({ name }) => name);
const holders = (session, spellings) =>
  session.messages.flatMap((message, index) => (messageMentions(message, spellings) ? index : []));

const FUNCTION_WORDS = new Set(
  `a an and are as at be by did do does for from had has have how i if in is it me my of on or our
  s so that the their them they this to was we what when where which who will with you`.split(
    /\s+/,
  ),
);
function contentRuns(text) {
  const words = text
    .toLowerCase()
    .match(/[a-z0-9]+/g)
    .filter((word) => !FUNCTION_WORDS.has(word));
  return words.slice(2).map((word, at) => `${words[at]} ${words[at + 1]} ${word}`);
}

describe('the sessions', () => {
  it('are the same on every build', () => {
    expect(JSON.stringify(buildSessions()) === JSON.stringify(sessions)).toBe(true);
  });

  it('pass the dataset check', () => {
    expect(checkDataset({ source: 'sessions', sessions, notes: [] })).toEqual([]);
  });

  it('spread from 40,000 to 120,000 tokens, with results of every size', () => {
    const sizes = sessions.map(({ messages }) => countMessages(messages));
    expect(sizes).toHaveLength(16);
    expect(sizes.filter((size) => size < 40_000 || size > 120_000)).toEqual([]);
    expect(Math.max(...sizes)).toBeGreaterThan(100_000);
    expect(Math.abs(sizes.reduce((a, b) => a + b) / 16 - 60_000)).toBeLessThan(4000);
    const results = sessions
      .flatMap(({ messages }) => messages.filter(({ role }) => role === 'tool'))
      .map((message) => countMessages([message]));
    expect(count(results, (size) => size < 50)).toBeGreaterThan(20);
    expect(count(results, (size) => size > 10_000)).toBeGreaterThan(2);
  });

  it.each(sessions)('$id is a valid, timed conversation', ({ messages, tools }) => {
    expect(historyFault(messages)).toBeUndefined();
    expect(count(messages, ({ role }) => role === 'user')).toBeGreaterThanOrEqual(10);
    expect(messages.at(-1).role).toBe('assistant');
    expect(messages.some(({ tool_calls }) => tool_calls?.length > 1)).toBe(true);
    expect(messages.some(({ tag }) => tag)).toBe(false);
    const times = messages.map(({ at }) => Date.parse(at));
    expect(times.every((time, at) => time >= (times[at - 1] ?? 0))).toBe(true);
    for (const { function: call } of messages.flatMap(({ tool_calls }) => tool_calls ?? [])) {
      const { parameters } = tools.find((tool) => tool.function.name === call.name).function;
      expect(Object.keys(JSON.parse(call.arguments))).toEqual(parameters.required);
    }
    for (const { content } of messages) {
      if (content?.startsWith('{\n')) expect(() => JSON.parse(content)).not.toThrow();
    }
  });

  it('hold idle gaps that outlast short and long prompt caches', () => {
    const gaps = sessions.flatMap(({ messages }) =>
      messages.slice(1).map(({ at }, index) => Date.parse(at) - Date.parse(messages[index].at)),
    );
    expect(count(gaps, (gap) => gap > 300_000 && gap < 3_600_000)).toBeGreaterThan(5);
    expect(count(gaps, (gap) => gap > 3_600_000)).toBeGreaterThan(3);
  });
});

describe('the probes', () => {
  it('cover every type', () => {
    expect(probes).toHaveLength(96);
    for (const type of PROBE_TYPES) {
      expect(count(probes, (probe) => probe.type === type)).toBeGreaterThanOrEqual(8);
    }
  });

  it('are asked at the end of a turn, some of them mid-session', () => {
    for (const { session, after } of probes) {
      expect(session.messages[after].role).toBe('assistant');
      expect(session.messages[after + 1]?.role ?? 'user').toBe('user');
    }
    expect(count(probes, (p) => p.after < p.session.messages.length - 1)).toBeGreaterThan(10);
  });

  it('have their answer in the evidence and nowhere else', () => {
    for (const { name, session, question, expect: values, evidence } of facts) {
      expect(holders(session, values.flat()), name).toEqual(evidence);
      const given = `${question} ${JSON.stringify(session.tools)}`;
      expect(values.flat().filter((value) => mentions(given, value))).toEqual([]);
    }
  });

  it('each have a look-alike before they are asked', () => {
    const lacking = ({ session, stale, decoy, after }) =>
      !holders(session, decoy ? [decoy] : stale).some((index) => index <= after);
    expect(namesOf(facts, lacking)).toEqual([]);
  });

  it('never meet a superseded value after its update', () => {
    const updates = facts.filter(({ type }) => type === 'fact_update');
    const revived = ({ session, stale, evidence }) => holders(session, stale).at(-1) > evidence[0];
    expect(namesOf(updates, revived)).toEqual([]);
  });

  it('share no run of three content words with their evidence', () => {
    const echoes = ({ question, source }) => {
      const runs = new Set(contentRuns(textOf(source)));
      return contentRuns(question).some((run) => runs.has(run));
    };
    expect(namesOf(facts, echoes)).toEqual([]);
  });

  it('draw on every role, and on the head, middle and tail of large results', () => {
    for (const role of ['user', 'assistant', 'tool']) {
      expect(count(facts, ({ source }) => source.role === role)).toBeGreaterThanOrEqual(10);
    }
    const thirds = facts
      .filter(({ source }) => source.role === 'tool' && source.content.length > 2000)
      .map(({ source: { content }, expect: [spellings] }) => {
        const [{ start }] = spellings.flatMap((value) => findMentions(content, value));
        return Math.floor((3 * start) / content.length);
      });
    for (const third of [0, 1, 2]) {
      expect(count(thirds, (found) => found === third)).toBeGreaterThanOrEqual(3);
    }
  });

  it('reach from the first turn to the last few messages', () => {
    const ages = facts.map(({ after, evidence }) => after - evidence[0]);
    expect(count(ages, (age) => age < 10)).toBeGreaterThanOrEqual(6);
    expect(count(ages, (age) => age >= 10 && age < 20)).toBeGreaterThanOrEqual(6);
    const fifths = facts.map(({ after, evidence }) => Math.floor((5 * evidence[0]) / (after + 1)));
    for (const fifth of [0, 1, 2, 3, 4]) {
      expect(count(fifths, (found) => found === fifth)).toBeGreaterThanOrEqual(10);
    }
  });
});

describe('a faulty story', () => {
  const [story] = stories;
  const [answer] = story.probes[0].expect[0];
  const withTurn = (turn) => ({
    ...story,
    turns: [...story.turns, { user: 'And?', steps: '', reply: 'Done.', ...turn }],
  });

  it('is refused when it repeats an answer', () => {
    expect(() => buildSession(withTurn({ reply: answer }))).toThrow('is in 2 messages');
  });

  it('is refused when it uses an unknown direction', () => {
    expect(() => buildSession(withTurn({ steps: 'serch x' }))).toThrow('Did you mean "search"?');
  });
});
